"""`rule`: rulings, as an organiser makes them."""

import csv
from contextlib import closing

import pytest

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Pause, Resume, Rewind, Ruling
from match_api.v1.service_pb2 import Status
from match_domain.match.clocks import milliseconds
from matchctl import MatchError
from tests.cli.commands.calls import causes, rule
from tests.support.event import Dispute
from tests.support.processes import matchctl
from tests.support.wire import Table

GAME = "royal-four-ces"


def test_labels_that_fit_several_matches_give_none_of_them_a_result(sheet):
    matchctl("new", GAME, "--from", sheet, "--label", "round=1")
    refusal = matchctl("rule", "result", "--label", "round=1", "--win", 1, "--reason", "Slip", code=2).err
    assert "for one match, and 3 fit" in refusal
    assert [one["status"] for one in matchctl("list", "--json").records] == ["finished", "waiting", "waiting"]


def test_a_paused_match_is_still_paused_after_a_rewind(server, tmp_path):
    match = Dispute(server, tmp_path, clock=600).advance(4)
    with closing(match.client):
        match.rule(pause=Pause())
        rewound = match.rule(rewind=Rewind(at=4))
        match.id = rewound.fork.id
        match.seats = {seat: match.join(ticket) for seat, ticket in enumerate(rewound.tickets, 1)}
        summary = server.organiser.view(match.id).match
        assert (summary.status, summary.HasField("next_deadline")) == (Status.STATUS_PAUSED, False)
        assert match.rule(resume=Resume()).match.HasField("next_deadline")
        match.advance(2).end()
    assert match.audit(match.log(), code=0)["verdict"] == "clean"


def test_a_whole_round_is_paused_and_its_players_carry_on_afterwards(dispute, server, tmp_path):
    matches = [dispute(clock=600, labels={"event": tmp_path.name}) for _ in range(2)]
    (seat,) = matches[0].asked()
    decision = next(seat.decisions())
    everywhere = ("--label", f"event={tmp_path.name}", "--reason", "Fire alarm", "--json")
    assert [one["status"] for one in matchctl("rule", "pause", *everywhere, env=server.env).records] == ["paused"] * 2
    assert seat.act(decision.actions[0]) is None
    matchctl("rule", "resume", *everywhere, env=server.env)
    matchctl("rule", "add-time", "--seconds", 60, *everywhere, env=server.env)
    matches[0].catch_up(seat)
    again = next(seat.decisions())
    assert (again.id, milliseconds(again.deadline) - milliseconds(decision.deadline) > 60_000) == (decision.id, True)
    assert seat.act(again.actions[0])
    matchctl("audit", matches[0].end().id, "--receipts", tmp_path / "receipts", env=server.env)


def test_a_lost_ticket_is_replaced_and_the_old_one_is_cut_off(dispute, server, tmp_path, monkeypatch):
    match = dispute().advance(4)
    old = match.seats[1]
    monkeypatch.setenv("MATCHCTL_HOME", str(tmp_path / "another laptop"))
    with pytest.raises(MatchError, match="ask the organiser to reseat you"):
        match.join(match.tickets[0])
    (ticket,) = rule(server, "reseat", match.id, "--seat", 1, "--json").record["tickets"]
    for use_old in (lambda: match.catch_up(old), old.resign, lambda: match.join(match.tickets[0])):
        with pytest.raises(MatchError, match="not valid, or was replaced"):
            use_old()
    match.seats[1] = match.join(ticket)
    record = matchctl("audit", match.advance(4).end().id, "--json", env=server.env).record
    assert (record["signed_seats"], len(record["interventions"])) == ([1, 2], 1)


def test_a_ruling_that_is_sent_twice_is_made_once(server):
    table = Table(server).advance(4)
    for kind in ({"reseat": {"seat": 1}}, {"rewind": {"at": 5}}):
        request = api.RuleRequest(match_id=table.id, command_id=str(kind), ruling=Ruling(reason="Once", **kind))
        first, second = (table.stub.Rule(request, metadata=[("authorization", server.token)]) for _ in range(2))
        assert (first == second, bool(first.tickets)) == (True, True)
    assert causes(server, table.id).count("ruling") == 2


def test_a_simulated_match_can_be_ruled_on_and_a_note_stays_text():
    match_id = matchctl("simulate", GAME, "--json").record["id"]
    matchctl(
        "rule", "note", match_id, "--reason", "[red]\x1b[2J\nsecond line", env={"MATCHCTL_ORGANISER": "Head judge"}
    )
    ruled = matchctl("rule", "result", match_id, "--void", "all", "--reason", "Bots", "--json").record
    assert (ruled["ending"], ruled["voided"], ruled["overruled"]["ending"]) == ("ruling", [1, 2], "rules")
    told = matchctl("replay", match_id).out
    assert 'An organiser (Head judge) notes: "[red]\\x1b[2J\\nsecond line".' in told
    assert "The match is void by ruling. In play: " in told
    matchctl("audit", match_id)


@pytest.mark.parametrize(
    ("seats", "flags", "outcomes"),
    [
        (2, "--void 1", None),
        (2, "--draw 1", None),
        (3, "--void 1 --loss 2", None),
        (3, "--void 1 --draw 2", None),
        (2, "--void 1 --loss 2", "void loss"),
        (2, "--void 1 --win 2", "void win"),
        (2, "--draw 1 --void 2", "draw void"),
        (3, "--void 1 --win 2", "void win loss"),
        (3, "--draw 1 --draw 2", "draw draw loss"),
    ],
)
def test_a_seat_that_is_not_named_never_loses_to_nobody(seats, flags, outcomes):
    match_id = matchctl("new", "friends", "--seats", seats, "--json").record["id"]
    ran = matchctl("rule", "result", match_id, *flags.split(), "--reason", "Fell ill", code=0 if outcomes else 2)
    assert outcomes or f"Say how it ends for Seat {seats} too" in ran.err
    (row,) = csv.DictReader(matchctl("results", "--csv", "-").out.splitlines())
    assert [row[f"result_{seat}"] for seat in range(1, seats + 1)] == (outcomes.split() if outcomes else [""] * seats)


def test_a_removed_player_s_client_sees_the_rest_play_on_and_the_results_say_so(dispute, server, tmp_path):
    players = ["Ada", "Bo", "Cy", "Di"]
    match = dispute(game="rex", players=players, labels={"event": tmp_path.name}).advance(2)
    (seat,) = match.asked()
    match.catch_up(seat)
    decision, name = next(seat.decisions()), players[seat.number - 1]
    assert rule(server, "remove", match.id, "--seat", name, "--json").record["removed"] == [seat.number]
    assert seat.act(decision.actions[0]) is None
    match.advance(4)
    *others, last = (other for other in match.seats.values() if other is not seat)
    others[0].resign()
    assert "wins by ruling" in rule(server, "remove", match.id, "--seat", others[1].number).out
    assert (list(seat.decisions()), list(seat.match.result.winners)) == ([], [last.number])
    record = matchctl("audit", match.id, "--receipts", tmp_path / "receipts", "--json", env=server.env).record
    assert (record["verdict"], record["signed_seats"]) == ("clean", [1, 2, 3, 4])
    assert [one["kind"] for one in record["interventions"]] == ["remove", "remove", "result"]
    removed = " and ".join(players[number - 1] for number in sorted((seat.number, others[1].number)))
    assert f"{removed} removed" in matchctl("results", "--label", f"event={tmp_path.name}", env=server.env).out


def test_a_removal_that_is_sent_twice_is_made_once(server):
    match_id = server.organiser.create_match("rex").match.id
    request = api.RuleRequest(match_id=match_id, command_id="once", ruling=Ruling(reason="Away", remove={"seat": 2}))
    stub = Table(server).stub
    first, second = (stub.Rule(request, metadata=[("authorization", server.token)]) for _ in range(2))
    assert (first == second, list(first.tickets)) == (True, [])
    assert causes(server, match_id) == ["opening", "ruling", "resignation"]
