"""Each match's page: its replay with the publisher's verdict, or the reason why it has none."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from match_api.v1.log_pb2 import Entry
from match_domain.log.findings import Finding
from match_domain.log.replay import sights
from match_domain.tournament.series import Game
from match_domain.tournament.table import Table
from match_service.pages import findings
from match_service.pages.analysis import analysis_data
from match_service.pages.elements import as_json, tag
from match_service.pages.replay import replay_data
from match_service.pages.results.parts import match_page, round_page
from matchctl.files.html.page import linking_replay_page
from matchctl.files.site.layout import AUDIT, BELOW, Layout
from matchctl.files.site.private_text import masked

OWN_RUN = "This verdict is from the publisher's own run of the audit. A page is not signed, so it proves nothing."


class MatchPlace(NamedTuple):
    """Where a match belongs in the tournament."""

    title: str
    # Its table on its round's page. A round that was unpaired has no page.
    back: str
    # Why the match decides nothing, if the tournament's log says so.
    remark: str
    paper: bool

    @classmethod
    def of(cls, table: Table, game: Game) -> "MatchPlace":
        title = f"Round {table.round}, table {table.number}, game {game.number}"
        if table.unpaired:
            return cls(title, f"{AUDIT}#others", "Its round was unpaired, so this match counts for nothing.", False)
        remark = "This table has a slip. Its result is reported, and no log of the play backs it."
        return cls(title, f"{round_page(table.round)}#table-{table.number}", remark * table.paper, table.paper)


def log_name(match_id: str) -> str:
    return f"logs/{match_id}.jsonl"


def replay_page(match_id: str, entries: list[Entry], finding: Finding, place: MatchPlace, *, mask: bool) -> str:
    """It has the full view alone, as each seat's view would cost as much again."""
    replay = replay_data({None: sights(entries, None)}, finding, analysis_data(entries, finding))
    data = replay.data
    data["name"] = log_name(match_id)
    data["facts"].insert(0, place.title)
    data["warnings"] += filter(None, [place.remark])
    data["audit"].append(as_json(tag("div", tag("p", OWN_RUN), _log_link(match_id))))
    if mask:
        data.update(masked(data))
    return linking_replay_page(replay, "../assets", back=f"../{place.back}")


def plain_page(layout: Layout, match_id: str, finding: Finding | None, place: MatchPlace) -> str:
    """For a match without a replay. `finding` is None if its log is not in the folder."""
    parts = [tag("p.aside", f"Match {match_id} · ", BELOW.to(place.back, "Back"))]
    if place.remark:
        parts.append(tag("p.notice", place.remark))
    if finding is None:
        why = "A log is secret until its match has ended and any hold is lifted."
        parts.append(tag("p.notice.warning", f"This match's log was not released when the site was made. {why}"))
    elif place.paper:
        # A verdict on the unplayed match would be taken for one on the table's result.
        parts.append(
            tag("section", tag("p", "The match that was made for it was voided unplayed."), _log_link(match_id))
        )
    else:
        how = tag("code", f"matchctl replay {log_name(match_id)} --html match.html")
        verdict = [findings.verdict(finding), tag("p", OWN_RUN), _log_link(match_id)]
        parts.append(tag("section", tag("h2", "Verdict"), *verdict, tag("p", "To replay it, run ", how, ".")))
    return layout.page(match_page(match_id), place.title, parts)


def _log_link(match_id: str) -> Element:
    return tag(
        "p",
        "To check it yourself, give ",
        BELOW.to(log_name(match_id), "its log"),
        " to ",
        tag("code", "matchctl audit"),
        ".",
    )
