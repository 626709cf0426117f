"""A person at a seat's page, and the opponents."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from match_api.v1.log_pb2 import Ruling
from matchctl import Client
from tests.support.browser import PLAIN_HOST
from tests.support.wire import Table

ASKED, OVER = ".dock.asking", ".after:not([hidden])"
READY = '.confirm[aria-disabled="false"]'
# After these, the first offer is taken, which does least.
_MOVES_AT_RANDOM = 16
# Options that end a match soon.
SHORT = {
    "royal-four-ces": {"max_turns": "2"},
    "rex": {"max_turns": "9", "start_hp": "20"},
    "friends": {},
    "4789": {"max_turns": "2"},
    "cosplay-battle": {"max_turns": "4"},
}


def link(site, page, fragment):
    """On a name that is no secure context, as a hall's own address is."""
    return f"{site.web.replace('127.0.0.1', PLAIN_HOST)}/{page}#{fragment}"


def new_table(server, game="royal-four-ces", **plan):
    """A match that every seat but the first has joined."""
    table = Table(server, game, join=False, **{"players": ["Ada", "Bo"]} | plan)
    for seat in list(table.tickets)[1:]:
        table.join(seat)
    return table


def until_asked(table, seat=1):
    """Has the others play until the seat is asked."""
    while seat not in (asked := table.asked()):
        table.submit(asked[0])


def rule(server, table, reason="a test", **kind):
    return server.organiser.rule(table.id, Ruling(reason=reason, **kind))


def actions_of(table, seat=1):
    causes = [update.sight.cause for news in table.news(seat) for update in news.updates]
    return [cause.action for cause in causes if cause.seat == seat and cause.HasField("action")]


@contextmanager
def match_against_bots(server, game, players=("Ada", "Bo", "Cy", "Di"), options=None, **plan):
    """Gives the match's id and the first seat's ticket. The block must see the match to its end."""
    (info,) = [one for one in server.organiser.games() if one.id == game]
    created = server.organiser.create_match(
        game,
        players=players[: plan.get("seats") or info.seats[0]],
        options=SHORT[game] if options is None else options,
        rules_version=info.newest_rules_version,
        **plan,
    )
    with ThreadPoolExecutor() as threads, Client(server.address) as client:
        bots = [threads.submit(client.join(ticket, sign=False).play, "greedy") for ticket in created.tickets[1:]]
        yield created.match.id, created.tickets[0]
        for bot in bots:
            bot.result(30)


class Player:
    def __init__(self, tab):
        self.tab, self.page = tab, tab.page
        self._by_touch = self.page.evaluate("navigator.maxTouchPoints > 0")
        self.pieces_tapped = 0

    def open(self, site, ticket):
        self.tab.open(link(site, "play", ticket))
        return self

    def sit(self, site, ticket):
        self.open(site, ticket).press("Take your seat")
        return self.sees(".dock")

    def sees(self, selector, text=None, state="visible"):
        self.page.locator(selector, has_text=text).first.wait_for(state=state)
        return self

    def sees_no(self, selector, text=None):
        self.page.locator(selector, has_text=text).first.wait_for(state="hidden")
        return self

    def tap(self, target, **options):
        found = self.page.locator(target).first if isinstance(target, str) else target
        (found.tap if self._by_touch else found.click)(**options)
        return self

    def press(self, name):
        return self.tap(self.page.get_by_role("button", name=name, exact=True).last)

    def menu(self, item):
        return self.press("Menu").press(item)

    def choose(self, rng):
        """Taps pieces, or else the list, until a move is ready."""
        while True:
            pieces, offers = self.page.evaluate(
                "['.tappable:not(.chosen)', '.offer'].map((wanted) => document.querySelectorAll(wanted).length)"
            )
            if pieces and rng.random() < 0.8:
                piece = self.page.locator(".tappable:not(.chosen)").nth(rng.randrange(pieces))
                # A seat's panel is tapped beside its cards.
                self.tap(piece, **{"position": {"x": 12, "y": 12}} if "area" in piece.get_attribute("class") else {})
                self.pieces_tapped += 1
            else:
                self.tap(self.page.locator(".offer").nth(rng.randrange(offers)))
            if self.page.locator(READY).count():
                return self

    def play_first(self):
        """Plays the first offer of the list."""
        return self.pick_first().tap(READY)

    def pick_first(self):
        self.sees(ASKED)
        while self.page.locator(".offer").first.get_attribute("aria-pressed") is None:
            self.tap(".offer")
        return self.tap(".offer")

    def play_to_the_end(self, rng, look=lambda moves: None):
        """Returns the number of moves made."""
        moves = 0
        while not self.sees(f"{ASKED}, {OVER}").page.locator(OVER).count():
            if moves < _MOVES_AT_RANDOM:
                self.choose(rng)
            else:
                self.pick_first()
            look(moves)
            self.tap(READY)
            moves += 1
        return moves

    def saved(self, button, folder):
        """The file that a button gives."""
        with self.page.expect_download() as download:
            self.tap(button)
        path = Path(folder) / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def receipts(self, folder):
        self.menu("Receipts").sees("dialog", "audit")
        files = [
            self.saved(button, folder) for button in self.page.locator("dialog[open] button", has_text="Save").all()
        ]
        self.press("Close")
        return files

    def forgive_lost_connections(self):
        self.tab.forgive_failed_requests()
