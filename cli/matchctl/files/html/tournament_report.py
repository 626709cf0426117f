"""The report on a tournament's audit: a page with no script, to read or print."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from match_domain.tournament.audit import Fault, TournamentReport
from match_service.pages.elements import isolate_names, tag
from match_service.pages.findings import mark, sentence
from match_service.pages.text import page_text
from matchctl.files.html.assets import stylesheet
from matchctl.files.html.document import document, markup
from matchctl.files.html.report import LIMITS, remark_box

_MOST_SHOWN = 50
_HEADLINES = {
    "clean": "The tournament passed every check",
    "faulty": "The tournament has a fault",
    "incomplete": "No fault so far, but the audit is not complete",
}
_QUESTIONS = {
    "chain": "Is the tournament's log whole and in order?",
    "signatures": "Did the server sign every entry?",
    "rules": "Was every entry allowed?",
    "pairings": "Was each round paired by the procedure, unless it says otherwise?",
    "seed": "Were the lots fixed before the tournament began?",
    "matches": "Was each game played as planned, and by the rules?",
    "results": "Is each result the one that its match gives?",
    "decks": "Did each player play the registered deck?",
    "receipts": "Does the log agree with what others kept?",
    "files": "Do the published files follow from the log?",
}
_ANSWERS = {"passed": ("clean", "Yes"), "failed": ("faulty", "No"), "incomplete": ("incomplete", "Not settled")}
_INTRODUCTION = (
    "The server that runs a tournament writes down every pairing, result and penalty in a signed log, and each game"
    " has a log of its own. An audit pairs each round again, plays each game again, and works out the standings."
)
_LIMITS = (
    ("That a result from a paper table is true.", "It is reported by a judge or the players, and has no log."),
    ("That the organiser's acts were fair.", "Each is on record and is listed above, but its reason is not checked."),
    ("That each player is who the name says.", "The organiser decides who enters, and hands out the links."),
    *LIMITS,
)


def tournament_report(report: TournamentReport) -> str:
    key = tag("p", "The key that signs it: ", tag("code", report.server_key.hex()))
    body = tag(
        "main",
        tag("header", tag("h1", "Audit report"), tag("p.aside", _INTRODUCTION)),
        tag(
            "section.match", tag("h2", report.name), tag("p.aside", f"Tournament {report.id}"), verdict_section(report)
        ),
        tag(
            "section.topic",
            tag("h2", "What an audit does not prove"),
            limits_list(),
            tag("p", "This report is not signed. Anyone can check again with ", tag("code", "matchctl audit DIR"), "."),
            key,
        ),
    )
    names = (report.name,) if report.name else ()
    title = page_text(f"Audit report: {report.name}", names)
    return document(title, stylesheet("report/report.css"), markup(isolate_names(body, names)))


def limits_list() -> Element:
    """What an audit does not prove."""
    return tag("ul", *(tag("li", tag("strong", claim), f" {why}") for claim, why in _LIMITS))


def verdict_section(report: TournamentReport, most_places: int = _MOST_SHOWN) -> Element:
    """The verdict with its caveats, the faults and the checks."""
    word, faults = report.verdict, report.faults
    box = tag(f"div.verdict.{word}", tag("h3", mark(word, _HEADLINES[word])), tag("p", sentence(report.extent)))
    if report.caveats:
        caveats = (tag("li", f"{one.text} {one.places(most_places)}".rstrip()) for one in report.caveats)
        box.extend([tag("p", tag("strong", "Read it with this in mind:")), tag("ul.caveats", *caveats)])
    return tag(
        "div",
        box,
        *map(_fault, faults[:_MOST_SHOWN]),
        tag("p", f"And {len(faults) - _MOST_SHOWN:,} more faults.") if len(faults) > _MOST_SHOWN else None,
        *map(remark_box, report.remarks[:_MOST_SHOWN]),
        tag("h3", "The checks"),
        tag("ul.checks", *_checks(report)),
    )


def _fault(fault: Fault) -> Element:
    pairs = [(label, text) for label, text in (("Should be", fault.expected), ("The log has", fault.found)) if text]
    quotes = [element for label, text in pairs for element in (tag("dt", label), tag("dd", tag("code", text)))]
    heading = f"What is wrong at entry {fault.entry:,}" if fault.entry else "What is wrong"
    return tag("div.fault", tag("h3", heading), tag("p", fault.problem), tag("dl", *quotes) if quotes else None)


def _checks(report: TournamentReport) -> Iterator[Element]:
    for check in sorted(report.checks, key=lambda one: one.status != "failed"):
        detail = f"it {check.detail}" if check.detail.startswith(("is ", "fails")) else check.detail
        told = tag("div", tag("strong", _QUESTIONS[check.name]), tag("p", sentence(detail)))
        yield tag("li", mark(*_ANSWERS[check.status]), told)
