"""What goes wrong. Each mishap is tallied only on evidence that it struck."""

import re
import signal
import time
from collections import Counter
from contextlib import closing
from random import Random
from threading import Event, local

import grpc

from match_api.v1 import service_pb2 as api
from match_api.v1.service_pb2_grpc import MatchServiceStub
from match_service.store import Store
from tests.support.postgres import execute
from tests.support.processes import bearer
from tests.support.stores import refusing_writes

# How long to wait for a mishap to strike. One that misses is tried again in the next round.
_CHANCE_SECONDS = 5
_REFUSAL = b"store cannot be used"
# PostgreSQL's reply to a statement that has saved entries, and its last once no transaction is open.
_SAVED, _IDLE = re.compile(rb"saved_up_to\0.*SELECT 1\0", re.DOTALL), b"Z\0\0\0\5I"


def port_of(server):
    return int(server.address.rpartition(":")[2])


class Mishaps:
    def __init__(self, hall, replicas, front, store, cluster=None, back=None):
        """`front` is the relay before the replicas, and `back` the one between them and the `cluster`."""
        self.tally = Counter()
        self._hall, self._replicas, self._store = hall, replicas, store
        self._front, self._back, self._cluster = front, back, cluster
        self._rng = Random(7)
        self.kinds = {
            "kills": self.kill_one,
            "dropped connections": self.drop_connections,
            "lost replies": self.lose_replies,
            "blackouts": self.kill_all,
            "repeated commands": self.repeat_commands,
            "spells of refused writes": self.refuse_writes,
        }
        if cluster:
            self.kinds |= {"database crashes": self.crash_database, "lost commit replies": self.lose_commit_reply}

    def kill_one(self):
        victim = self._rng.choice(self._replicas)
        self._kill(victim)
        self._start(victim)

    def kill_all(self):
        """With clocks running, whose time must be made good."""
        outages = self._hall.seen["outage"]
        for replica in self._replicas:
            self._kill(replica)
        for replica in self._replicas:
            self._start(replica)
        self._count("blackouts", lambda: self._hall.seen["outage"] > outages)

    def drop_connections(self):
        self.tally["dropped connections"] += self._front.cut()

    def lose_replies(self):
        """Actions queue in the relay, and are let through once no reply can come back."""
        front = self._front
        with closing(Store(self._store)) as store:
            front.requests_flow.clear()
            time.sleep(0.1)
            front.passes = lambda _: False
            place = store.matches.last_place()
            front.requests_flow.set()

            def action_committed():
                grown = store.matches.grown_since(place)[1]
                lasts = [store.matches.entries(match_id, last.version - 1)[0] for match_id, last in grown.items()]
                return any(entry.cause.HasField("action") for entry in lasts)

            self._count("lost replies", action_committed)
        front.passes = lambda _: True
        front.cut()

    def repeat_commands(self):
        """New and old ones, to both replicas at once. Each must get its first answer."""
        done = self._hall.acknowledged
        with _channel(self._replicas[0]) as one, _channel(self._replicas[1]) as other:
            for _, ticket, entry, cause in done[-5:] + self._rng.choices(done, k=5):
                request = api.SubmitRequest(command_id=cause.command_id, action=cause.action, signature=cause.signature)
                submits = [MatchServiceStub(channel).Submit for channel in (one, other)]
                calls = [submit.future(request, metadata=bearer(ticket), timeout=60) for submit in submits]
                for call in calls:
                    if call.code() != grpc.StatusCode.UNAVAILABLE:
                        assert call.result().entry == entry
                        self.tally["repeated commands"] += 1

    def refuse_writes(self):
        refused = Event()

        def look(reply):
            if _REFUSAL in reply:
                refused.set()
            return True

        with refusing_writes(self._store):
            self._front.passes = look
            self._count("spells of refused writes", refused.is_set)
            time.sleep(self._rng.uniform(0, 0.3))

    def crash_database(self):
        def started():
            return execute(self._cluster.url, "SELECT pg_postmaster_start_time()")

        before = started()
        self._cluster.stop()
        time.sleep(self._rng.uniform(0, 0.5))
        self._cluster.start()
        self.tally["database crashes"] += started() != before

    def lose_commit_reply(self):
        """The database has saved an entry, and the replica cannot know it."""
        lost, link = Event(), local()

        def hold_back(reply):
            # A connection has a thread of its own. A heartbeat commits too, but saves no entry.
            link.saving = bool(_SAVED.search(reply)) or getattr(link, "saving", False)
            if saved := link.saving and reply.endswith(_IDLE):
                lost.set()
            return not saved

        self._back.passes = hold_back
        self._count("lost commit replies", lost.is_set)
        self._back.passes = lambda _: True
        self._back.cut()

    def _count(self, kind, struck):
        self.tally[kind] += self._hall.wait_until(struck, _CHANCE_SECONDS)

    def _kill(self, replica):
        assert replica.process.poll() is None, f"A server stopped by itself.\n{replica.log[-3000:]}"
        self._front.ports.remove(port_of(replica))
        replica.kill()
        self.tally["kills"] += replica.process.returncode == -signal.SIGKILL

    def _start(self, replica):
        # Its old port may have gone to another program.
        replica.address = "127.0.0.1:0"
        replica.start()
        self._front.ports.append(port_of(replica))


def _channel(replica):
    return grpc.insecure_channel(replica.address, [("grpc.enable_http_proxy", 0)])
