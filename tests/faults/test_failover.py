"""Bots play on two replicas while PostgreSQL fails over to a standby that lags."""

import re
import time
from contextlib import ExitStack, closing

import pytest

from match_api.v1.games_pb2 import Ending
from match_api.v1.log_pb2 import Rewind, Ruling
from matchctl import Client, MatchError
from tests.faults.hall import Hall
from tests.faults.mishaps import port_of
from tests.faults.relay import Relay
from tests.support.postgres import Cluster, execute
from tests.support.processes import Server, matchctl

GAPS = "SELECT originator_id FROM matchctl_events GROUP BY 1 HAVING count(*) <> max(originator_version)"
LENGTHS = "SELECT substr(originator_id, 7), count(*) FROM matchctl_events WHERE topic = 'matchctl.entry' GROUP BY 1"


def rule_on_what_is_stored(organiser, match_id, ruling, replicas):
    """A replica that still holds the lost entries refuses once, and drops its copy."""
    for _ in range(replicas):
        try:
            return organiser.rule(match_id, ruling)
        except MatchError as error:
            if "store has gone back" not in error.message:
                raise
    return organiser.rule(match_id, ruling)


@pytest.mark.slow
def test_no_gap_is_stored_every_table_is_told_and_play_goes_on_after_a_rewind(tmp_path):
    with ExitStack() as running:

        def run(part):
            return running.enter_context(closing(part))

        primary = run(Cluster())
        replication = run(Relay([primary.port]))
        standby = run(Cluster(standby_of=primary.url_through(replication.port)))
        back = run(Relay([primary.port]))
        replicas = [run(Server(tmp_path / "server", store=primary.url_through(back.port))) for _ in range(2)]
        front = run(Relay(map(port_of, replicas)))
        # With so many turns, few matches end by themselves.
        hall = run(Hall(front.address, replicas[0].token, tmp_path / "receipts", max_turns=100))
        hall.play_on(40)
        wait_until_caught_up(standby, primary)
        replication.passes = lambda _: False
        games, lagging_from = {(match.game, match.rules_version) for match in hall.matches}, len(hall.acknowledged)

        def all_have_moved_on():
            moved = [one.match_id for one in hall.acknowledged[lagging_from:]]
            return {(match.game, match.rules_version) for match in hall.matches if moved.count(match.id) > 5} == games

        assert hall.wait_until(all_have_moved_on)
        primary.stop()
        replication.cut()
        standby.promote()
        kept = dict(execute(standby.url, LENGTHS))
        assert any(one.entry > kept.get(one.match_id, 0) for one in hall.acknowledged)
        back.ports = [standby.port]

        # A table that was between two matches has nothing to be told.
        failures = hall.failures()
        assert len(failures) > len(games) / 2
        for failure in failures:
            assert re.search("store has gone back|this one has gone back", str(failure)), repr(failure)
        assert "The store has gone back" in replicas[0].log
        assert execute(standby.url, GAPS) == []

        organiser = run(Client(front.address, replicas[0].token))
        for match in [match for match in organiser.matches() if not match.HasField("result")]:
            ruling = Ruling(reason="Failover", rewind=Rewind(at=kept[match.id]))
            try:
                rewound = rule_on_what_is_stored(organiser, match.id, ruling, len(replicas))
            except MatchError:
                # Its clock has run on since the list was made.
                assert organiser.view(match.id).match.result.ending == Ending.ENDING_TIME
                continue
            seats = [run(organiser.join(ticket, receipts=tmp_path / "after")) for ticket in rewound.tickets]
            for seat in seats[1:]:
                seat.resign()
            matchctl("audit", rewound.fork.id, "--receipts", tmp_path / "after", env=replicas[1].env)
        assert list((tmp_path / "after").iterdir())
        reports = matchctl("audit", "--all", "--json", env=replicas[0].env, code=None).records
        assert {report["verdict"] for report in reports} == {"clean"}
        assert execute(standby.url, GAPS) == []


def wait_until_caught_up(standby, primary):
    ((written,),) = execute(primary.url, "SELECT pg_current_wal_lsn()")
    while execute(standby.url, "SELECT pg_last_wal_replay_lsn() >= %s", written) != [(True,)]:
        time.sleep(0.02)
