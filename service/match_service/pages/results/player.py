"""What one player's rank rests on: each round, each tie-break's sum, and the penalties."""

from xml.etree.ElementTree import Element

from match_api.v1 import tournament_pb2 as api
from match_api.v1.tournament_log_pb2 import RoundOutcome
from match_service.pages.elements import tag
from match_service.pages.results.parts import NO_LINKS, Links, aligned, decimal, fact, round_page, table
from match_service.pages.results.standings import record_of, remarks_on

_VERBS = {
    RoundOutcome.ROUND_OUTCOME_WIN: "Won",
    RoundOutcome.ROUND_OUTCOME_DRAW: "Drew",
    RoundOutcome.ROUND_OUTCOME_LOSS: "Lost",
}


def player_sections(view: api.ExplainRankResponse, links: Links = NO_LINKS) -> list[Element]:
    sections = [_summary(view)]
    if view.rounds:
        headings: list[str | Element] = ["Round", "Against", "Result", tag("th.number", "Points")]
        rows = (_round(view.standing.player.number, one, links) for one in view.rounds)
        sections.append(tag("section", tag("h2", "Rounds"), table("player-rounds", headings, rows)))
    if view.penalties:
        acts = (tag("li", act.text, tag("span.aside", f" (entry {act.entry})")) for act in view.penalties)
        sections.append(tag("section", tag("h2", "Penalties"), tag("ul", *acts)))
    if view.rounds:
        sections += [_sum(view.standing.player.number, one, links) for one in view.tie_breaks]
    return sections


def _summary(view: api.ExplainRankResponse) -> Element:
    line = view.standing
    figures = (
        ("Rank", "rank", line.rank),
        ("Points", "points", decimal(line.points)),
        ("Won-drawn-lost", "record", record_of(line)),
    )
    boxes = (
        tag("div", tag("dt", label), fact(f"player {line.player.number} {key}", value, "dd"))
        for label, key, value in figures
    )
    remarks = remarks_on(line)
    return tag(
        "section",
        tag("dl.figures", *boxes),
        tag("p.named", *remarks) if remarks else None,
        *(tag("p", text) for text in view.comparisons),
    )


def _round(player: int, one: api.PlayerRound, links: Links) -> Element:
    key = f"player {player} round {one.round}"
    against = (
        tag("div", links.player(other.number, fact(f"{key} seat {seat} name", other.name)))
        for seat, other in enumerate(one.table.players, 1)
        if other.number != player
    )
    verb = _VERBS.get(one.outcome, "") if one.HasField("table") else ""
    earlier = (tag("div.aside", "Before: ", tag("s", result.text)) for result in one.table.earlier_results)
    page = round_page(one.round) + f"#table-{one.table.number}" * one.HasField("table")
    return tag(
        "tr",
        tag("th", links.to(page, one.title.replace(f"Round {one.round}", f"Round\u00a0{one.round}")), scope="row"),
        tag("td", *against),
        tag("td", fact(f"{key} result", verb, "strong") if verb else None, one.text.removeprefix(verb), *earlier),
        fact(f"{key} points", decimal(one.points), "td.number"),
    )


def _sum(player: int, one: api.TieBreakSum, links: Links) -> Element:
    values = aligned(term.value for term in one.terms)
    rows = (_term(term, value, links) for term, value in zip(one.terms, values, strict=True))
    source = "Opponent" if any(term.HasField("opponent") for term in one.terms) else "Note"
    return tag(
        "section.sum",
        tag("h2", f"{one.title} ({one.name}): ", fact(f"player {player} {one.name}", decimal(one.value))),
        tag("p.aside", one.meaning),
        table("sum-terms", ["Round", source, tag("th.number", "Value")], rows) if one.terms else None,
        tag("p.formula", one.formula),
    )


def _term(term: api.TieBreakTerm, value: str, links: Links) -> Element:
    return tag(
        "tr",
        tag("td", str(term.round or "")),
        tag(
            "td",
            links.player(term.opponent.number, term.opponent.name) if term.HasField("opponent") else None,
            tag("div.aside", term.note) if term.note else None,
        ),
        tag("td.number", value if term.counted else tag("s", value)),
    )
