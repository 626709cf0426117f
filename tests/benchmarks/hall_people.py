"""Players, spectators and the organiser, each making the calls that their page makes. Any refusal ends the run."""

import asyncio
import json
import time
from collections import defaultdict
from contextlib import asynccontextmanager, closing
from random import Random
from typing import NamedTuple

from tests.benchmarks.hall_browser import Browser, RefusedError, random_text
from tests.support.pages import changed

MATCHES, TOURNAMENTS = "match_api.v1.MatchService", "match_api.v1.TournamentService"
HALL, WATCH_TABLE = "match_api.pages.v1.HallService", "match_api.pages.v1.PageService/WatchTable"
WATCH_HALL = f"{HALL}/WatchHall"
STANDINGS, PAIRINGS = {"standings": {"skip": 0, "count": 50, "search": ""}}, {"tables": True, "round": 0}
_NEVER = float("inf")


class Move(NamedTuple):
    sent: float
    # Until it was both answered and shown to its player.
    seconds: float
    match: str
    entry: int


class Room:
    """What the people in it have in common, and what they have noted."""

    def __init__(self, url, deciding):
        self.url = url
        # Entered around each move, which waits there for as long as its player thinks.
        self.deciding = deciding
        self.rng = Random(1)
        # By round and table, the time after which whoever is asked there resigns.
        self.ends = {}
        self.moves = []
        # When a move last ended that was made while both seats were asked, as they are all through the setup.
        self.set_up = 0.0
        # By match, the `table_times` of each seat's page.
        self.seats = defaultdict(list)
        # By round: when each player was shown a table, when each onlooker was shown the round, and the joins.
        self.shown, self.announced, self.joined = defaultdict(list), defaultdict(list), defaultdict(list)

    async def think(self):
        await asyncio.sleep(self.rng.uniform(1, 3))

    def seconds_until_both_saw(self, move):
        return max(_shown_at(times, move.entry) for times in self.seats[move.match]) - move.sent


class Page:
    """What a page has been sent on its one stream."""

    def __init__(self, browser):
        self.browser = browser
        self.view = self.own = self.table = None
        self.last_entry, self.arrived = 0, 0.0
        # When the table was first shown at each entry.
        self.table_times = {}
        self._news = asyncio.Event()

    @asynccontextmanager
    async def following(self, method, request, credential=""):
        self.view = self.own = self.table = None
        self.table_times = {}
        with self.browser.stream(method, request, credential) as stream:
            async with asyncio.TaskGroup() as tasks:
                reading = tasks.create_task(self._read(stream))
                yield
                reading.cancel()

    async def until(self, holds):
        while not (found := holds()):
            self._news.clear()
            await self._news.wait()
        return found

    async def _read(self, stream):
        while True:
            message = json.loads(await stream.next_json())
            self.arrived = stream.arrived
            if "entries" in message:
                self.last_entry = message["entries"][-1]["number"]
            if "own" in message:
                self.own = changed(self.own, json.loads(message["own"]))
            if "view" in message:
                self.view = changed(self.view, json.loads(message["view"]))
            if changes := message.get("table", message).get("changes"):
                self.table = changed(self.table, json.loads(changes))
                self.table_times.setdefault(self.table["entry"], stream.arrived)
            self._news.set()


async def play_seat(room, page, ticket, place=(0, 0)):
    """Join, and play at random until the match is over. A move lasts until it is both answered and shown."""
    browser = page.browser
    await page.until(lambda: page.table)
    await browser.command(f"{MATCHES}/Join", {"join": {"entropy": random_text(32)}}, ticket)
    room.joined[place[0]].append(browser.answered)
    room.seats[page.table["id"]].append(page.table_times)
    while await page.until(lambda: page.table["decision"] or page.table["over"]) is not True:
        async with room.deciding(room):
            if not (decision := page.table["decision"]):
                continue
            action = {"decision": decision["id"], "choice": room.rng.choice(decision["offers"])["choice"]}
            both_asked = len(page.table["frame"]["deciding"]) > 1
            resigns = time.time() > room.ends.get(place, _NEVER)
            method, request = ("Resign", {}) if resigns else ("Submit", {"action": action})
            try:
                entry = (await browser.command(f"{MATCHES}/{method}", request, ticket))["entry"]
            except RefusedError as error:
                # Both seats were asked, and the other has just resigned.
                if error.reason != "MATCH_OVER":
                    raise
                await page.until(lambda: page.table["over"])
                continue
            await page.until(lambda entry=entry: page.table["entry"] >= entry)
            seconds = max(browser.answered, _shown_at(page.table_times, entry)) - browser.sent
            room.moves.append(Move(browser.sent, seconds, page.table["id"], entry))
            if both_asked:
                room.set_up = time.time()


async def sign_up(room, tournament, code, name):
    with closing(Browser(room.url)) as browser:
        invitation = {"tournament": tournament, "code": code}
        await browser.call(f"{HALL}/GetInvitation", invitation)
        return (await browser.command(f"{TOURNAMENTS}/SignUp", invitation | {"name": name}))["link"]


async def player(room, signed_up):
    """Waits on their own page, which has their line of the standings, and goes back to it after each game."""
    link, home = signed_up["link"].rpartition("#")[2], {"wanted": {"standing": signed_up["player"]["number"]}}
    page, played = Page(Browser(room.url)), None

    def request(**parts):
        return parts | {"after": max(0, page.last_entry - 1)}

    with closing(page.browser):
        while True:
            async with page.following(WATCH_HALL, request(**home), link):
                await page.until(lambda played=played: page.own and page.own["place"].get("ticket", played) != played)
                played, table = page.own["place"]["ticket"], page.own["place"]["table"]
                place = table["round"], table["number"]
                room.shown[table["round"]].append(page.arrived)
                await room.think()
            # The page gives up the standings at the tap, and asks for the table once it has read its stored receipts.
            with page.browser.stream(WATCH_HALL, request(), link):
                await asyncio.sleep(0.01)
            ticket = ".".join(played.split(".")[:4]).partition("@")[0]
            seat = request(table={"matchId": ticket.split(".")[1], "after": 0}, ticket=ticket)
            async with page.following(WATCH_HALL, seat, link):
                await play_seat(room, page, ticket, place)
                await room.think()


async def onlooker(room, tournament, wanted, token=""):
    """Stays on the standings or the pairings. With a token, it is the console."""
    page, number = Page(Browser(room.url)), 0
    async with page.following(WATCH_HALL, {"tournament": tournament, "wanted": wanted}, token):
        while True:
            number = await _next_round(room, page, number)


async def table_watcher(room, tournament, table):
    """Finds a table among each round's pairings, and watches it to its end."""
    page, number = Page(Browser(room.url)), 0
    while True:
        async with page.following(WATCH_HALL, {"tournament": tournament, "wanted": PAIRINGS}):
            number = await _next_round(room, page, number)
            match = page.view["round"]["tables"][table - 1]["games"][0]["matchId"]
            await room.think()
        async with page.following(WATCH_TABLE, {"matchId": match, "after": 0}):
            await page.until(lambda: page.table and page.table["over"])
            await room.think()


async def outsiders(room, plan, token):
    """Two who play match after match outside the tournament, each by a ticket's own page."""

    async def seat(whole_ticket):
        page, ticket = Page(Browser(room.url)), whole_ticket.partition("@")[0]
        with closing(page.browser):
            async with page.following(WATCH_TABLE, {"matchId": ticket.split(".")[1], "after": 0}, ticket):
                await play_seat(room, page, ticket)

    with closing(Browser(room.url)) as organiser:
        while True:
            created = await organiser.command(f"{MATCHES}/CreateMatch", {"plan": plan}, token)
            await asyncio.gather(*map(seat, created["tickets"]))


def _shown_at(table_times, entry):
    """Or the present, if it has yet to be shown."""
    return next((when for number, when in table_times.items() if number >= entry), None) or time.time()


async def _next_round(room, page, last):
    def number():
        shown = page.view and (page.view["round"] or page.view["latest"])
        return shown and shown["number"] > last and shown["number"]

    found = await page.until(number)
    room.announced[found].append(page.arrived)
    return found
