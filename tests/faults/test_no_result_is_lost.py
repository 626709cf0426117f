"""Servers are killed while they pair rounds and record results."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import count, cycle

import pytest

from match_domain.engine.errors import MatchError
from match_domain.tournament.signed_tournament import SignedTournament
from match_service.auth.tickets import Ticket
from match_service.store import Store
from matchctl.client.remote import Remote
from tests.support.cups import Desk
from tests.support.threaded_server import wait_until

PLAYERS = 32
_RETRIES = 1200


class Balancer:
    """A transport that tries the replicas in turn until one answers."""

    def __init__(self, remotes):
        self._remotes = cycle(remotes)

    def call(self, method, request, credential):
        return self._answer(lambda remote: remote.call(method, request, credential))

    def stream(self, method, request, credential):
        return self._answer(lambda remote: list(remote.stream(method, request, credential)))

    def _answer(self, ask):
        for _ in range(_RETRIES):
            try:
                return ask(next(self._remotes))
            except MatchError as error:
                if error.reason != "UNAVAILABLE":
                    raise
            time.sleep(0.05)
        pytest.fail("No replica answered.")


class Killer:
    def __init__(self, replicas, store, rng, kills):
        self.tally, self.left = Counter(), kills
        self._replicas, self._store, self._rng = replicas, store, rng

    def during(self, calls):
        """Make the calls, and kill a replica a random moment after a random number of their commits."""
        position = self._store.position() + self._rng.randrange(1, len(calls) + 1)
        with ThreadPoolExecutor(8) as threads:
            answers = [threads.submit(call) for call in calls]
            if self.left:
                while self._store.position() < position and not all(answer.done() for answer in answers):
                    time.sleep(0.001)
                time.sleep(self._rng.random() * 0.01)
                victim = self._rng.choice(self._replicas)
                victim.kill()
                self.left -= 1
                self.tally.update(kills=1, with_work_left=bool(self._store.tournaments.waiting().with_tasks))
                victim.start()
            answers = [answer.result() for answer in answers]
        # No call asks for the rest.
        wait_until(lambda: not self._store.tournaments.waiting().with_tasks)
        return answers


@pytest.mark.parametrize("store_kind", ["sqlite", "postgres"])
@pytest.mark.slow
def test_no_match_is_missing_or_doubled_and_no_result_lost(store_kind, new_store, start_server, rng, long, capsys):
    location = new_store()
    replicas = [start_server(location) for _ in range(2 if store_kind == "postgres" else 1)]
    with ExitStack() as open_now:
        remotes = [open_now.enter_context(closing(Remote(replica.address))) for replica in replicas]
        store = open_now.enter_context(closing(Store(location)))
        cup = Desk(Balancer(remotes), replicas[0].token).cup(PLAYERS, best_of=3, rounds=30, match={"hold": True})
        killer, ids = Killer(replicas, store, rng, 50 if long else 4), map(str, count())
        # The seat that won each match, by an acknowledged call.
        winners = {}
        while killer.left:
            (paired,) = killer.during([partial(cup.pair, command_id=next(ids))])
            while tables := [one for one in cup.call("GetTournament").round.tables if not one.HasField("result")]:
                killer.during([ending(cup, table, winners, rng, next(ids)) for table in tables])
        cup.record(closed={}, command_id=next(ids))

        state = SignedTournament.of(store.tournaments.entries(cup.id)).tournament
        games = [game for _, game in state.games()]
        assert len(state.pairings) == paired.number
        assert sorted(store.matches.ids()) == sorted(game.match_id for game in games) == sorted(winners)
        for game in games:
            assert [ended.result.winners for ended in game.results.values()] == [[winners[game.match_id]]]
        assert sum(cup.points().values()) == 3 * paired.number * PLAYERS // 2
        cup.check_audits_clean()
    if long:
        assert killer.tally["with_work_left"]
        with capsys.disabled():
            print(f"\n{store_kind}: {paired.number} rounds, {len(games):,} matches, {dict(killer.tally)}")


def ending(cup, table, winners, rng, command_id):
    """A call that ends a table's open game: a resignation, a ruling in its match, or a game loss."""
    loser = rng.choice(table.players).number
    ticket = cup.place(loser).ticket
    match_id, winner = Ticket.parse(ticket).match_id, 3 - Ticket.parse(ticket).seat
    winners[match_id] = winner
    penalty = {"player": loser, "kind": "PENALTY_KIND_GAME_LOSS"}
    return rng.choice(
        [
            partial(cup.desk.call, "Resign", ticket, command_id=command_id),
            partial(cup.rule, match_id, command_id, result={"winners": [winner]}),
            partial(cup.record, reason="Late", command_id=command_id, penalty_given=penalty),
        ]
    )
