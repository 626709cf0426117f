"""The audit report: a page with no script, for a player to read or print."""

from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from match_api.v1.audit_pb2 import AuditReport, SeatHolder
from match_domain.games import GAMES, find_game
from match_domain.log.findings import Finding, Remark
from match_domain.review.outcomes import remarks, tell_outcome, tell_result
from match_domain.scenes.parts import counted
from match_service.pages import findings
from match_service.pages.elements import isolate_names, tag
from match_service.pages.findings import MEANINGS, mark
from match_service.pages.text import page_text
from matchctl.files.html.assets import stylesheet
from matchctl.files.html.document import document, markup

# What needs attention comes first.
_TALLIES = {
    "faulty": ("Fault", "with a fault"),
    "unreadable": ("Not checked", "could not be checked"),
    "incomplete": ("Incomplete", "with no fault so far"),
    "clean": ("Clean", "passed every check"),
}
_INTRODUCTION = (
    "The server that runs a match writes down all that happens in a log: a numbered list of entries, one for each"
    " move, timeout or ruling. An audit plays the match again from that log, and checks every entry."
)
LIMITS = (
    ("That secrets were kept.", "Whoever runs the server could read hidden cards, or tell someone, with no trace."),
    ("That the server's clock was true.", "The times are checked against each other, not against the real time."),
    ("That every move reached the log.", "A server that ignored a move, and sent no refusal, leaves nothing to check."),
    (
        "That the server and the last player to join did not work together.",
        "Neither can choose the dice alone, but together they could.",
    ),
)


def audit_report(audited: Sequence[tuple[str, Finding]], on_the_whole: Sequence[Remark] = ()) -> str:
    """The report's page. `audited` pairs each finding with the name that its log was asked for by."""
    if len(audited) == 1:
        name, finding = audited[0]
        title = f"Audit report: {_title(name, finding)}"
        sections = [_match(name, finding, alone=True)]
    else:
        title = f"Audit report: {counted(len(audited), 'log')}"
        ranked = sorted(audited, key=lambda pair: list(_TALLIES).index(pair[1].verdict))
        matches = (_match(*pair, alone=False, id=f"log-{place}") for place, pair in enumerate(ranked, 1))
        sections = [_summary(ranked), *matches, _methods()]
    body = tag(
        "main",
        tag("header", tag("h1", "Audit report"), tag("p.aside", _INTRODUCTION)),
        *map(remark_box, on_the_whole),
        *sections,
        _limits(),
    )
    names = tuple({name for _, finding in audited if finding.report for name in finding.report.players})
    return document(page_text(title, names), stylesheet("report/report.css"), markup(isolate_names(body, names)))


def remark_box(remark: Remark) -> Element:
    first, *rest = remark.text.split("\n")
    tone = "unreadable" if remark.verdict == "clean" else remark.verdict
    return tag(
        f"div.verdict.remark.{tone}",
        tag("p", tag("strong", first) if rest else first),
        *(tag("p", line) for line in rest),
    )


def _title(name: str, finding: Finding) -> str:
    report = finding.report
    if report is None or not report.players:
        return name
    game = find_game(report.game).title if report.game in GAMES else "Unknown game"
    return f"{' v '.join(report.players)}, {game}"


def _summary(ranked: Sequence[tuple[str, Finding]]) -> Element:
    tally = Counter(finding.verdict for _, finding in ranked)
    tiles = (
        tag(f"li.verdict.{word}", tag("b", f"{tally[word]:,}"), mark(word, told))
        for word, (_, told) in _TALLIES.items()
        if tally[word]
    )
    rows = (
        tag(
            "tr",
            tag("td", mark(finding.verdict, _TALLIES[finding.verdict][0])),
            tag("td", tag("a", _title(name, finding), href=f"#log-{place}"), tag("p.aside", _source(finding))),
            tag("td", _in_brief(finding), findings.caveats(finding.report) if finding.report else None),
        )
        for place, (name, finding) in enumerate(ranked, 1)
    )
    head = tag("thead", tag("tr", *(tag("th", text) for text in ("Verdict", "Match", "In brief"))))
    return tag(
        "section.summary",
        tag("h2", f"Summary of {counted(len(ranked), 'log')}"),
        tag("ul.tally", *tiles),
        tag("table", head, tag("tbody", *rows)),
    )


def _source(finding: Finding) -> str:
    match_id = finding.report.match_id if finding.report else ""
    return " · ".join(filter(None, [match_id and f"Match {match_id}", finding.file]))


def _in_brief(finding: Finding) -> str:
    report = finding.report
    if report is None:
        return finding.error
    if report.HasField("fault"):
        return f"The first bad entry is number {report.fault.entry:,}."
    rulings = sum(sight.cause.HasField("ruling") for sight in report.interventions)
    return " ".join([_result(report), *findings.rewinds(report), *[f"{counted(rulings, 'ruling')}."] * bool(rulings)])


def _result(report: AuditReport) -> str:
    told = tell_outcome(report)
    if not told:
        return "The entries that hold give no result." if report.HasField("fault") else "The log has no result."
    if report.HasField("overruled_result"):
        told += f" Before the ruling: {tell_result(report.game, report.players, report.overruled_result)}"
    return (
        f"As the log has a fault, do not rely on the result that it gives: {told}" if report.HasField("fault") else told
    )


def _match(name: str, finding: Finding, *, alone: bool, **attributes: str) -> Element:
    heading = tag("h2", _title(name, finding)), tag("p.aside", _source(finding)), findings.verdict(finding)
    return tag("section.match", tag("div.lead", *heading), *_details(finding, alone), **attributes)


def _details(finding: Finding, explained: bool) -> Iterator[Element]:
    report = finding.report
    if report is None:
        yield tag("p", "This says nothing for or against the match. Ask the organiser for a fresh copy of the log.")
        return
    faulty = report.HasField("fault")
    if faulty:
        yield findings.fault(report, finding.bad_entry)
        yield tag("p", "Keep the log and any receipts, and show this report to the organiser.")
    yield _topic("The result", tag("p", _result(report)))
    yield tag("h3", "The checks")
    yield findings.checks(report, explained=explained)
    if all(check.name != "receipts" for check in report.checks):
        yield tag("p.aside", "No player's receipts were compared. Only they can expose a log that the server rewrote.")
    yield _topic("Rulings, rewinds, and organisers' looks at hidden cards", _interventions(report))
    yield _topic("Who signed their own moves", _signers(report))
    yield _topic("Whose log this is", findings.key_check(finding))


def _topic(heading: str, content: Element) -> Element:
    return tag("div.topic", tag("h3", heading), content)


def _interventions(report: AuditReport) -> Element:
    if not (told := remarks(report)):
        return tag("p", "There are none in the entries that hold." if report.HasField("fault") else "There were none.")
    times = {sight.number: f" ({findings.when(sight.time)})" for sight in report.interventions}
    items = (tag("li", tag("strong", f"Entry {entry:,}"), f"{times.get(entry, '')}: {text}") for entry, text in told)
    return tag("ul", *items)


def _signers(report: AuditReport) -> Element:
    if not report.holders:
        told = [check.detail for check in report.checks if check.name == "authorship" and not report.HasField("fault")]
        return tag("p", findings.sentence(told[0]) if told else "Nobody joins in the entries that hold.")
    items = []
    for seat, player in enumerate(report.players, 1):
        name = tag("strong", player)
        first = next((one for one in report.holders if one.seat == seat and not one.reseated_at), None)
        later = [one for one in report.holders if one.seat == seat and one.reseated_at]
        until = " before the seat got a new ticket" * bool(later)
        items.append(tag("li", name, f" {_signing(first, until)}" if first else f" did not join{until}."))
        for holder in later:
            who = f"Whoever took the seat with the new ticket of entry {holder.reseated_at:,}"
            items.append(tag("li", f"{who} {_signing(holder)} The log does not show that this was {player}."))
    extent = tag("p", "As far as the audit followed the log:") if report.HasField("fault") else None
    return tag("div", extent, tag("ul", *items))


def _signing(holder: SeatHolder, until: str = "") -> str:
    """A sentence without its subject."""
    if not holder.moves:
        return f"made no move{until}."
    if holder.unsigned_moves:
        unsigned = f"{holder.unsigned_moves:,} of {counted(holder.moves, 'move')}"
        return f"did not sign every move{until}, so there is only the server's word for {unsigned}."
    return f"signed every move{until} ({holder.moves:,} in all), with the key that joined."


def _methods() -> Element:
    items = (tag("li", tag("strong", meaning.question), f" {meaning.method}") for meaning in MEANINGS.values())
    return tag("section.topic", tag("h2", "How the checks work"), tag("ul", *items))


def _limits() -> Element:
    return tag(
        "section.topic",
        tag("h2", "What an audit does not prove"),
        tag("ul", *(tag("li", tag("strong", claim), f" {why}") for claim, why in LIMITS)),
        tag(
            "p",
            "This report is not signed: the proof is the log itself. Anyone who has the log can check it again with ",
            tag("code", "matchctl audit FILE"),
            ".",
        ),
    )
