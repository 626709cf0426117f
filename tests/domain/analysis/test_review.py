"""The words for a match's estimates. The estimates are made up here, so that no test rests on fitted weights."""

from dataclasses import replace
from random import Random

import pytest

from match_api.v1.games_pb2 import Choice
from match_api.v1.log_pb2 import Cause, Remove, Resignation, Result, Rewind, Ruling
from match_domain.analysis.estimates import Choosing, Estimate
from match_domain.analysis.review import ESTIMATE, account_of, review
from match_domain.analysis.review_verdict import Account, percent, verdict
from match_domain.analysis.win_chances import seats_in_play, shares
from match_domain.log.replay import replay, sights
from match_domain.log.signed_match import SignedMatch
from match_domain.match.checks import due_timeout
from match_domain.match.envelopes import wrap
from match_domain.match.match import Match
from match_domain.review.explanation import ExplainedEntry
from tests.support.matches import KEY, START, finish, join_cause, open_match, plan_for, played, short
from tests.support.versions import every_version


def made_up(entries, losses=(), luck=()):
    """Even chances until the end. `losses` and `luck` are by entry, and the better action is the last legal one."""
    match, losses, luck = Match(entries[0].cause.opening), dict(losses), dict(luck)
    seats, found = match.game.seats, []
    for entry in entries:
        number, seat = entry.number, entry.cause.seat
        choosing = (
            Choosing(seat, losses[number], wrap(Choice, match.legal_actions(seat)[-1])) if number in losses else None
        )
        match.apply(entry)
        left = seats_in_play(match.game)
        chances = shares(match.result, seats) if match.result else tuple((seat in left) / len(left) for seat in seats)
        found.append(Estimate(number, chances, luck.get(number, (0.0,) * len(seats)), choosing))
    return found


def actions(entries, seat):
    return [entry.number for entry in entries if entry.cause.seat == seat and entry.cause.HasField("action")]


class Table:
    def __init__(self, seats=2, join=True):
        plan = plan_for("friends", seats)
        plan.clock_seconds = 10
        self.signed, self.log = open_match(plan, Random(0))
        self.match = self.signed.match
        for seat in self.match.game.seats if join else ():
            self.record(join_cause(seat))

    def record(self, cause, time=START):
        self.log += self.signed.record(cause, time)
        return self

    def resign(self, seat):
        return self.record(Cause(seat=seat, resignation=Resignation(after=self.match.number)))

    def rule(self, **kind):
        return self.record(Cause(ruling=Ruling(organiser="judge", reason="because", **kind)))

    def review(self):
        entries = [sealed.entry for sealed in self.log]
        return review(entries, made_up(entries))


@pytest.fixture(scope="module")
def friends():
    entries = played("friends")
    assert replay(entries).result.winners == [2]
    return entries


@every_version
def test_a_decision_is_in_the_words_that_its_seat_was_offered(game, version):
    entries = played(game, rules_version=version, **short(game))[:40]
    numbers = [actions(entries, seat)[-1] for seat in (1, 2)]
    found = review(entries, made_up(entries, dict.fromkeys(numbers, 0.1)))
    for seat, number in enumerate(numbers, 1):
        then, decision = ExplainedEntry(sights(entries[:number], seat), seat), found.decisions[number]
        assert (decision.played, decision.situation) == (then.action_of(seat).words, then.scene.situation(seat))
        assert decision.best in [f"{group}: {text}" for group, texts in then.offers(seat).items() for text in texts]


def test_small_figures_count_in_the_sums_and_are_not_listed(friends):
    first, second, third, *_ = actions(friends, 1)
    luck = {3: (-0.1, 0.1), 5: (0.04, -0.04), 6: (0.2, -0.2)}
    found = review(friends, made_up(friends, {first: 0.05, second: 0.049, third: 0.3}, luck))
    amber, indigo = found.seats
    assert (amber.loss, amber.luck, indigo.loss, indigo.luck) == pytest.approx((0.399, 0.14, 0, -0.14))
    assert ([one.entry for one in amber.mistakes], indigo.mistakes) == ([third, first], [])
    assert [(one.entry, one.when) for one in found.mistakes] == [(first, "Round 1 of 3"), (third, "Round 1 of 3")]
    assert [(one.entry, one.seat, one.gain) for one in found.swings] == [(6, 1, 0.2), (3, 2, 0.1)]
    assert ("Deadpan Dorrit" in found.swings[0].text, found.swings[1].text) == (True, "The opening deal.")
    assert found.notes == [ESTIMATE]


def test_a_quick_review_claims_no_loss_and_no_luck(friends):
    found = review(friends, [Estimate(one.entry, one.chances) for one in made_up(friends)])
    assert (found.quick, found.verdict, found.seats[0].loss, found.seats[0].luck) == (True, "", None, None)
    assert (len(found.chances), found.chances[-1]) == (len(friends), (0, 1))


@pytest.mark.parametrize(
    ("own", "others", "luck", "words"),
    [
        (
            0.6,
            0.1,
            0.1,
            "by decisions, not by luck: Amber's decisions cost 50 points more than Indigo's, and luck gave",
        ),
        (0.4, 0.0, -0.1, "more by decisions than by luck"),
        (
            0.1,
            0.3,
            -0.7,
            "by luck, not by decisions: Amber's decisions cost 20 points less than Indigo's, and luck took",
        ),
        (0.1, 0.27, -0.27, "by luck, not by decisions: Amber's decisions cost 17 points less"),
        # Both played badly, which decided nothing.
        (0.9, 0.9, -0.5, "by luck, not by decisions: both played about as well, and luck took 50 points from Amber."),
        # One seat's bad luck is the other's good luck, and is counted once.
        (0.25, 0.0, -0.25, "by decisions and by luck about equally"),
        (0.1, 0.0, -0.4, "more by luck than by decisions"),
        (0.0, 0.0, 0.0, "in a way that neither decisions nor luck explain"),
        (0.2, 0.0, 0.4, "in a way that neither decisions nor luck explain"),
        (1.5, 0.0, 1.4, "by decisions, not by luck"),
    ],
)
def test_the_losers_play_is_weighed_against_the_losers_luck(friends, own, others, luck, words):
    accounts = {1: Account(0.5, 0, own, luck, others), 2: Account(0.5, 1, others, -luck, own)}
    assert verdict(replay(friends), accounts).startswith(f"Amber lost {words}")


def test_each_loser_of_several_has_a_cause():
    match = replay(played("friends", seats=4))
    (winner,) = match.result.winners
    careless, *unlucky = (seat for seat in match.game.seats if seat != winner)
    accounts = dict.fromkeys(match.game.seats, Account(0.25, 0, 0, -0.35, 0.1))
    accounts |= {winner: Account(0.25, 1, 0, 0.7, 0.1), careless: Account(0.25, 0, 0.3, 0, 0)}
    one, two, three = (match.players[seat - 1] for seat in (careless, *unlucky))
    told = f"{one} lost by decisions, not by luck; {two} and {three} lost by luck, not by decisions."
    assert verdict(match, accounts) == told


def test_bad_luck_is_the_cause_though_the_others_gave_much_away():
    match = replay(played("friends", seats=4))
    loser = min(set(match.game.seats) - set(match.result.winners))
    accounts = dict.fromkeys(match.game.seats, Account(0.25, 0, 0.6, 0.08, 0.4))
    accounts[loser] = Account(0.25, 0, 0, -0.24, 0.6)
    assert verdict(match, accounts).startswith(f"{match.players[loser - 1]} lost by luck, not by decisions;")


def test_a_seat_that_threw_its_chance_away_is_not_excused_by_the_others_later_mistakes():
    entries = played("friends", seats=4)
    match = replay(entries)
    loser = min(set(match.game.seats) - set(match.result.winners))
    others = [seat for seat in match.game.seats if seat != loser]
    blunder = actions(entries, loser)[0]
    behind = tuple(0.01 if seat == loser else 0.33 for seat in match.game.seats)
    losses = {blunder: 0.24} | {actions(entries, seat)[-2]: 0.335 for seat in others}
    found = [
        replace(one, chances=behind) if one.entry >= blunder and 1 not in one.chances else one
        for one in made_up(entries, losses)
    ]
    assert account_of(loser, entries, found).given == pytest.approx(3 * 0.005)
    assert account_of(others[0], entries, found).given == pytest.approx(0.08 + 2 * 0.165)
    assert review(entries, found).verdict.startswith(f"{match.players[loser - 1]} lost by decisions, not by luck;")


def test_of_two_seats_each_is_given_all_that_the_other_loses(friends):
    for chances in ((0.9, 0.1), (1.0, 0.0)):
        found = [replace(one, chances=chances) for one in made_up(friends, {actions(friends, 1)[0]: 0.2})]
        assert [account_of(seat, friends, found).net_loss for seat in (1, 2)] == pytest.approx([0.2, -0.2])


def test_a_draw_has_no_loser():
    match = replay(played("royal-four-ces", max_turns=1))
    accounts = {1: Account(0.5, 0.5, 0.2, 0.2, 0), 2: Account(0.5, 0.5, 0, -0.2, 0.2)}
    assert (
        verdict(match, accounts)
        == "Nobody won: Indigo gave away the least by decisions, and luck gave 20 points to Amber."
    )


def test_a_resignation_is_blamed_only_if_the_match_was_open():
    table = Table().resign(2)
    assert (
        table.review().verdict == "Indigo resigned with a win chance of 50%, before decisions or luck had settled it."
    )
    beaten = verdict(table.match, {1: Account(0.5, 1, 0, 0.46, 0), 2: Account(0.5, 0.04, 0, -0.46, 0)})
    assert beaten.startswith("Indigo resigned with a win chance of 4%, having fallen behind by luck, not by decisions")


def test_timeouts_are_named_and_not_judged():
    table = Table()
    while not table.match.over:
        seat = min(table.match.decisions)
        due = table.match.clocks.deadline(seat)
        table.record(Cause(seat=seat, timeout=due_timeout(table.match, seat, due)), due)
    found = table.review()
    assert found.verdict.startswith(f"{table.match.players[seat - 1]} forfeited on time with a win chance of 50%")
    assert found.notes[0].startswith("Time ran out on 5 decisions.")


def test_a_result_that_play_did_not_bring_is_not_put_down_to_play():
    assert Table(join=False).resign(1).review().verdict.startswith("Play never began")
    assert Table().rule(result=Result(winners=[1])).review().verdict == (
        "A ruling gave the result, not decisions or luck:"
        " when play stopped, the win chances were 50% for Amber and 50% for Indigo."
    )
    overruled = Table().resign(1).rule(result=Result(winners=[1]))
    assert overruled.review().verdict.startswith("A ruling replaced the result, but in play Amber resigned")
    assert Table().rule(rewind=Rewind(at=3, fork_id="f" * 16)).review().verdict.startswith("The match was rewound")
    removed = Table(3).rule(remove=Remove(seat=3)).resign(1).review().verdict
    assert "Amber resigned with a win chance of 50%" in removed
    assert "Olive left by a ruling with a win chance of 33%" in removed


def test_a_fork_says_what_it_inherited(friends):
    entries = finish(*SignedMatch.fork(friends, 9, False, "f" * 16, bytes(32), KEY, START), Random(0))
    parent = friends[0].cause.opening.match_id
    assert review(entries, made_up(entries)).notes[0].startswith(f"Entries 1 to 9 come from match {parent}")


def test_only_a_settled_match_is_certain():
    assert [percent(chance) for chance in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "1%", "50%", "99%", "100%"]
