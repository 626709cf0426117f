"""A round's clock on two replicas. The tests set the time and make each tick themselves."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from match_api.v1.tournament_log_pb2 import TimeLost
from match_domain.tournament.round import GRACE

MINUTE = 60_000


async def _tick(application):
    await application.timekeeper.tick()
    await application.tournaments.runtime.tournaments.work_done()


class Replicas:
    def __init__(self, desks, clock):
        self.desks, self.clock = desks, clock
        self.tick()

    def tick(self):
        """Both at once, and then all that they have begun."""
        transports = [desk.transport for desk in self.desks]
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(lambda local: local.run(_tick(local.application)), transports))

    def run(self, time):
        """As if the servers had beaten all along."""
        self.clock.wait(time)
        self.desks[0].transport.application.store.beat(self.clock.wall, self.clock.wall)
        self.tick()

    def stop(self, time):
        self.clock.wait(time)
        self.tick()


@pytest.fixture
def replicas(local_desk, new_store, clock):
    store = new_store()
    return Replicas([local_desk(store), local_desk(store)], clock)


def given_back(cup):
    extended = (entry.event.time_extended for entry in cup.entries("time_extended"))
    return [(one.table, one.seconds, TimeLost.Name(one.lost).removeprefix("TIME_LOST_")) for one in extended]


def test_time_is_called_and_then_tables_end_once(replicas):
    cup = replicas.desks[0].cup(6, rounds=1, round_minutes=10)
    cup.pair((1, 2), (3, 4), (5, 6))
    cup.join(1, 3, 4, 5, 6)
    cup.record(time_extended={"table": 3, "seconds": 60})
    replicas.run(10 * MINUTE - 1)
    assert cup.entries("time_called") == []
    replicas.run(1)
    assert len(cup.entries("time_called")) == 1
    replicas.run(GRACE)
    assert [cup.table(number).result.text for number in (1, 2, 3)] == [
        "Amber wins by forfeit (time ran out).",
        "Drawn (time ran out).",
        "",
    ]
    replicas.run(MINUTE)
    assert len(cup.entries("time_ran_out")) == 3
    assert replicas.desks[1].transport.application.store.tournaments.waiting() == ([], {})
    cup.record(closed={})
    cup.check_audits_clean()


def test_a_paused_table_does_not_run_out_and_gets_its_pauses_back_through_a_rewind(replicas):
    cup = replicas.desks[0].cup(2, round_minutes=1)
    match_id = cup.pair((1, 2)).tables[0].games[0].match_id
    cup.join(1, 2)
    replicas.run(20_000)
    cup.rule(match_id, pause={})
    replicas.run(10 * MINUTE)
    assert sorted(player.seconds_used for player in cup.table().players) == [0, 20]
    assert [player.seconds_used for player in cup.table(by=1).players] == [0, 0]
    fork = cup.through(replicas.desks[1]).rule(match_id, rewind={"at": 4}).fork.id
    replicas.run(MINUTE)
    cup.rule(fork, resume={})
    cup.rule(fork, note={})
    replicas.run(GRACE + 39_000)
    assert (given_back(cup), cup.entries("time_ran_out")) == ([(1, 600, "PAUSE"), (1, 60, "PAUSE")], [])
    replicas.run(1000)
    assert len(cup.entries("time_ran_out")) == 1


def test_an_outage_is_given_back_once_and_from_the_pairing_at_the_earliest(replicas):
    replicas.clock.wait(60 * MINUTE)
    cup = replicas.desks[0].cup(2, round_minutes=1, paper=True)
    cup.pair()
    replicas.stop(2 * MINUTE)
    replicas.run(59_000)
    replicas.stop(30_000)
    assert (given_back(cup), cup.entries("time_called")) == ([(0, 120, "OUTAGE"), (0, 30, "OUTAGE")], [])
    replicas.run(1000)
    assert len(cup.entries("time_called")) == 1


@pytest.mark.slow
def test_a_restart_gives_its_time_back(own_server, desk_at):
    cup = desk_at(own_server).cup(2, round_minutes=50)
    cup.pair()
    own_server.restart()
    assert [why for *_, why in given_back(cup.through(desk_at(own_server)))] == ["OUTAGE"]
