"""The words and small elements that all pages of results share."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple
from xml.etree.ElementTree import Element

from match_api.v1 import tournament_pb2 as api
from match_api.v1.tournament_log_pb2 import TournamentFormat
from match_domain.games import find_game
from match_domain.scenes.parts import counted
from match_domain.tournament.tie_breaks import figure
from match_service.pages.elements import tag

FACT = "data-fact"


class Links(NamedTuple):
    """The way to a site's other pages, from one of its own. Without a `root` nothing is linked."""

    root: str | None = None

    def to(self, page: str, *children: Element | str) -> Element:
        return tag("span", *children) if self.root is None else tag("a", *children, href=self.root + page)

    def player(self, number: int, name: Element | str) -> Element:
        return self.to(player_page(number), name)


NO_LINKS = Links()


def player_page(number: int) -> str:
    return f"players/{number}.html"


def round_page(number: int) -> str:
    return f"rounds/{number}.html"


def match_page(match_id: str) -> str:
    return f"matches/{match_id}.html"


def fact(key: str, text: str | int, name: str = "span") -> Element:
    """A name or figure that an audit holds against the log, whichever version drew the page.

    Published pages have these keys and texts, so none may change or be added. docs/tournament-format.md lists them.
    """
    return tag(name, str(text), **{FACT: key})


def decimal(value: float) -> str:
    # The fraction that the float stands for, so that a half rounds as it does in a tie-break's sum.
    return figure(Fraction(value).limit_denominator(10**9))


def aligned(values: Iterable[float]) -> list[str]:
    """A column's figures, all with as many decimals as the longest has."""
    texts = list(map(decimal, values))
    places = max((len(text.partition(".")[2]) for text in texts), default=0)
    return [f"{float(text):.{places}f}" for text in texts]


def table(name: str, headings: Sequence[str | Element], rows: Iterable[Element]) -> Element:
    heads = (one if isinstance(one, Element) else tag("th", one) for one in headings)
    return tag(f"table.{name}", tag("thead", tag("tr", *heads)), tag("tbody", *rows))


def describe(tournament: api.TournamentSummary) -> str:
    """As in "Rex · 14 players · Swiss, top 4"."""
    plan = tournament.plan
    kind = {
        TournamentFormat.TOURNAMENT_FORMAT_ROUND_ROBIN: "Round robin",
        TournamentFormat.TOURNAMENT_FORMAT_KNOCKOUT: "Knockout",
    }.get(plan.format, "Swiss")
    kind += f", top {plan.cut}" * bool(plan.cut) + f", best of {plan.best_of}" * (plan.best_of > 1)
    return f"{find_game(plan.match.game).title} · {counted(tournament.players, 'player')} · {kind}"


def standings_title(tournament: api.TournamentSummary) -> str:
    if not tournament.round:
        return "Players"
    if tournament.status == api.TOURNAMENT_STATUS_RUNNING or tournament.tables_out:
        return f"Standings {'during' if tournament.tables_out else 'after'} round {tournament.round}"
    return "Final standings"
