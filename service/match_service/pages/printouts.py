"""A tournament's sheets for printing, from the API's messages. Their styles are in assets/results/printout.css."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element

from match_api.v1 import tournament_pb2 as api
from match_api.v1.tournament_log_pb2 import PenaltyKind
from match_domain.scenes.parts import listed
from match_domain.tournament.story import PENALTIES
from match_service.pages.elements import isolate_names, tag
from match_service.pages.results.parts import decimal, describe, standings_title, table
from match_service.pages.results.player import player_sections
from match_service.pages.results.standings import standings_table
from match_service.pages.text import page_text

# Gives a text's QR code as its width in squares and an SVG path.
QrPath = Callable[[str], tuple[int, str]]


class Printout(NamedTuple):
    title: str
    # A div.printout, with a section for each part that begins a new page.
    body: Element


def round_printout(tournament: api.TournamentSummary, paired: api.Round) -> Printout:
    """The pairings by name and by table, and the slips while a table is out."""
    kinds = [pairings_by_name, pairings_by_table]
    kinds += [result_slips] * any(not one.HasField("result") for one in paired.tables)
    parts = (part for kind in kinds for part in kind(tournament, paired).body)
    return Printout(_title(tournament, paired.title), tag("div.printout", *parts))


def pairings_by_table(tournament: api.TournamentSummary, paired: api.Round) -> Printout:
    seats = max((len(one.players) for one in paired.tables), default=2)
    results = any(one.HasField("result") for one in paired.tables)
    rows = []
    for one in paired.tables:
        names = [*(player.name for player in one.players), *[""] * seats][:seats]
        result = tag("td", one.result.text) if results else None
        rows.append(tag("tr", _table_cell(one), *(tag("td", name) for name in names), result))
    for bye in paired.byes:
        note = tag("td.aside", _bye(paired, bye), colspan=str(seats - 1 + results))
        rows.append(tag("tr", tag("td.place", "Bye"), tag("td", bye.name), note))
    headings = [tag("th.place", "Table"), *(tag("th", f"Seat {seat + 1}") for seat in range(seats))]
    sheet = table("by-table", headings + [tag("th", "Result")] * results, rows)
    return _sheet(tournament, f"{paired.title}: pairings by table", [sheet], _names(paired))


def pairings_by_name(tournament: api.TournamentSummary, paired: api.Round) -> Printout:
    lines = [(bye.name, tag("td.place", "Bye"), "", tag("td.aside", _bye(paired, bye))) for bye in paired.byes]
    for one in paired.tables:
        for seat, player in enumerate(one.players, 1):
            others = listed([other.name for other in one.players if other.number != player.number])
            lines.append((player.name, _table_cell(one), str(seat), tag("td", others)))
    rows = (
        tag("tr", tag("th", name, scope="row"), place, tag("td.seat", seat), against)
        for name, place, seat, against in sorted(lines, key=lambda line: alphabetical(line[0]))
    )
    sheet = table("by-name", ["Player", tag("th.place", "Table"), tag("th.seat", "Seat"), "Against"], rows)
    return _sheet(tournament, f"{paired.title}: pairings by name", [sheet], _names(paired))


def result_slips(tournament: api.TournamentSummary, paired: api.Round) -> Printout:
    """One for each table that is out. If none is, one for every table."""
    tables = [one for one in paired.tables if not one.HasField("result")] or paired.tables
    slips = tag("section.slips", *(_slip(tournament, paired, one) for one in tables))
    return _printout(tournament, f"{paired.title}: result slips", slips, _names(paired))


def standings_printout(view: api.GetStandingsResponse) -> Printout:
    names = [line.player.name for line in view.standings]
    return _sheet(view.tournament, standings_title(view.tournament), [standings_table(view)], names)


def player_printout(tournament: api.TournamentSummary, view: api.ExplainRankResponse) -> Printout:
    name = view.standing.player.name
    names = [name, *(player.name for one in view.rounds for player in one.table.players)]
    return _sheet(tournament, name, player_sections(view), names)


def link_cards(tournament: api.TournamentSummary, links: Sequence[api.PlayerLink], qr_path: QrPath) -> Printout:
    """Cards to cut out and hand over, in order of name. Each holds a credential."""
    cards = (_card(tournament, one, qr_path) for one in sorted(links, key=lambda one: alphabetical(one.player.name)))
    return _printout(
        tournament, "Players' links", tag("section.link-cards", *cards), [one.player.name for one in links]
    )


def sign_up_poster(tournament: api.TournamentSummary, link: str, qr_path: QrPath) -> Printout:
    poster = tag(
        "section.poster",
        tag("h1", tournament.plan.name),
        tag("p.call", "Scan to sign up"),
        _code(link, qr_path),
        tag("p", "Point your camera at the code, and type your name. The name is public."),
        tag("p", "Keep the page that opens: it shows your table in each round."),
        tag("p", tag("code", link)),
    )
    return _printout(tournament, "Sign up", poster, [])


def _title(tournament: api.TournamentSummary, what: str) -> str:
    return page_text(f"{tournament.plan.name}: {what}", [tournament.plan.name])


def _printout(tournament: api.TournamentSummary, what: str, part: Element, names: Iterable[str]) -> Printout:
    return Printout(_title(tournament, what), isolate_names(tag("div.printout", part), (tournament.plan.name, *names)))


def _sheet(tournament: api.TournamentSummary, what: str, parts: Iterable[Element], names: Iterable[str]) -> Printout:
    about = tag("p", tag("strong", tournament.plan.name), f" · {describe(tournament)}")
    return _printout(tournament, what, tag("section", tag("header", tag("h1", what), about), *parts), names)


def _names(paired: api.Round) -> list[str]:
    return [*(player.name for one in paired.tables for player in one.players), *(bye.name for bye in paired.byes)]


def alphabetical(name: str) -> tuple[str, str]:
    """Émile is looked for under E."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)), name


def _table_cell(one: api.RoundTable) -> Element:
    return tag("td.place", str(one.number))


def _bye(paired: api.Round, bye: api.RoundBye) -> str:
    return "Goes on to the next round" if paired.knockout else f"No game this round. It scores {decimal(bye.points)}."


def _slip(tournament: api.TournamentSummary, paired: api.Round, one: api.RoundTable) -> Element:
    best_of = tournament.plan.best_of if len(one.players) == 2 else 1
    columns = ["Games won", "Winner"] if best_of > 1 else ["Winner"]
    columns += ["Draw"] * (not paired.knockout)
    rows = []
    for player in one.players:
        losses = [PENALTIES[kind] for kind in player.penalties if kind != PenaltyKind.PENALTY_KIND_WARNING]
        penalty = tag("div.aside", f"Penalty: {listed(losses)}") if losses else None
        boxes = (tag("td.mark-here", tag("span.box.wide" if name == "Games won" else "span.box")) for name in columns)
        drop = tag("td.mark-here", tag("span.box"))
        rows.append(tag("tr", tag("th", player.name, penalty, scope="row"), *boxes, drop, tag("td.signature")))
    headings = [tag("th", "Player"), *(tag("th.mark-here", name) for name in [*columns, "Drop"])]
    about = f"{tournament.plan.name} · {paired.title}" + f" · best of {best_of}" * (best_of > 1)
    drawn = tag("p.drawn", "Drawn games", tag("span.box.wide")) if best_of > 1 else None
    return tag(
        "article.slip",
        tag("header", tag("h2", f"Table {one.number}"), tag("p", about), drawn),
        table("slip-lines", [*headings, tag("th.signature", "Signature")], rows),
    )


def _card(tournament: api.TournamentSummary, one: api.PlayerLink, qr_path: QrPath) -> Element:
    opens = one.link.startswith(("http://", "https://"))
    how = "Scan to find your table in each round." if opens else "Give this link to matchctl play."
    return tag(
        "article.link-card",
        _code(one.link, qr_path),
        tag(
            "div",
            tag("h2", one.player.name),
            tag("p.aside", f"{tournament.plan.name} · player {one.player.number}"),
            tag("p", f"{how} Show it to nobody: whoever has it can play as you."),
        ),
        tag("code", one.link),
    )


def _code(text: str, qr_path: QrPath) -> Element:
    size, path = qr_path(text)
    picture = (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {size} {size}' shape-rendering='crispEdges'>"
        f"<path fill='white' d='M0 0h{size}v{size}H0z'/><path d='{path}'/></svg>"
    )
    return tag("img", src="data:image/svg+xml," + quote(picture, safe=" '=:/"), alt="The link as a QR code")
