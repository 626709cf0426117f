"""The audit report: a page with no script, for a player to read or print."""

from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from match_api.v1.audit_pb2 import AuditReport
from match_domain.games import GAMES, find_game
from match_domain.log.verdicts import Finding
from match_domain.review.outcomes import remarks, tell_result
from match_domain.scenes.parts import counted
from matchctl.files.html import findings
from matchctl.files.html.document import asset, document, markup, tag
from matchctl.files.html.findings import MEANINGS, mark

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
_LIMITS = (
    ("That secrets were kept.", "Whoever runs the server could read hidden cards, or tell someone, with no trace."),
    ("That the server's clock was true.", "The times are checked against each other, not against the real time."),
    ("That every move reached the log.", "A server that ignored a move, and sent no refusal, leaves nothing to check."),
    (
        "That the server and the last player to join did not work together.",
        "Neither can choose the dice alone, but together they could.",
    ),
)


def audit_report(audited: Sequence[tuple[str, Finding]], warnings: Sequence[str] = ()) -> str:
    """`audited` pairs each finding with the name that its log was asked for by."""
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
        *(tag("div.verdict.incomplete", tag("p", warning)) for warning in warnings),
        *sections,
        _limits(),
    )
    return document(title, asset("theme.css", "findings.css", "report.css"), markup(body))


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
            tag("td", _in_brief(finding)),
        )
        for place, (name, finding) in enumerate(ranked, 1)
    )
    unknown = sum(finding.report is not None and not finding.key_known_from for _, finding in ranked)
    caution = f"For {counted(unknown, 'log')}, the key was not compared with the real server's. Anyone can sign a log."
    head = tag("thead", tag("tr", *(tag("th", text) for text in ("Verdict", "Match", "In brief"))))
    return tag(
        "section.summary",
        tag("h2", f"Summary of {counted(len(ranked), 'log')}"),
        tag("ul.tally", *tiles),
        tag("p", caution) if unknown else None,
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
    return _result(report) + f" {counted(rulings, 'ruling')}." * bool(rulings)


def _players(report: AuditReport) -> list[str]:
    """The names are the last opening's, and in a faulty log may be too few for the entries before it."""
    seats: list[int] = []
    for result in (report.result, report.overruled_result):
        seats += [*result.winners, *result.drawn, *result.voided]
    unnamed = range(len(report.players) + 1, max(seats, default=0) + 1)
    return [*report.players, *(f"Seat {seat}" for seat in unnamed)]


def _result(report: AuditReport) -> str:
    if not report.HasField("result") or report.game not in GAMES:
        return "The entries that hold give no result." if report.HasField("fault") else "The log has no result."
    told = tell_result(report.game, _players(report), report.result)
    if report.HasField("overruled_result"):
        told += f" Before the ruling: {tell_result(report.game, _players(report), report.overruled_result)}"
    return told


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
        yield findings.fault(report)
        yield tag("p", "Keep the log and any receipts, and show this report to the organiser.")
    yield _topic("The result", tag("p", _result(report)))
    yield tag("h3", "The checks")
    yield findings.checks(report, explained=explained)
    if all(check.name != "receipts" for check in report.checks):
        yield tag("p.aside", "No player's receipts were compared. Only they can expose a log that the server rewrote.")
    yield _topic("Rulings, and organisers' looks at hidden cards", _interventions(report))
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
    extent = " in the entries that hold" if report.HasField("fault") else ""
    signed = f" signed every move{extent}, so the server cannot have made one up."
    unsigned = " did not sign every move, so there is only the server's word for those moves."
    return tag(
        "ul",
        *(
            tag("li", tag("strong", tag("bdi", player)), signed if seat in report.signed_seats else unsigned)
            for seat, player in enumerate(report.players, 1)
        ),
    )


def _methods() -> Element:
    items = (tag("li", tag("strong", meaning.question), f" {meaning.method}") for meaning in MEANINGS.values())
    return tag("section.topic", tag("h2", "How the checks work"), tag("ul", *items))


def _limits() -> Element:
    return tag(
        "section.topic",
        tag("h2", "What an audit does not prove"),
        tag("ul", *(tag("li", tag("strong", claim), f" {why}") for claim, why in _LIMITS)),
        tag(
            "p",
            "This report is not signed: the proof is the log itself. Anyone who has the log can check it again with ",
            tag("code", "matchctl audit FILE"),
            ".",
        ),
    )
