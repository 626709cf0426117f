"""Rounds, clocks, rulings and results, as an organiser meets them."""

import csv
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import grpc
import pytest

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Pause, Resume, Rewind, Ruling
from match_api.v1.receipts_pb2 import SignedRefusal
from match_api.v1.service_pb2 import Status
from match_domain.log.keys import is_signed
from match_domain.log.receipts import refusal_to_sign
from match_domain.match.clocks import milliseconds
from match_service.grpc.statuses import from_metadata
from matchctl import Client, MatchError
from tests.support.event import Dispute
from tests.support.processes import matchctl
from tests.support.wire import Table, refused

GAME = "royal-four-ces"
SHEET = "Winter Open\r\n\r\nTable;Player 1;Player 2\r\n1;Zoë;=SUM(A1)\r\n2;+Bo;@Cy\r\n3;-Di;BYE\r\n"


def causes(server, match_id):
    return [update.sight.cause.WhichOneof("kind") for update in server.organiser.watch(match_id, follow=False)]


def rule(server, kind, match_id, *flags, code=0):
    return matchctl("rule", kind, match_id, "--reason", "Seen by the judge", *flags, env=server.env, code=code)


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "round1.csv").write_bytes(SHEET.encode("cp1252"))
    return tmp_path / "round1.csv"


def test_a_round_is_made_once_with_a_ticket_for_each_player_and_a_bye(sheet, tmp_path):
    first, again = (matchctl("new", GAME, "--from", sheet, "--label", "round=1", "--json").records for _ in range(2))
    assert [(one["players"], one["labels"]["table"], one["status"]) for one in first] == [
        (["Zoë", "=SUM(A1)"], "1", "waiting"),
        (["+Bo", "@Cy"], "2", "waiting"),
        (["-Di", "(bye)"], "3", "finished"),
    ]
    assert again == [one | {"existed": True} for one in first]
    files = sorted((tmp_path / "round1-tickets").glob("*.txt"))
    assert {path.read_text().strip() for path in files} == {ticket for one in first for ticket in one["tickets"]}
    assert (len(files), {path.stat().st_mode & 0o777 for path in files}) == (4, {0o600})
    assert (
        "line 4: Zoë v =SUM(A1)" in matchctl("new", GAME, "--from", sheet, "--label", "round=1", "--hold", code=2).err
    )
    assert len(matchctl("list", "--json").records) == 3
    matchctl("new", GAME, "--from", sheet, "--label", "round=2")
    assert len(matchctl("list", "--json").records) == 6


def test_a_changed_row_points_out_the_match_that_it_leaves_behind(sheet):
    matchctl("new", GAME, "--from", sheet, "--label", "round=1")
    sheet.write_text(SHEET.replace("@Cy", "Eve"), encoding="utf-8")
    assert "+Bo v @Cy is still open" in matchctl("new", GAME, "--from", sheet, "--label", "round=1").err


def test_a_round_number_that_is_used_twice_is_pointed_out(sheet):
    matchctl("new", GAME, "--from", sheet, "--label", "round=1")
    matchctl("rule", "result", "--label", "table=1", "--win", 1, "--reason", "No-show")
    sheet.write_text("White,Black\nZoë,Eve\nFay,BYE\n", encoding="utf-8")
    told = matchctl("new", GAME, "--from", sheet, "--label", "round=1").err
    assert ("Zoë v =SUM(A1) already counts" in told, "-Di" in told) == (True, False)


def test_an_email_column_reaches_no_log(sheet):
    sheet.write_text("White,Black,Email,Room\nAda,Bo,ada@example.org,Attic\n")
    made = matchctl("new", GAME, "--from", sheet, "--label-column", "room", "--json")
    assert (made.record["labels"], "Columns left out: Email." in made.err) == ({"room": "Attic"}, True)
    assert "example.org" not in matchctl("export", made.record["id"]).out


def test_tickets_that_work_on_one_machine_only_are_pointed_out_and_can_be_readdressed(sheet):
    for address in ("", "localhost:1", "tls://0.0.0.0:1"):
        assert "this machine only" in matchctl("new", GAME, "--from", sheet, "--address", address).err
    there = ("--address", "tls://hall.example:50051", "--json")
    made = matchctl("new", GAME, "--from", sheet, *there)
    tickets = made.records[0]["tickets"]
    for ruling in (("reseat", "--seat", 1), ("rewind", "--at", 1)):
        tickets += matchctl("rule", *ruling, "--label", "table=1", "--reason", "Lost", *there).record["tickets"]
    assert ([ticket.partition("@")[2] for ticket in tickets], made.err) == ([there[1]] * 5, "")


def test_labels_that_fit_several_matches_give_none_of_them_a_result(sheet):
    matchctl("new", GAME, "--from", sheet, "--label", "round=1")
    refusal = matchctl("rule", "result", "--label", "round=1", "--win", 1, "--reason", "Slip", code=2).err
    assert "for one match, and 3 fit" in refusal
    assert [one["status"] for one in matchctl("list", "--json").records] == ["finished", "waiting", "waiting"]


def test_a_round_on_hold_is_not_exported_as_an_empty_folder(sheet, tmp_path):
    matchctl("new", GAME, "--from", sheet, "--hold")
    assert "rule release" in matchctl("export", "--all", "-o", tmp_path / "logs", code=2).err


def test_results_are_in_table_order_and_a_name_is_one_player_however_it_is_typed(sheet):
    for table, name in ((10, "O'Neil"), (2, "o\u2019neil")):
        matchctl("new", GAME, "--player", name, "--player", "Bo", "--label", f"table={table}")
    lines = matchctl("results", "--json").records
    assert [line.get("labels") for line in lines] == [{"table": "2"}, {"table": "10"}, None, None]
    assert "a file of its own" in matchctl("results", "--csv", "-", "--standings", "-", code=2).err


def test_a_sheet_with_a_row_that_cannot_be_played_makes_no_match(sheet):
    sheet.write_text("Player 1,Player 2,Player 3\nA,B,\nC,D,E\n")
    assert "line 3: Royal Four-Ces is played by 2 seats, not 3" in matchctl("new", GAME, "--from", sheet, code=2).err
    assert matchctl("list", "--json").records == []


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


def test_results_count_originals_and_last_rewinds_and_keep_names_as_text(sheet, tmp_path):
    one, two, _ = (
        made["id"] for made in matchctl("new", GAME, "--from", sheet, "--label", "round=1", "--json").records
    )
    matchctl("rule", "result", one, "--loss", "zoë", "--reason", "No-show")
    matchctl("fork", one, "--at", 1, "--playout")
    rewind = matchctl("rule", "rewind", two, "--at", 1, "--reason", "Wrong seats", "--json").record["fork"]["id"]
    assert f"Unfinished, and not in the standings: 1 match ({rewind[:8]})" in matchctl("results").out
    matchctl("rule", "result", rewind, "--draw", "all", "--reason", "Agreed")

    files = {"--csv": tmp_path / "results.csv", "--standings": tmp_path / "standings.csv"}
    lines = matchctl(
        "results", "--label", "round=1", "--json", *(word for pair in files.items() for word in pair)
    ).records
    assert [line["ending"] for line in lines if line["type"] == "result"] == ["ruling"] * 3
    assert [(line["rank"], line["player"], line["points"]) for line in lines if line["type"] == "standing"] == [
        (1, "-Di", 1),
        (1, "=SUM(A1)", 1),
        (3, "+Bo", 0.5),
        (3, "@Cy", 0.5),
        (5, "Zoë", 0),
    ]
    for path in files.values():
        cells = [cell for row in csv.reader(path.read_text(encoding="utf-8-sig").splitlines()) for cell in row]
        assert ("'=SUM(A1)" in cells, [cell for cell in cells if cell[:1] in tuple("=+-@")]) == (True, [])
    matchctl("audit", "--label", "round=1", "--receipts", files["--csv"])
    assert "not an earlier copy" in matchctl("results", "--csv", sheet, code=2).err


def test_opponents_points_break_a_tie():
    for winner, loser in ("AB", "CD", "BD", "AC"):
        made = matchctl("new", GAME, "--player", winner, "--player", loser.lower(), "--json").record
        matchctl("rule", "result", made["id"], "--win", winner, "--reason", "Played on paper")
    made = matchctl("new", GAME, "--player", "E", "--player", "F", "--json").record
    matchctl("rule", "result", made["id"], "--win", 1, "--reason", "Played on paper")
    table = [line for line in matchctl("results", "--json").records if line["type"] == "standing"]
    ranks = [(line["rank"], line["player"].upper(), line["opponents_points"]) for line in table]
    assert ranks == [(1, "A", 2), (2, "B", 2), (2, "C", 2), (4, "E", 0), (5, "D", 2), (6, "F", 1)]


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


def test_a_refusal_of_a_unary_call_is_signed(server):
    table = Table(server)
    seat = table.asked()[0]
    with refused("PERMISSION_DENIED", "OUT_OF_TURN") as caught:
        table.submit(3 - seat, table.request(seat))
    signed = from_metadata(caught.value.trailing_metadata()).signed
    assert isinstance(signed, SignedRefusal)
    assert is_signed(server.organiser.server_key(), refusal_to_sign(signed), signed.signature)


def test_a_move_that_races_its_deadline_and_the_timeout_never_both_land(server):
    def race(lead):
        table = Table(server, clock=2)
        asked = table.view().asked[0]
        request = table.request(asked.seat)
        time.sleep(max(0, milliseconds(asked.deadline) / 1000 - lead - time.time()))
        try:
            accepted = bool(table.submit(asked.seat, request))
        except grpc.RpcError:
            accepted = False
        answers = []
        while not answers:
            sights = [update.sight for news in table.news(asked.seat) for update in news.updates]
            causes = [sight.cause for sight in sights if sight.cause.seat == asked.seat]
            answers = [one for one in causes if request.action.decision in (one.action.decision, one.timeout.decision)]
            time.sleep(0.05)
        table.resign(1)
        assert [cause.HasField("action") for cause in answers] == [accepted]
        return table.id

    with ThreadPoolExecutor(8) as pool:
        ids = list(pool.map(race, [0.5, 0.02, 0.005, 0.002, 0, -0.01, -0.26, -0.4]))
    matchctl("audit", *ids, env=server.env)


@pytest.mark.parametrize("outage", ["restart", "freeze", "pause made meanwhile"])
def test_time_without_a_server_costs_nobody(own_server, outage):
    table = Table(own_server, clock=3)
    seat = table.asked()[0]
    request, due = table.request(seat), milliseconds(table.view().asked[0].deadline)
    if outage == "freeze":
        os.kill(own_server.process.pid, signal.SIGSTOP)
    else:
        own_server.kill()
    time.sleep(due / 1000 - time.time() + 0.3)
    if outage == "freeze":
        os.kill(own_server.process.pid, signal.SIGCONT)
    else:
        for kind in ("pause", "resume") * (outage != "restart"):
            matchctl("rule", kind, table.id, "--reason", "Power cut", env=own_server.local)
        own_server.start()
        table.stub = own_server.stub()
    entry = table.submit(seat, request)
    table.resign(1)
    with Client(own_server.address, own_server.token) as organiser:
        kinds = [one.cause.WhichOneof("kind") for one in organiser.read_log(table.id)[:entry]]
    assert ("outage" in kinds, "timeout" in kinds) == (True, False)
    matchctl("audit", table.id, env=own_server.env)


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
