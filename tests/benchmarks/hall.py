"""A Swiss tournament on the pages' own protocol: a round, its results, and the pairing of the next."""

import asyncio
import os
import resource
import tempfile
import time
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path

import psutil
import uvloop

from match_domain.games import newest_game
from tests.benchmarks import hall_people as people
from tests.benchmarks.hall_browser import Browser
from tests.benchmarks.hall_people import PAIRINGS, STANDINGS, TOURNAMENTS, Room
from tests.benchmarks.rounds import in_turn, ratio, without_collecting
from tests.support.processes import Server, spawn

GAME = "royal-four-ces"
# After the setup all tables play for a while, and then they end one after another.
PLAYING_SECONDS, ENDING_SECONDS = 15, 30
# One match would take twenty minutes over enough moves for a p99. So these take turns, one move at a time.
LONE_TABLES, LONE_MOVES, LONE_WAIT = 10, 600, 0.1
OUTSIDERS_WAIT = 0.02
_LONGEST_RUN = 600


def full_hall(scratch, rounds):
    _allow_a_hall_of_sockets()
    print(f"  load average at the start: {os.getloadavg()[0]:.2f}")
    contenders = {
        "one match alone": partial(on_a_server, scratch, alone),
        "52 players, 20 spectators": partial(on_a_server, scratch, hall, 52, 20),
        "512 players, 200 spectators": partial(on_a_server, scratch, hall, 512, 200),
    }
    medians = in_turn(contenders, rounds)
    lone, *halls = contenders
    for name in halls:
        for key in ("p99_ms", "turns_p99_ms", "both_p99_ms"):
            ratio(medians, key, name, lone)


def on_a_server(scratch, measure, *sizes):
    async def run(server):
        async with asyncio.timeout(_LONGEST_RUN), asyncio.TaskGroup() as tasks:
            with closing(Event(server, tasks)) as event:
                return await measure(event, *sizes)

    home = Path(tempfile.mkdtemp(dir=scratch))
    with closing(Server(home, "--web", "127.0.0.1:0", launch=spawn)) as server, without_collecting():
        return uvloop.run(run(server))


class Event:
    """A server, its organiser, and everybody who has come."""

    def __init__(self, server, tasks):
        self.url, self.token = server.web, server.token
        self.match_plan = {"game": GAME, "rulesVersion": newest_game(GAME).rules_version, "seats": 2}
        self.tournament = ""
        self.peak_bytes = 0
        self._process = psutil.Process(server.process.pid)
        self._console = Browser(server.web)
        self._tasks, self._present = tasks, []
        self.bring(self._note_memory())

    def bring(self, person):
        self._present.append(self._tasks.create_task(person))

    async def open(self, room, players):
        """Everybody signs up from the one address, as behind a hall's router."""
        plan = {"name": "Hall", "match": self.match_plan, "format": "TOURNAMENT_FORMAT_SWISS", "roundMinutes": 50}
        self.tournament = (await self.command("CreateTournament", plan=plan))["tournament"]["id"]
        await self.command("RecordEvent", event={"signUpSet": {"open": True}})
        links = await self._console.call(f"{TOURNAMENTS}/GetLinks", {"tournament": self.tournament}, self.token)
        names = (f"Player {number}" for number in range(1, players + 1))
        signing_up = (people.sign_up(room, self.tournament, links["signUpCode"], name) for name in names)
        for signed_up in await asyncio.gather(*signing_up):
            self.bring(people.player(room, signed_up))

    async def pair(self, room, players):
        """Returns when the console asked, once every player has joined."""
        began = time.time()
        number = (await self.command("PairRound"))["round"]["number"]
        await _until(lambda: len(room.joined[number]) == players)
        return began

    async def command(self, method, **request):
        named = {"tournament": self.tournament} if self.tournament else {}
        return await self._console.command(f"{TOURNAMENTS}/{method}", named | request, self.token)

    @asynccontextmanager
    async def measuring(self, room, figures):
        cpu, own_cpu, began = self._cpu(), time.process_time(), time.time()
        delays = []
        noting = self._tasks.create_task(_note_delays(delays))
        yield
        noting.cancel()
        moves = [move for move in room.moves if move.sent >= began]
        figures |= {
            "moves": len(moves),
            "p50_ms": _percentile(50, (move.seconds for move in moves)),
            "p99_ms": _percentile(99, (move.seconds for move in moves)),
            "turns_p99_ms": _percentile(99, (move.seconds for move in moves if move.sent > room.set_up)),
            "both_p99_ms": _percentile(99, map(room.seconds_until_both_saw, moves)),
            "server_cpu_ms": 1000 * (self._cpu() - cpu) / len(moves),
            "phones_cpu_ms": 1000 * (time.process_time() - own_cpu) / len(moves),
            "own_stall_ms": 1000 * max(delays),
        }

    def close(self):
        self._console.close()
        for task in self._present:
            task.cancel()

    def _cpu(self):
        return sum(self._process.cpu_times()[:2])

    async def _note_memory(self):
        while True:
            processes = (self._process, *self._process.children(recursive=True))
            self.peak_bytes = max(self.peak_bytes, sum(one.memory_info().rss for one in processes))
            await asyncio.sleep(0.5)


async def alone(event):
    turn = asyncio.Lock()

    @asynccontextmanager
    async def in_its_turn(_):
        async with turn:
            await asyncio.sleep(LONE_WAIT)
            yield

    room, figures = Room(event.url, in_its_turn), {}
    await event.open(room, 2 * LONE_TABLES)
    await event.pair(room, 2 * LONE_TABLES)
    async with event.measuring(room, figures):
        enough = len(room.moves) + LONE_MOVES + 1
        await _until(lambda: len(room.moves) >= enough)
    return figures | {"peak_mb": event.peak_bytes / 1e6}


async def hall(event, players, spectators):
    room, tables, figures = Room(event.url, _after_thinking), players // 2, {}
    await event.open(room, players)
    event.bring(people.onlooker(room, event.tournament, PAIRINGS, event.token))
    for number in range(spectators):
        event.bring(_spectator(room, event.tournament, number, tables))
    await event.pair(room, players)
    async with event.measuring(room, figures):
        await _until(lambda: room.set_up and time.time() > room.set_up + PLAYING_SECONDS)
        order = room.rng.sample(range(1, tables + 1), tables)
        room.ends = {(1, table): time.time() + ENDING_SECONDS * place / tables for place, table in enumerate(order)}
        await asyncio.sleep(ENDING_SECONDS)
    console = people.Page(Browser(event.url))
    async with console.following(people.WATCH_HALL, {"tournament": event.tournament, "wanted": {}}, event.token):
        await console.until(lambda: console.view and not console.view["tournament"].get("tablesOut"))
    outside = Room(event.url, _after_a_moment)
    event.bring(people.outsiders(outside, event.match_plan, event.token))
    # The last to finish go back to their own pages.
    await asyncio.sleep(4)
    began = await event.pair(room, players)
    await _until(lambda: len(room.announced[2]) == spectators + 1)
    over = time.time()
    await _until(lambda: outside.moves[-1].sent > over)
    return figures | {
        "peak_mb": event.peak_bytes / 1e6,
        "other_move_ms": 1000 * max(move.seconds for move in outside.moves if move.sent + move.seconds >= began),
        "last_shown_ms": 1000 * (max(room.shown[2]) - began),
        "all_joined_ms": 1000 * (max(room.joined[2]) - began),
    }


def _spectator(room, tournament, number, tables):
    """Of each five, two read the standings, one the pairings, one watches table 1, and one any table."""
    match number % 5:
        case 0 | 1:
            return people.onlooker(room, tournament, STANDINGS)
        case 2:
            return people.onlooker(room, tournament, PAIRINGS)
        case 3:
            return people.table_watcher(room, tournament, 1)
    return people.table_watcher(room, tournament, room.rng.randint(1, tables))


@asynccontextmanager
async def _after_thinking(room):
    await room.think()
    yield


@asynccontextmanager
async def _after_a_moment(_):
    await asyncio.sleep(OUTSIDERS_WAIT)
    yield


async def _note_delays(delays):
    """How late this process wakes. Moves that fall due in a long stall are sent together, and spoil the p99."""
    while True:
        due = time.monotonic() + 0.02
        await asyncio.sleep(0.02)
        delays.append(time.monotonic() - due)


def _percentile(percent, seconds):
    ordered = sorted(seconds)
    return 1000 * ordered[len(ordered) * percent // 100]


async def _until(holds):
    while not holds():
        await asyncio.sleep(0.05)


def _allow_a_hall_of_sockets():
    files, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, 4096), ceiling))
