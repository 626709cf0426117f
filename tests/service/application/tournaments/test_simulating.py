import pytest

from match_api.v1.tournament_pb2 import TournamentStatus
from tests.support.cups import Cup, refusal


def simulate(desk, seed, players=5, **plan):
    plan = {"name": "Bots", "match": {"game": "royal-four-ces"}, **plan}
    summaries = [one.tournament for one in desk.call("SimulateTournament", plan=plan, players=players, seed=seed)]
    assert [one.round for one in summaries] == list(range(1, len(summaries) + 1))
    assert summaries[-1].status == TournamentStatus.TOURNAMENT_STATUS_CLOSED
    return Cup(desk, summaries[-1].id)


def course(cup):
    pairings = [entry.event.round_paired for entry in cup.entries("round_paired")]
    return pairings, [(match.players, match.entries, match.result) for match in cup.matches()], cup.points()


def test_the_same_seed_gives_the_same_pairings_and_results(desk):
    first, again, other = (course(simulate(desk, seed, rounds=2, cut=2)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("store_kind", ["sqlite"])
def test_a_drawn_knockout_pod_goes_to_its_best_seed_and_all_audits_clean(desk):
    match = {"game": "rex", "seats": 4, "options": [{"name": "max_turns", "value": "4"}]}
    cup = simulate(desk, 1, 4, match=match, format="TOURNAMENT_FORMAT_KNOCKOUT")
    (slip,), (pairing,) = cup.entries("slip"), cup.entries("round_paired")
    assert slip.event.slip.winner == pairing.event.round_paired.seeds[0]
    cup.check_audits_clean()


@pytest.mark.parametrize(
    ("players", "plan"), [(1, {}), (4, {"paper": True}), (65, {"format": "TOURNAMENT_FORMAT_ROUND_ROBIN"})]
)
def test_a_simulation_that_cannot_be_played_stores_nothing(desk, players, plan):
    before = desk.call("ListTournaments")
    with refusal("OVER_LIMIT" if players == 65 else "BAD_REQUEST"):
        simulate(desk, 0, players, **plan)
    assert desk.call("ListTournaments") == before
