"""The standings as a table."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from match_api.v1 import tournament_pb2 as api
from match_domain.scenes.parts import listed
from match_service.pages.elements import tag
from match_service.pages.results.parts import NO_LINKS, Links, aligned, fact, table


def standings_table(view: api.GetStandingsResponse, links: Links = NO_LINKS) -> Element:
    lines, names = view.standings, view.tournament.plan.tie_breaks
    columns = [aligned(line.points for line in lines)]
    columns += [aligned(line.tie_breaks[place] for line in lines) for place in range(len(names))]
    headings: list[str | Element] = [tag("th.number", "Rank"), "Player", tag("th.number", "Points")]
    headings += [tag("th.number", "W-D-L"), *(tag("th.number.tie-break", name) for name in names)]
    rows = (_row(line, names, figures, links) for line, *figures in zip(lines, *columns, strict=True))
    return tag("div", table("standings", headings, rows), tag("p.aside.legend", " ".join(_legend(view))))


def record_of(line: api.Standing) -> str:
    return f"{line.wins}-{line.draws}-{line.losses}"


def remarks_on(line: api.Standing) -> list[Element]:
    player = line.player
    left = "Disqualified" if player.disqualified else "Dropped" * player.dropped
    remarks = {"placing": line.placing, "left": left, "reported": f"{line.reported} reported" * bool(line.reported)}
    return [tag(f"span.badge.{kind}", text) for kind, text in remarks.items() if text]


def _row(line: api.Standing, names: Sequence[str], figures: Sequence[str], links: Links) -> Element:
    key, (points, *tie_breaks) = f"player {line.player.number}", figures
    name = links.player(line.player.number, fact(f"{key} name", line.player.name))
    return tag(
        "tr",
        fact(f"{key} rank", line.rank, "td.number.rank"),
        tag("th", tag("div.named", name, *remarks_on(line)), scope="row"),
        fact(f"{key} points", points, "td.number.points"),
        fact(f"{key} record", record_of(line), "td.number"),
        *(fact(f"{key} {one}", value, "td.number.tie-break") for one, value in zip(names, tie_breaks, strict=True)),
    )


def _legend(view: api.GetStandingsResponse) -> Iterator[str]:
    plan = view.tournament.plan
    win, draw, loss = plan.points.split(",")
    yield f"W-D-L is rounds won, drawn and lost. A win scores {win}, a draw {draw} and a loss {loss}."
    if plan.tie_breaks:
        yield f"Ties are broken by {listed(plan.tie_breaks)}{', in that order' * (len(plan.tie_breaks) > 1)}."
    if plan.cut and any(line.placing for line in view.standings):
        yield f"The top {plan.cut} are ranked by the knockout, and keep their figures from the Swiss rounds."
    if any(line.reported for line in view.standings):
        yield "A reported result comes from a slip, and no log of the play backs it."
