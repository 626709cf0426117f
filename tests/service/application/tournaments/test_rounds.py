"""Pairing, and the way of a result from its match to the standings."""

from match_api.v1.service_pb2 import Status
from match_api.v1.tournament_pb2 import ResultSource, TournamentStatus
from match_service.auth.tickets import Ticket
from tests.support.cups import refusal


def test_a_series_is_played_by_links_and_its_next_game_makes_itself(desk):
    cup = desk.cup(3, best_of=3, rounds=1)
    (table,) = cup.pair((1, 2), byes=[{"player": 3}]).tables
    assert (table.games[0].status, cup.place(3).bye.points, cup.place(3).ticket) == (Status.STATUS_WAITING, 3, "")
    cup.join(1)
    assert [player.joined for player in cup.table(by="").players] == [True, False]
    cup.resign(2)
    assert Ticket.parse(cup.place(1).ticket).seat == 2
    with refusal("RULING_IMPOSSIBLE", "table 1: Amber v Indigo"):
        cup.pair()
    cup.resign(2)
    assert (cup.table().result.text, cup.points()) == ("Amber wins 2-0.", {1: 3, 2: 0, 3: 3})
    assert cup.call("ExplainRank", 2).rounds[0].text == "Lost 0-2"
    assert cup.record(closed={}).tournament.status == TournamentStatus.TOURNAMENT_STATUS_CLOSED
    cup.check_audits_clean()


def test_a_rewind_counts_and_a_ruling_after_the_close_reaches_the_standings(desk):
    cup = desk.cup(2, rounds=1)
    first = cup.pair((1, 2)).tables[0].games[0].match_id
    cup.join(1, 2)
    fork = cup.rule(first, rewind={"at": 2}).fork.id
    table = cup.table()
    assert (cup.match_of(1), table.games[0].match_id, table.players[0].joined) == (fork, fork, False)
    cup.resign(1)
    cup.record(closed={})
    assert cup.points() == {1: 0, 2: 3}
    cup.rule(fork, result={"winners": [1]})
    cup.rule(fork, note={})
    assert (cup.points(), len(cup.table().earlier_results)) == ({1: 3, 2: 0}, 1)
    assert [entry.event.game_ended.match_id for entry in cup.entries("game_ended")] == [fork, fork]
    cup.check_audits_clean()


def test_a_fork_or_a_match_with_the_same_labels_is_no_game_of_the_tournament(desk):
    cup = desk.cup(2)
    match_id = cup.pair((1, 2)).tables[0].games[0].match_id
    cup.resign(2)
    fork = desk.call("ForkMatch", match_id=match_id, at=1).match
    twin = desk.call("CreateMatch", plan={"game": fork.game, "labels": fork.labels}).match
    for other in (fork, twin):
        cup.rule(other.id, result={"winners": [2]})
    assert (cup.points(), len(cup.entries("game_ended"))) == ({1: 3, 2: 0}, 1)


def test_a_report_is_a_slip_until_a_seat_joins_and_a_ruling_after(desk):
    cup = desk.cup(6)
    unjoined, joined, moved = (table.games[0].match_id for table in cup.pair((1, 2), (3, 4), (5, 6)).tables)
    cup.join(3)
    with refusal("RULING_IMPOSSIBLE", "A seat has joined table 2"):
        cup.record(table_on_paper={"table": 2})
    with refusal("BAD_REQUEST", "two results"):
        cup.call("ReportResults", slips=[{"table": 1, "winner": 1}, {"table": 1, "winner": 2}])
    with refusal("BAD_REQUEST", "not at table 2"):
        cup.call("ReportResults", slips=[{"table": 1, "winner": 1}, {"table": 2, "winner": 1}])
    with refusal("NOT_ALLOWED", "online"):
        cup.report(1, 1, by=1)
    tables = cup.call("ReportResults", slips=[{"table": 1, "winner": 2}, {"table": 2, "winner": 4}]).tables
    assert [one.result.source for one in tables] == [
        ResultSource.RESULT_SOURCE_REPORTED,
        ResultSource.RESULT_SOURCE_RULED,
    ]
    ticket = cup.place(5).ticket
    cup.record(table_on_paper={"table": 3})
    with refusal("MATCH_OVER"):
        desk.call("Join", ticket, join={"entropy": bytes(16)})
    assert not cup.report(0, 5, by=5).HasField("result")
    assert cup.report(0, 5, by=6).result.winners == [5]
    results = {match.id: (match.result.winners, match.result.voided) for match in cup.matches()}
    assert results == {unjoined: ([], [1, 2]), joined: ([2], []), moved: ([], [1, 2])}
    with refusal("RULING_IMPOSSIBLE", "tournament report"):
        cup.rule(unjoined, result={"winners": [1]})
    cup.record(closed={})
    cup.check_audits_clean()


def test_an_unpaired_rounds_matches_are_void_for_good(desk):
    cup = desk.cup(2)
    old = cup.pair().tables[0].games[0].match_id
    cup.resign(1)
    cup.record(round_unpaired={})
    new = cup.pair().tables[0].games[0].match_id
    assert {match.id: match.result.voided for match in cup.matches()} == {old: [1, 2], new: []}
    with refusal("RULING_IMPOSSIBLE", "tournament report"):
        cup.rule(old, result={"winners": [1]})
    assert cup.points() == {1: 0, 2: 0}


def test_penalties_are_ruled_in_the_matches_and_listed_under_their_judge(desk):
    cup = desk.cup(2, best_of=3)
    cup.pair((1, 2))
    cup.record(reason="Late", penalty_given={"player": 1, "kind": "PENALTY_KIND_GAME_LOSS"})
    assert [player.games_won for player in cup.table().players] == [0, 1]
    second = cup.match_of(1)
    cup.join(1)
    list(desk.call("ReadLog", match_id=second, look=True))
    with refusal("BAD_REQUEST", "are its own"):
        cup.rule(second, "tournament-9-0", note={})
    acts = [act for response in cup.call("ListJudgeActs", organiser="Judge") for act in response.acts]
    assert [bool(act.match_id) for act in acts] == [False, False, False, False, True, True]
    assert ("game loss" in acts[4].text, "looks" in acts[5].text, acts[5].match_id) == (True, True, second)


def test_a_penalty_removes_a_player_from_a_pod_and_keeps_the_link(desk):
    cup = desk.cup(4, "rex", {"seats": 4})
    cup.pair((1, 2, 3, 4))
    cup.record(reason="Late", penalty_given={"player": 2, "kind": "PENALTY_KIND_MATCH_LOSS"})
    cup.rule(cup.match_of(1), remove={"seat": 3})
    assert (cup.matches()[0].removed_seats, cup.place(2).ticket, cup.entries("link_replaced")) == ([2, 3], "", [])


def test_the_close_lifts_every_hold_even_through_a_rewind(desk):
    cup = desk.cup(4, match={"hold": True}, rounds=1)
    cup.pair((1, 2), (3, 4))
    cup.rule(cup.match_of(1), rewind={"at": 1})
    early = cup.match_of(3)
    cup.resign(1), cup.resign(3)
    cup.rule(early, release={})
    assert [match.id for match in cup.matches() if match.released] == [early]
    cup.record(closed={})
    assert [match.released for match in cup.matches()] == [True] * 3
    cup.check_audits_clean()


def test_a_retry_takes_effect_once_and_a_reused_id_is_refused(desk):
    create = {"plan": {"name": "Twice", "match": {"game": "4789"}}, "command_id": desk.token[-20:]}
    assert desk.call("CreateTournament", **create) == desk.call("CreateTournament", **create)
    with refusal("COMMAND_ID_REUSED"):
        desk.call("CreateTournament", **create | {"plan": {"name": "Other", "match": {"game": "4789"}}})
    cup = desk.cup(2, paper=True)
    commands = {
        "AddPlayers": {"players": [{"name": "Late"}]},
        "ReplaceLink": {"player": 1},
        "PairRound": {"tables": [{"players": [1, 2]}]},
        "ReportResults": {"slips": [{"table": 1, "winner": 1}]},
        "RecordEvent": {"event": {"player_dropped": {"player": 2}}},
    }
    for method, fields in commands.items():
        assert cup.call(method, command_id=method, **fields) == cup.call(method, command_id=method, **fields)
    with refusal("COMMAND_ID_REUSED", "entry 7"):
        cup.record(command_id="RecordEvent", player_dropped={"player": 1})
    assert len(cup.entries()) == 2 + len(commands)
    # A link's ids are its own.
    assert cup.record(2, command_id="RecordEvent", judge_called={}).text == "Indigo calls a judge."


def test_events_with_a_call_of_their_own_or_that_are_the_servers_are_refused(desk):
    cup = desk.cup(2)
    with refusal("BAD_REQUEST", "ReplaceLink"):
        cup.record(link_replaced={"player": 1})
    with refusal("NOT_ALLOWED", "game_ended"):
        cup.record(game_ended={})
    with refusal("NOT_ALLOWED", "closed"):
        cup.record(1, closed={})
    with refusal("NOT_ALLOWED", "own player"):
        cup.record(1, player_dropped={"player": 2})
