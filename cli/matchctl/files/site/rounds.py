"""A round's tables, and the bracket of a knockout."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from match_api.v1 import tournament_pb2 as api
from match_domain.tournament.story import PENALTIES
from match_service.pages.elements import tag
from match_service.pages.results.parts import decimal, fact, match_page, round_page
from matchctl.files.site.layout import BELOW, TOP

_SOURCES = {
    api.RESULT_SOURCE_PLAYED: "Played",
    api.RESULT_SOURCE_REPORTED: "Reported",
    api.RESULT_SOURCE_RULED: "Ruled",
    api.RESULT_SOURCE_PENALTY: "Penalty",
    api.RESULT_SOURCE_TIME: "Time ran out",
}
# A larger round would make the bracket too long to read.
_MOST_IN_BRACKET = 16


def round_parts(paired: api.Round, best_of: int) -> Iterator[Element]:
    if paired.by_hand:
        yield tag("p.notice", "An organiser paired this round by hand.")
    if any(table.result.source == api.RESULT_SOURCE_REPORTED for table in paired.tables):
        yield tag("p.aside", "A reported result comes from a slip, and no log of the play backs it.")
    tables = (_table(paired, table, best_of) for table in paired.tables)
    yield tag("div.cards", *tables, *(_bye(paired, bye) for bye in paired.byes))


def bracket(rounds: Sequence[api.Round], best_of: int) -> Element | None:
    """Each table is put beside the one that its winner went on to."""
    columns: list[Element] = []
    later: dict[int, int] = {}
    for paired in reversed(rounds):
        boxes = [([one.number for one in table.players], _bracket_table(table, best_of)) for table in paired.tables]
        boxes += [([bye.number], _bracket_bye(bye)) for bye in paired.byes]
        if len(boxes) > _MOST_IN_BRACKET:
            break
        boxes.sort(key=lambda box: min(later.get(player, len(later)) for player in box[0]))
        later = {player: place for place, player in enumerate(one for players, _ in boxes for one in players)}
        heading = tag("h3", TOP.to(round_page(paired.number), paired.title))
        columns.insert(0, tag("div", heading, tag("ul", *(box for _, box in boxes))))
    return tag("section", tag("h2", "Knockout"), tag("div.bracket", *columns)) if columns else None


def _outcome(table: api.RoundTable, player: int) -> str:
    result = table.result
    if not table.HasField("result") or result.voided:
        return "Void" if result.voided else "Playing"
    return "Won" if player in result.winners else "Drew" if player in result.drawn else "Lost"


def _table(paired: api.Round, table: api.RoundTable, best_of: int) -> Element:
    key, result = f"round {table.round} table {table.number}", table.result
    lines = []
    for seat, player in enumerate(table.players, 1):
        outcome = _outcome(table, player.number)
        name = BELOW.player(player.number, fact(f"{key} seat {seat} name", player.name))
        penalties = (tag("span.badge", PENALTIES[kind]) for kind in player.penalties)
        games = fact(f"{key} seat {seat} games", player.games_won, "span.games") if best_of > 1 else None
        told = fact(f"{key} seat {seat} result", outcome, "span.outcome")
        lines.append(tag(f"li.{outcome.lower()}", tag("div.named", name, *penalties), told, games))
    marks = ["Rematch"] * (table.number in paired.rematches) + ["Forfeit"] * result.forfeit
    marks += ["On paper"] * (table.paper and result.source != api.RESULT_SOURCE_REPORTED)
    source = fact(f"{key} source", _SOURCES[result.source], "span.badge") if result.source else None
    return tag(
        "article.panel",
        tag("header", tag("h2", f"Table {table.number}"), *(tag("span.badge", mark) for mark in marks), source),
        tag("ul.seats", *lines),
        _replaced(table) if table.earlier_results else None,
        tag("ul.games-played", *map(_game, table.games)) if table.games else None,
        id=f"table-{table.number}",
    )


def _replaced(table: api.RoundTable) -> Element:
    earlier = (tag("div", "Before: ", tag("s", one.text)) for one in table.earlier_results)
    return tag("div.notice.warning", *earlier, tag("div", f"Now: {table.result.text or 'no result.'}"))


def _game(game: api.TableGame) -> Element:
    return tag(
        "li",
        BELOW.to(match_page(game.match_id), f"Game {game.number}"),
        tag(
            "div",
            game.result or "No result yet.",
            *(tag("div", "Before: ", tag("s", one)) for one in game.earlier_results),
        ),
    )


def _bye(paired: api.Round, bye: api.RoundBye) -> Element:
    name = BELOW.player(bye.number, fact(f"round {paired.number} bye {bye.number} name", bye.name))
    gets = "Goes on" if paired.knockout else f"Scores {decimal(bye.points)}"
    return tag(
        "article.panel",
        tag("header", tag("h2", "Bye"), tag("span.badge", "Given by an organiser") if bye.requested else None),
        tag("ul.seats", tag("li", tag("div.named", name), tag("span.outcome", gets))),
    )


def _bracket_table(table: api.RoundTable, best_of: int) -> Element:
    lines = []
    for player in table.players:
        outcome = _outcome(table, player.number)
        games = tag("span.games", str(player.games_won)) if best_of > 1 else None
        told = tag("span.outcome", outcome) if outcome != "Lost" else None
        lines.append(
            tag(f"li.{outcome.lower()}", tag("div.named", TOP.player(player.number, player.name)), told, games)
        )
    source = table.result.source
    note = tag("p.aside", _SOURCES[source]) if source not in (0, api.RESULT_SOURCE_PLAYED) else None
    return tag("li.panel", tag("ul.seats", *lines), note)


def _bracket_bye(bye: api.RoundBye) -> Element:
    line = tag("li", tag("div.named", TOP.player(bye.number, bye.name)), tag("span.outcome", "Bye"))
    return tag("li.panel", tag("ul.seats", line))
