"""Bots play every game on two replicas while everything around them fails."""

import time
from collections import Counter, defaultdict
from contextlib import ExitStack, closing
from typing import NamedTuple

import pytest

from match_api.v1.service_pb2 import Status
from match_domain.games import GAMES
from matchctl import Client
from tests.faults.hall import Hall
from tests.faults.mishaps import Mishaps, port_of
from tests.faults.relay import Relay
from tests.support.postgres import Cluster
from tests.support.processes import Server, matchctl


class Length(NamedTuple):
    least_kills: int
    least_actions: int
    actions_between_mishaps: int
    most_rounds: int
    max_turns: int


SHORT, LONG = Length(3, 300, 20, 8, 6), Length(100, 100_000, 350, 100, 30)


@pytest.mark.parametrize("store_kind", ["sqlite", "postgres"])
@pytest.mark.slow
def test_no_acknowledged_action_is_lost_or_doubled(store_kind, long, tmp_path, capsys):
    began, receipts = time.monotonic(), tmp_path / "receipts"
    length = LONG if long else SHORT
    with ExitStack() as running:

        def run(part):
            return running.enter_context(closing(part))

        store = reached_at = str(tmp_path / "matches.sqlite")
        cluster = back = None
        if store_kind == "postgres":
            cluster = run(Cluster())
            back = run(Relay([cluster.port]))
            store, reached_at = cluster.url, cluster.url_through(back.port)
        # Closing a server checks that it logged no exception.
        replicas = [run(Server(tmp_path / "server", store=reached_at)) for _ in range(2)]
        front = run(Relay(map(port_of, replicas)))
        hall = run(Hall(front.address, replicas[0].token, receipts, length.max_turns))
        mishaps = Mishaps(hall, replicas, front, store, cluster, back)
        play_through(hall, mishaps, length)
        played = time.monotonic() - began

        organiser = run(Client(front.address, replicas[0].token))
        check_every_match_finished(organiser, hall)
        entries = check_actions(organiser, hall)
        for match in hall.matches:
            check_audit(match, receipts / match.id, replicas[0].local | {"MATCHCTL_STORE": store})
    if long:
        figures = {"matches": len(hall.matches), "acknowledged actions": len(hall.acknowledged), **mishaps.tally}
        figures |= {"timeouts": entries["timeout"], "outages": entries["outage"], "seconds of play": round(played)}
        with capsys.disabled():
            print(f"\n{store_kind}:", ", ".join(f"{count:,} {name}" for name, count in figures.items()))


def play_through(hall, mishaps, length):
    def long_enough():
        return mishaps.tally["kills"] >= length.least_kills and len(hall.acknowledged) >= length.least_actions

    for _ in range(length.most_rounds):
        for kind, mishap in mishaps.kinds.items():
            if not (long_enough() and mishaps.tally[kind]):
                hall.play_on(length.actions_between_mishaps)
                mishap()
    assert hall.wait_until(lambda: hall.seen["timeout"])
    assert [kind for kind in mishaps.kinds if not mishaps.tally[kind]] == []
    assert long_enough()
    hall.finish()


def check_every_match_finished(organiser, hall):
    """Creating is retried too, and must have made no match that the tables do not know of."""
    stored = {match.id: match.status for match in organiser.matches()}
    assert stored == {match.id: Status.STATUS_FINISHED for match in hall.matches}
    assert {match.game for match in hall.matches} == set(GAMES)


def check_actions(organiser, hall):
    """A log's actions are exactly those that were acknowledged, each where its answer said. Counts the entries."""
    promised, kinds = defaultdict(list), Counter()
    for match_id, _, entry, cause in hall.acknowledged:
        promised[match_id].append((entry, cause))
    for match in hall.matches:
        log = organiser.read_log(match.id)
        actions = [(entry.number, entry.cause) for entry in log if entry.cause.HasField("action")]
        assert actions == sorted(promised[match.id], key=lambda one: one[0])
        assert len({cause.command_id for _, cause in actions}) == len(actions)
        kinds.update(entry.cause.WhichOneof("kind") for entry in log)
    return kinds


def check_audit(match, receipts, env):
    assert len(list(receipts.iterdir())) == len(match.players)
    report = matchctl("audit", match.id, "--receipts", receipts, "--json", env=env).record
    assert report["verdict"] == "clean"
    assert "receipts" in [check["name"] for check in report["checks"]]
