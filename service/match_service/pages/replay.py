"""All that the replay page shows. Every table and sentence is worked out here, and its scripts only draw them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from xml.etree.ElementTree import Element

from match_api.v1.log_pb2 import Sight
from match_domain.engine.errors import MatchError
from match_domain.log.findings import Finding
from match_domain.log.replay import applying
from match_domain.match.match import Match
from match_domain.match.state import SPECTATOR, Era
from match_domain.review.story import Narrator, Told
from match_domain.review.viewers import Viewpoint
from match_service.pages import findings
from match_service.pages.analysis import ONE_VIEW
from match_service.pages.elements import as_json, isolate_names, tag
from match_service.pages.frames import Json, frame, passages
from match_service.pages.pool import Pool
from match_service.pages.text import page_text


@dataclass(frozen=True)
class Replay:
    # What web/assets/replay/data.js declares.
    data: Json
    match_id: str
    entries: int
    # Why it stops before the log does.
    damage: MatchError | None


@dataclass(frozen=True)
class _View:
    """One viewer's frame for each entry, and short story, as places in a pool."""

    match: Match
    frames: list[int]
    story: int
    damage: MatchError | None


def replay_data(views: Mapping[Viewpoint, Sequence[Sight]], finding: Finding, analysis: Json = ONE_VIEW) -> Replay:
    """`views` has the sights of each viewer to offer, the first to open with. None is the full view."""
    pool = Pool()
    by_viewer = {viewer: _view(pool, sights) for viewer, sights in views.items()}
    match = next(iter(by_viewer.values())).match
    shortest = min(by_viewer.values(), key=lambda one: len(one.frames))
    entries, names = len(shortest.frames), match.players
    warnings = [f"The log is damaged after entry {entries}, so the page stops there."] if shortest.damage else []
    game = f"{match.spec.title} (what-if fork)" if _first_fork(match) else match.spec.title
    data = {
        "title": page_text(f"{game}: {' v '.join(names)}", names),
        "game": game,
        "facts": [page_text(fact, names) for fact in _facts(match)],
        "warnings": [page_text(text) for text in (*warnings, *_history(match))],
        # The id goes into commands for the reader to copy, and a log can be anyone's.
        "name": match.id if match.id.isalnum() else "MATCH",
        "analysis": analysis,
        "badge": as_json(findings.badge(finding)),
        "caveats": findings.caveat_count(finding),
        "audit": as_json(isolate_names(_audit(finding, entries, in_full=None in views), names)),
        "fault": finding.report.fault.entry if finding.report else 0,
        "views": [
            {
                "id": "full" if viewer is None else "spectator" if viewer == SPECTATOR else str(viewer),
                "frames": one.frames[:entries],
                "story": one.story,
            }
            for viewer, one in by_viewer.items()
        ],
        "pool": pool.items,
    }
    return Replay(data, match.id, entries, shortest.damage)


def _view(pool: Pool, sights: Sequence[Sight]) -> _View:
    narrator, damage = Narrator(sights[0]), None
    story: list[Told] = []
    frames: list[int] = []
    try:
        for number, sight in enumerate(sights, 1):
            told = narrator.tell(sight)
            with applying(sight.number):
                frames.append(pool.add(_with_parts_grouped(frame(narrator, told)), like=frames[-1] if frames else None))
            # An altered log may misnumber its entries, and the page goes by their places.
            story.append(Told(Sight(number=number), told.lines, told.rolls))
    except MatchError as error:
        if not frames:
            raise
        damage = error
    names = [name for era in narrator.match.eras for name in era.opening.players]
    return _View(narrator.match, frames, pool.add(passages(story, names)), damage)


def _with_parts_grouped(whole: Json) -> Json:
    """Most entries leave most seats as they were, and a seat's group is then stored only once."""
    return whole | {"parts": [list(group) for _, group in groupby(whole["parts"], itemgetter("seat"))]}


def _facts(match: Match) -> list[str]:
    defaults = {option.name: option.default for option in match.spec.options}
    return [
        f"{'Fork' if _first_fork(match) else 'Match'} {match.id}",
        *filter(None, [findings.when(match.era.opened)]),
        *(f"{label.name}: {label.value}" for label in match.era.opening.labels),
        *(f"{name}: {value}" for name, value in match.setup.options.items() if value != defaults[name]),
    ]


def _first_fork(match: Match) -> Era | None:
    """Where the log stops being a real match, if it does. A rewind of a fork is still no real match."""
    return next((era for era in match.eras if era.opening.parent.match_id and not era.opening.parent.rewind_of), None)


def _history(match: Match) -> Iterator[str]:
    if fork := _first_fork(match):
        yield (
            f"This is a what-if fork, and counts in no results. Only entries 1 to {fork.first_entry - 1}"
            f" were played in match {fork.opening.parent.match_id}."
        )
    if match.era.superseded_by:
        yield f"This match was rewound. The one that counts is {match.era.superseded_by}."


def _audit(finding: Finding, entries: int, *, in_full: bool) -> Element:
    """The audit's part of the page.

    A fault's words, and even the counts of draws and events, can tell of what a viewer did not see.
    """
    report = finding.report
    if report is None:
        why = finding.error if in_full else "The log could not be audited from where this page was made."
        return tag("div", tag("div.verdict.unreadable", tag("h3", "Not audited"), tag("p", why)))
    verdict, bad = findings.verdict(finding), report.fault.entry
    if 0 < bad <= entries:
        verdict.append(tag("p", tag("a", f"Show entry {bad:,}", href=f"#entry={bad}")))
    if not in_full:
        kept_back = "The details are left out, as they could tell of cards that this viewer did not see."
        return tag("div", verdict, tag("p", kept_back), findings.key_check(finding))
    return tag(
        "div",
        verdict,
        findings.fault(report) if report.HasField("fault") else None,
        findings.checks(report, explained=False),
        findings.key_check(finding),
    )
