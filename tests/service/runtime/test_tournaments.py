"""Tournaments on replicas that race, crash, or find that the store has gone back."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import pytest

from match_api.v1.log_pb2 import Cause, Ruling
from match_api.v1.service_pb2 import ImportLogRequest
from match_api.v1.tournament_pb2 import GetStandingsRequest
from match_api.v1.tournament_pb2_grpc import TournamentServiceStub
from match_domain.engine.errors import MatchError
from match_domain.tournament import views
from match_domain.tournament.table import match_id_for
from match_service.application.tournaments import reading
from match_service.runtime.tournaments import live_tournaments
from match_service.runtime.tournaments.settler import Settler
from match_service.store import MatchRepository
from tests.support.cups import refusal
from tests.support.operator import Written
from tests.support.stores import Snapshot, sql
from tests.support.threaded_server import wait_until


@pytest.fixture
def two(threaded_server, desk_at):
    return [desk_at(threaded_server()) for _ in range(2)]


@pytest.fixture
def crashing(monkeypatch):
    """Within it, processes commit what they are asked for, and get no further."""

    async def nothing(self, live, tasks):
        return set(tasks)

    @contextmanager
    def crashing():
        with monkeypatch.context() as patch:
            patch.setattr(Settler, "_do", nothing)
            yield

    return crashing


def together(*calls):
    """What each call gave, or the reason of its refusal."""

    def outcome(call):
        try:
            return call()
        except MatchError as error:
            return error.reason

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(outcome, calls))


def test_racing_replicas_pair_once_and_record_each_result_once(two):
    cup = two[0].cup(16, rounds=1)
    other = cup.through(two[1])
    assert together(cup.pair, other.pair).count("RULING_IMPOSSIBLE") == 1
    losers = [table.players[0].number for table in cup.call("GetTournament").round.tables]
    together(*(lambda one=one: (cup, other)[one % 2].resign(one) for one in losers))
    assert other.points() == {player: 3 * (player not in losers) for player in cup.links}
    assert (len(cup.entries("game_ended")), len(cup.matches())) == (8, 8)


def test_a_table_goes_on_paper_or_is_joined_and_never_both(two):
    cup = two[0].cup(16)
    other = cup.through(two[1])
    for table in cup.pair().tables:
        ticket = cup.place(table.players[0].number).ticket
        joined, moved = together(
            lambda ticket=ticket: two[0].call("Join", ticket, join={"entropy": bytes(16)}),
            lambda table=table: other.record(table_on_paper={"table": table.number}),
        )
        assert (joined == "MATCH_OVER") != (moved == "RULING_IMPOSSIBLE")


def test_a_join_that_was_checked_before_the_move_to_paper_is_refused(local_desk, new_store, crashing, monkeypatch):
    store = new_store()
    cup, other = local_desk(store).cup(2), local_desk(store)
    cup.pair()
    matches, moves = cup.desk.transport.application.store.matches, [cup.through(other).record]

    def save_late(changes):
        while moves:
            moves.pop()(table_on_paper={"table": 1})
        MatchRepository.save(matches, changes)

    monkeypatch.setattr(matches, "save", save_late)
    with crashing(), refusal("MATCH_OVER", "real cards"):
        cup.join(1)


@pytest.mark.parametrize("finder", ["the next command", "a server"])
def test_what_a_crash_left_undone_is_done_unasked(local_desk, threaded_server, new_store, crashing, finder):
    store = threaded_server().store if finder == "a server" else new_store()
    desk = local_desk(store)
    cup, repository = desk.cup(2, best_of=3), desk.transport.application.store

    def recover():
        if finder == "a server":
            wait_until(lambda: not repository.tournaments.tasks(cup.id))
        else:
            cup.through(local_desk(store)).call("GetStandings")
        return len(repository.matches.ids())

    with crashing():
        cup.pair((1, 2))
        assert repository.matches.ids() == []
    assert recover() == 1
    with crashing():
        cup.resign(1)
        assert cup.entries("game_ended") == []
    assert recover() == 2
    with crashing():
        cup.record(reason="Late", penalty_given={"player": 1, "kind": "PENALTY_KIND_GAME_LOSS"})
    assert recover() == 2
    assert [len(repository.tournaments.entries(cup.id)), cup.table().result.text] == [6, "Indigo wins 2-0 (ruled)."]


def test_a_judges_ruling_just_after_an_owed_one_is_the_last_word(local_desk, new_store, crashing):
    cup = local_desk(new_store()).cup(2, rounds=1)
    match_id = cup.pair((1, 2)).tables[0].games[0].match_id
    cup.join(1)
    local = cup.desk.transport
    with crashing():
        cup.report(1, 1)
        game = local.run(local.application.tournaments.runtime.tournaments.get(cup.id)).state.latest.tables[0].games[0]
        match = local.run(local.application.matches.get(match_id))
        for cause in (
            Cause(command_id=game.owed[0].command_id, ruling=game.owed[0].ruling),
            Cause(ruling=Ruling(organiser="Head judge", reason="Appeal", result={"winners": [2]})),
        ):
            local.run(local.application.matches.record(match, cause))
    assert cup.points() == {1: 0, 2: 3}
    cup.record(closed={})
    cup.check_audits_clean()


def test_a_local_command_records_its_result_before_it_exits(local_desk, new_store):
    store = new_store()
    cup = local_desk(store).cup(2)
    cup.pair()
    cup.resign(1)
    cup.desk.transport.close()
    assert local_desk(store).transport.application.store.tournaments.entries(cup.id)[-1].event.HasField("game_ended")


def test_a_move_leaves_no_task_and_a_result_looks_at_its_own_table_only(local_desk, new_store, monkeypatch):
    cup, asked, read = local_desk(new_store()).cup(8), set(), MatchRepository.with_rewinds
    cup.pair((1, 2), (3, 4), (5, 6), (7, 8))
    cup.join(1, 2)
    tickets, match_id = [cup.place(player).ticket for player in (1, 2)], cup.match_of(1)
    monkeypatch.setattr(MatchRepository, "with_rewinds", lambda self, ids: asked.update(ids) or read(self, ids))
    for ticket in tickets:
        for legal in (decision := cup.desk.call("GetView", ticket).decision).actions[:1]:
            assert cup.desk.call("Submit", ticket, action={"decision": decision.id, "choice": legal.choice}).entry > 3
    assert (cup.points()[1], asked) == (0, set())
    cup.desk.call("Resign", tickets[1])
    assert (cup.points()[1], asked) == (3, {match_id})


def test_a_damaged_match_holds_up_no_other_table(local_desk, new_store):
    store = new_store()
    cup = local_desk(store).cup(4)
    damaged, sound = (table.games[0].match_id for table in cup.pair((1, 2), (3, 4)).tables)
    cup.join(1)
    sql(
        store,
        "UPDATE stored_events SET state = ? WHERE originator_id = ? AND originator_version = 2",
        b"x",
        f"match/{damaged}",
    )
    cup = cup.through(local_desk(store))
    cup.record(round_unpaired={})
    assert {match.id: match.result.voided for match in cup.matches()} == {damaged: [], sound: [1, 2]}


def test_a_store_that_has_gone_back_is_not_written_past(threaded_server, desk_at):
    server = threaded_server()
    cup = desk_at(server).cup(2)
    snapshot = Snapshot(server.store)
    cup.add("Lost")
    stream = cup.call("WatchTournament")
    next(stream)
    snapshot.put_back()
    with refusal("DAMAGED", "has lost entry 3"):
        next(stream)
    with refusal("BAD_CREDENTIAL"):
        cup.place(3)
    assert [link.player.number for link in cup.add("Later")] == [3]
    assert [entry.number for entry in cup.entries()] == [1, 2, 3]


def test_an_import_cannot_take_the_id_of_a_game_to_come(desk):
    cup = desk.cup(2, best_of=3)
    cup.pair()
    for game, reason in ((1, "DIFFERENT_LOG"), (2, "NOT_ALLOWED"), (13, "NOT_ALLOWED"), (14, "")):
        log = Written.new(match_id=match_id_for(cup.entries("round_paired")[0].hash, 1, game)).play(0).resign(1).entries
        (outcome,) = together(
            lambda log=log: desk.transport.call("ImportLog", iter([ImportLogRequest(entries=log)]), desk.token)
        )
        assert outcome == reason if reason else outcome.added


@pytest.mark.parametrize("store_kind", ["sqlite"])
def test_standings_are_worked_out_once_an_entry_and_few_tournaments_stay_in_memory(
    threaded_server, desk_at, monkeypatch
):
    server, made, make = threaded_server(tournaments=2), [], views.standings_view
    monkeypatch.setattr(views, "standings_view", lambda *arguments: made.append(1) or make(*arguments))
    cups = [desk_at(server).cup(2) for _ in range(3)]
    together(*[lambda: cups[0].call("GetStandings", "")] * 8)
    assert (len(made), len(server.application.tournaments.runtime.tournaments)) == (1, 2)
    streams = [cup.call("WatchTournament") for cup in cups]
    next(streams[0]), next(streams[1])
    with refusal("OVER_LIMIT", "2 tournaments with open streams"):
        next(streams[2])
    assert cups[2].pair().number == 1


@pytest.mark.parametrize("store_kind", ["sqlite"])
def test_after_long_work_only_organisers_have_it_done_again_at_once(threaded_server, desk_at, monkeypatch):
    monkeypatch.setattr(live_tournaments, "_LONG_SECONDS", 0)
    monkeypatch.setattr(live_tournaments, "_REST_TO_WORK", 10**9)
    server = threaded_server()
    cup = desk_at(server).cup(2)
    cup.call("GetStandings", "")
    assert cup.call("ExplainRank", 1).standing.rank == 1
    cup.add("Late")
    stub = TournamentServiceStub(server.channel())
    with pytest.raises(grpc.RpcError, match="DEADLINE_EXCEEDED"):
        stub.GetStandings(GetStandingsRequest(tournament=cup.id), timeout=0.3)
    assert len(cup.points()) == len(cup.call("GetStandings", "").standings) == 3


@pytest.mark.parametrize("store_kind", ["sqlite"])
def test_a_round_that_would_not_fit_a_message_loses_only_its_games_sentences(threaded_server, desk_at, monkeypatch):
    monkeypatch.setattr(reading, "_MOST_ROUND_BYTES", 10)
    cup = desk_at(threaded_server()).cup(2)
    cup.pair((1, 2))
    cup.resign(2)
    assert (cup.table().games[0].result, cup.table().result.text) == ("", "Amber wins.")


@pytest.mark.parametrize("store_kind", ["sqlite"])
def test_a_large_rounds_open_games_reach_spectators(desk):
    cup = desk.cup(130)
    cup.pair()
    cup.join(cup.table().players[0].number)
    assert [player.joined for player in cup.table(by="").players] == [True, False]
