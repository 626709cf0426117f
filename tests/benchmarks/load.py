"""Seats that play Royal Four-Ces at random on play streams, each as soon as it is asked."""

import asyncio
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle
from random import Random

import grpc
import psutil

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Cause, Entry, Join
from match_api.v1.service_pb2_grpc import MatchServiceStub
from match_domain.log.authorship import cause_to_sign, choice_to_sign
from match_domain.log.keys import SigningKey
from match_domain.log.replay import replay
from match_service.auth.tickets import Ticket
from matchctl.client.routing import ROUTE_HEADER
from tests.benchmarks.rounds import without_collecting
from tests.support.processes import bearer

# As with the peer, each seat has a connection of its own. Only a crowd shares them.
_CONNECTIONS = 128
_OPTIONS = (("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0))


@dataclass
class Load:
    matches: int = 64
    moves: int = 200
    signed: bool = False
    # Whether updates come with the typed table, or as `Client` asks for them.
    views: bool = False
    # Rulings put into each log beforehand, to make it longer.
    notes: int = 0
    latencies: list = field(default_factory=list)


class _Seat:
    def __init__(self, stub, ticket, load, rng):
        self.stub, self.load, self.rng = stub, load, rng
        self.ticket = Ticket.parse(ticket)
        self.metadata = [*bearer(ticket), (ROUTE_HEADER, self.ticket.match_id)]
        self.key = SigningKey(os.urandom(32)) if load.signed else None
        self.hashes = []
        self.decision = None

    async def join(self):
        request = api.JoinRequest(join=Join(entropy=os.urandom(16)))
        if self.key:
            request.join.public_key = self.key.public
            watch = self.stub.Watch(api.WatchRequest(stop_at_latest=True), metadata=self.metadata)
            opening = (await watch.read()).news.updates[0]
            cause = Cause(seat=self.ticket.seat, join=request.join)
            match = replay([Entry(cause=opening.sight.cause)])
            request.signature = self.key.sign(cause_to_sign(match, [opening.hash], cause))
        await self.stub.Join(request, metadata=self.metadata)

    async def connect(self):
        self.stream = self.stub.Play(metadata=self.metadata)
        await self.stream.write(api.PlayRequest(start=api.WatchRequest(lean=not self.load.views)))
        while not self._take(await self.stream.read()).latest:
            pass

    async def play(self):
        last, sent = 3 + self.load.notes + self.load.moves, None
        while len(self.hashes) < last or sent:
            if self.decision and not sent:
                request, sent = self._move(), time.perf_counter()
                await self.stream.write(request)
            response = await self.stream.read()
            if response is grpc.aio.EOF:
                return
            self._take(response)
            if response.HasField("answer"):
                assert response.answer.entry, response.answer
                self.load.latencies.append(time.perf_counter() - sent)
                sent = None

    def _take(self, response):
        news = response.news
        self.hashes += [update.hash for update in news.updates]
        if news.HasField("decision"):
            self.decision = news.decision
        return news

    def _move(self):
        decision, self.decision = self.decision, None
        request, choice = api.PlayRequest(), self.rng.choice(decision.actions).choice
        submit = request.submit
        submit.command_id, submit.action.decision = f"{self.rng.getrandbits(64):016x}", decision.id
        submit.action.choice.CopyFrom(choice)
        if self.key:
            anchor = self.hashes[decision.id - 1]
            submit.signature = self.key.sign(choice_to_sign(self.ticket.match_id, self.ticket.seat, anchor, choice))
        return request


async def _seat_a_match(stubs, token, load, rng):
    pair, organiser = [next(stubs), next(stubs)], bearer(token)
    plan = api.MatchPlan(game="royal-four-ces")
    created = await pair[0].CreateMatch(api.CreateMatchRequest(plan=plan), metadata=organiser)
    note = api.RuleRequest(match_id=created.match.id, ruling={"reason": "padding", "note": {}})
    for _ in range(load.notes):
        await pair[0].Rule(note, metadata=organiser)
    seats = [_Seat(stub, ticket, load, rng) for stub, ticket in zip(pair, created.tickets, strict=True)]
    for seat in seats:
        await seat.join()
    for seat in seats:
        await seat.connect()
    return seats


def cpu_of(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def database_cpu(cluster):
    """Of all its processes, with those that have ended."""
    first, seconds = psutil.Process(cluster.first_pid()), 0
    for process in (first, *first.children()):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def _channels(servers, proxy):
    if proxy:
        return [grpc.aio.secure_channel(proxy.target, proxy.credentials, _OPTIONS) for _ in range(_CONNECTIONS)]
    # With two replicas, the seats of every match are on different ones.
    return [grpc.aio.insecure_channel(servers[n % len(servers)].address, _OPTIONS) for n in range(_CONNECTIONS)]


async def _run(servers, proxy, cluster, load):
    channels = _channels(servers, proxy)
    stubs, rng, seats = cycle(map(MatchServiceStub, channels)), Random(1), []
    for first in range(0, load.matches, 64):
        count = min(64, load.matches - first)
        seated = await asyncio.gather(*(_seat_a_match(stubs, servers[0].token, load, rng) for _ in range(count)))
        seats += [seat for pair in seated for seat in pair]
    processes = [psutil.Process(server.process.pid) for server in servers]
    proxies = psutil.Process(proxy.process.pid).children() if proxy else []
    meters = {
        "server_cpu_ms": partial(cpu_of, processes),
        "client_cpu_ms": time.process_time,
        "proxy_cpu_ms": partial(cpu_of, proxies),
        **({"db_cpu_ms": partial(database_cpu, cluster)} if cluster else {}),
    }
    before, began = {key: meter() for key, meter in meters.items()}, time.perf_counter()
    await asyncio.gather(*(seat.play() for seat in seats))
    seconds, latencies = time.perf_counter() - began, sorted(load.latencies)
    moves = len(latencies)
    figures = {
        "moves": moves,
        "moves_per_s": moves / seconds,
        "p50_ms": 1000 * latencies[moves // 2],
        "p99_ms": 1000 * latencies[moves * 99 // 100],
        **{key: 1000 * (meter() - before[key]) / moves for key, meter in meters.items()},
        "server_mb": sum(process.memory_info().rss for process in processes) / 1e6,
    }
    for channel in channels:
        await channel.close()
    return figures


def run_load(servers, proxy=None, cluster=None, **load):
    """The same figures as the peer's harness prints, and the servers' memory at the end, with every stream open."""
    with without_collecting():
        return asyncio.run(_run(servers, proxy, cluster, Load(**load)))
