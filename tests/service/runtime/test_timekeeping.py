"""Replicas that stall, and system clocks that jump. The tests set the time and make each tick themselves."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from match_api.v1 import service_pb2 as api
from match_api.v1.audit_pb2 import Verdict
from match_api.v1.log_pb2 import Action, Cause, Join, Note, Result, Ruling
from match_api.v1.receipts_pb2 import RefusedCause
from match_domain.engine.errors import MatchError
from match_domain.log.audit import add_receipts, audit
from match_domain.log.receipts import Receipts, links_of
from match_domain.match.clocks import milliseconds
from match_service.application.application import Application
from match_service.auth.caller import Caller
from match_service.auth.keyring import Keyring
from match_service.auth.tickets import Ticket
from match_service.store import Store

JUDGE, HOUR = Caller("judge"), 3_600_000


@pytest.fixture
def replicas(home, new_store):
    store = new_store()

    @asynccontextmanager
    async def two():
        servers = [Application(Store(store), Keyring(home / "keys")) for _ in range(2)]
        try:
            yield servers
        finally:
            for server in servers:
                await server.close()

    return two


async def start_match(server):
    """The id of a match whose clock of five seconds runs, the seat that is asked, and a legal action."""
    request = api.CreateMatchRequest(plan=api.MatchPlan(game="royal-four-ces", clock_seconds=5))
    created = await server.call("CreateMatch", JUDGE, request)
    seats = [Caller(ticket=Ticket.parse(ticket)) for ticket in created.tickets]
    for seat in seats:
        await server.call("Join", seat, api.JoinRequest(join=Join(entropy=bytes(16))))
    views = [await server.call("GetView", seat, api.GetViewRequest()) for seat in seats]
    view = next(view for view in views if view.HasField("decision"))
    action = Action(decision=view.decision.id, choice=view.decision.actions[0].choice)
    return created.match.id, seats[view.seat - 1], action


async def rule(server, match_id, **kind):
    await server.call("Rule", JUDGE, api.RuleRequest(match_id=match_id, ruling=Ruling(reason="so", **kind)))


def after_joins(server, match_id):
    return [entry.cause.WhichOneof("kind") for entry in server.store.matches.log(match_id)[3:]]


@pytest.mark.parametrize(("overtaker", "reason"), [("timeout", "STALE_DECISION"), ("ruling", "TOO_LATE")])
def test_an_action_that_waited_in_a_stalled_replica_is_named_and_is_no_fault(replicas, clock, overtaker, reason):
    async def play():
        async with replicas() as (stalled, running):
            match_id, seat, action = await start_match(stalled)
            await running.timekeeper.tick()
            await clock.run(running, 4500)
            async with (await stalled.matches.get(match_id)).lock:
                answer = asyncio.create_task(stalled.call("Submit", seat, api.SubmitRequest(action=action)))
                await asyncio.sleep(0)
                await clock.run(running, 1000 if overtaker == "timeout" else 500)
                if overtaker == "ruling":
                    await rule(running, match_id, note=Note())
            with pytest.raises(MatchError) as caught:
                await answer
            assert (caught.value.reason, after_joins(running, match_id)) == (reason, [overtaker])
            await rule(running, match_id, result=Result(winners=[1]))
            refused = RefusedCause(sent=Cause(seat=seat.ticket.seat, action=action), refusal=caught.value.signed)
            return running.store.matches.log(match_id), Receipts("kept", match_id, seat.ticket.seat, refusals=[refused])

    log, receipts = asyncio.run(play())
    report = audit(log)
    add_receipts(report, [receipts], links_of(log), log, key_is_known=True)
    assert report.verdict == Verdict.VERDICT_CLEAN, report.fault
    assert f"an action of seat {receipts.seat} arrived in time, but entry 4 was" in report.checks[-1].detail


def test_no_outage_is_logged_for_the_time_between_rounds(replicas, clock):
    async def play():
        async with replicas() as (server, _):
            await clock.run(server, 10_000)
            (moved, seat, action), (idle, *_) = await start_match(server), await start_match(server)
            # A busy moment, as when a round begins.
            clock.wait(600)
            await server.call("Submit", seat, api.SubmitRequest(action=action))
            await server.timekeeper.tick()
            return after_joins(server, moved), after_joins(server, idle)

    assert asyncio.run(play()) == (["action"], [])


@pytest.mark.parametrize("then", ["freezes", "is replaced", "is replaced at once"])
def test_an_outage_is_given_back_after_the_clock_was_once_an_hour_ahead(replicas, clock, then):
    async def play():
        async with replicas() as (server, replacement):
            earlier, *_ = await start_match(server)
            clock.wall += HOUR
            await clock.run(server, 1000)
            await rule(server, earlier, result=Result(winners=[1]))
            clock.wall -= HOUR
            match_id, *_ = await start_match(server)
            await clock.run(server, 0 if then == "is replaced at once" else 1000)
            fell_silent = clock.wall
            clock.wait(60_000)
            await (server if then == "freezes" else replacement).timekeeper.tick()
            assert after_joins(server, match_id) == ["outage"]
            assert milliseconds(server.store.matches.log(match_id)[-1].cause.outage.since) == fell_silent

    asyncio.run(play())


def test_a_replica_that_stalls_beside_a_running_one_logs_no_outage(replicas, clock, monkeypatch):
    async def play():
        async with replicas() as (stalled, running):
            match_id, seat, action = await start_match(running)
            await running.timekeeper.tick()
            await clock.run(running, 500)
            read = stalled.store.last_heartbeat

            def read_and_stall():
                last = read()
                clock.wait(3000)
                running.store.beat(clock.wall, clock.wall)
                return last

            monkeypatch.setattr(stalled.store, "last_heartbeat", read_and_stall)
            await stalled.call("Submit", seat, api.SubmitRequest(action=action))
            return after_joins(running, match_id)

    assert asyncio.run(play()) == ["action"]
