"""A table for each version of each game, where bots play match after match and note what the service promised."""

import time
from collections import Counter
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from itertools import count
from random import Random
from threading import Thread
from typing import NamedTuple

from match_api.v1.log_pb2 import Cause
from match_domain.games import all_versions
from matchctl import Client

CLOCK_SECONDS = 2
# Only a hang takes this long.
HANG_SECONDS = 120


class Acknowledged(NamedTuple):
    match_id: str
    ticket: str
    entry: int
    cause: Cause


class Hall:
    def __init__(self, address, token, receipts, max_turns):
        """`max_turns` ends a match of any game that has that option, since random play can go on and on."""
        self.matches = []
        self.acknowledged = []
        # The kinds of cause that the bots have been shown.
        self.seen = Counter()
        self._receipts, self._max_turns = receipts, max_turns
        self._closing = False
        self._tables, self._bots = [], []
        self._clients = ExitStack()
        for number, spec in enumerate(all_versions()):
            clients = [Client(address, token), *(Client(address) for _ in range(max(spec.seat_counts)))]
            for client in clients:
                # A client waits out an outage only once the service has answered it.
                self._clients.enter_context(client).server_key()
            self._tables.append(_in_background(self._run_table, number, spec, *clients))

    def wait_until(self, condition, seconds=HANG_SECONDS):
        """Whether it came true. A bot's failure is raised here."""
        deadline = time.monotonic() + seconds
        while True:
            for work in [*self._tables, *self._bots]:
                if work.done():
                    work.result()
            if (met := condition()) or time.monotonic() > deadline:
                return met
            time.sleep(0.02)

    def play_on(self, actions):
        goal = len(self.acknowledged) + actions
        assert self.wait_until(lambda: len(self.acknowledged) >= goal), "Play has stopped."

    def finish(self):
        self._closing = True
        while not all(table.done() for table in self._tables):
            assert self.wait_until(self._moves_or_ends(len(self.acknowledged))), "A match does not finish."
        self.wait_until(lambda: True)

    def failures(self):
        """Start no more matches, and give the errors that stop the tables. One may finish its match instead."""
        self._closing = True
        return [error for table in self._tables if (error := table.exception(HANG_SECONDS))]

    def close(self):
        self._closing = True
        # After a failure some bots are still reading, and their streams cannot be closed from here.
        with suppress(ValueError):
            self._clients.close()

    def _moves_or_ends(self, actions):
        return lambda: len(self.acknowledged) > actions or all(table.done() for table in self._tables)

    def _run_table(self, number, spec, organiser, *players):
        options = {option.name: self._max_turns for option in spec.options if option.name == "max_turns"}
        for turn in count():
            if self._closing:
                return
            clock = CLOCK_SECONDS * ((number + turn) % 2)
            seats, name = spec.seat_counts[turn % len(spec.seat_counts)], f"{spec.id} {spec.rules_version} {turn}"
            made = organiser.create_match(
                spec.id, seats=seats, options=options, clock=clock, command_id=name, rules_version=spec.rules_version
            )
            self.matches.append(made.match)
            bots = [
                _in_background(self._play, client, ticket, made.match.id, name)
                for client, ticket in zip(players, made.tickets, strict=False)
            ]
            self._bots += bots
            for bot in bots:
                bot.result()
                self._bots.remove(bot)

    def _play(self, client, ticket, match_id, seed):
        causes = []

        def note(update):
            causes.append(update.sight.cause)
            self.seen[update.sight.cause.WhichOneof("kind")] += 1

        with client.join(ticket, receipts=self._receipts / match_id, on_update=note) as seat:
            rng = Random(f"{seed} {seat.number}")
            for decision in seat.decisions():
                if decision.HasField("deadline") and rng.random() < (0.001 if self.seen["timeout"] else 0.1):
                    # Either side of the moment when a replica records the timeout.
                    time.sleep(CLOCK_SECONDS + rng.uniform(-0.1, 0.6))
                choice = rng.choice(decision.actions).choice
                if entry := seat.act(choice):
                    cause = Cause.FromString(causes[entry - 1].SerializeToString())
                    assert (cause.seat, cause.action.decision, cause.action.choice) == (
                        seat.number,
                        decision.id,
                        choice,
                    )
                    self.acknowledged.append(Acknowledged(match_id, ticket, entry, cause))


def _in_background(work, *arguments):
    """Not in a pool, whose threads would keep a failed run from ending."""
    done = Future()

    def run():
        try:
            done.set_result(work(*arguments))
        except BaseException as error:
            done.set_exception(error)

    Thread(target=run, daemon=True).start()
    return done
