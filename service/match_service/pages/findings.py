"""An audit's findings in words that need no technical knowledge, for the report and the page."""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from google.protobuf.timestamp_pb2 import Timestamp

from match_api.v1.audit_pb2 import AuditReport, Check, CheckStatus
from match_domain.log.audit import NO_MOVE
from match_domain.log.caveats import UNKNOWN_KEY, has_caveat
from match_domain.log.findings import Finding, verdict_word
from match_domain.review.outcomes import tell_outcome
from match_domain.scenes.parts import counted
from match_service.pages.elements import tag


class Meaning(NamedTuple):
    question: str
    method: str
    failure: str


MEANINGS = {
    "chain": Meaning(
        "Is the log whole and in order?",
        "Each entry carries a fingerprint of the one before, so changing, adding or removing one shows.",
        "The log is not as it was written: something was changed, added or taken out here.",
    ),
    "signatures": Meaning(
        "Did the server sign every entry?",
        "The server seals each entry with a digital signature that only the holder of its key can make.",
        "This entry does not carry the signature of the server that should have made it.",
    ),
    "authorship": Meaning(
        "Do the players' own signatures hold?",
        "A player's program can sign each move. The server cannot then invent a move, or use it somewhere else.",
        "The log has a player do something that this player did not sign.",
    ),
    "dice": Meaning(
        "Were the dice and card draws left to chance?",
        "Before play the server locked in a secret number, its seed, and each player then added a random number of"
        " their own, called entropy. These fix every roll and draw, and the audit works each one out again.",
        "A roll or a card draw is not the one that was fixed before play began.",
    ),
    "actions": Meaning(
        "Was every move allowed?",
        "The audit plays the match again, and holds each move against the rules as the table then stood.",
        "The server accepted something that the rules do not allow.",
    ),
    "events": Meaning(
        "Did each move have the right effect?",
        "The audit works out what each move should lead to and who may see it, and compares that with the log.",
        "What the log says happened, or who was shown it, is not what the rules give.",
    ),
    "clocks": Meaning(
        "Was time kept properly?",
        "Times must run forward. With a clock, no late move may count, and nobody may be timed out early.",
        "A time in the log is impossible, or a deadline was not kept to.",
    ),
    "result": Meaning(
        "Is the result the right one?",
        "The match must have ended, with the result that follows from the play or from an organiser's ruling.",
        "The result in the log is not the one that the rules give.",
    ),
    "receipts": Meaning(
        "Does the log agree with what others kept?",
        "Players keep signed copies of what they were shown, called receipts, and published results carry one too."
        " These expose a log that was rewritten or cut short later, even by the server.",
        "The log does not agree with a signed receipt from the match.",
    ),
    "history": Meaning(
        "Does the log agree with the rest of the event?",
        "A match has one history. A rewind must agree with the log that it replaces, so that only one of them counts.",
        "The log tells a story of this match that cannot be true, or that the server has also told otherwise.",
    ),
}
HEADLINES = {
    "clean": "The log passed every check",
    "faulty": "The log has a fault",
    "incomplete": "No fault so far, but the audit is not complete",
    "unreadable": "The log could not be checked",
}
_STATUSES = {
    CheckStatus.CHECK_STATUS_PASSED: ("clean", "Yes"),
    CheckStatus.CHECK_STATUS_FAILED: ("faulty", "No"),
    CheckStatus.CHECK_STATUS_INCOMPLETE: ("incomplete", "Not settled"),
}
_KEY_SOURCES = {
    "flag": "the key that the person who ran the audit supplied",
    "own": "the server key kept on the computer that ran the audit",
    "receipts": "the key that signed the receipts",
}


def sentence(clause: str) -> str:
    """A clause as a sentence.

    A clause that is already a sentence may begin with a file's name, and is left as it is.
    """
    return clause if clause.endswith(".") else f"{clause[:1].upper()}{clause[1:]}."


def when(time: Timestamp) -> str:
    """A time in words. Empty for a time that no calendar has, which an altered log can hold."""
    try:
        return f"{time.ToDatetime():%Y-%m-%d %H:%M:%S} UTC"
    except (ValueError, OverflowError):
        return ""


def mark(word: str, text: str) -> Element:
    return tag(f"span.mark.{word}", text)


def badge(finding: Finding) -> Element:
    word = finding.verdict
    return mark(word, f"Audit: {word}" if finding.report else "Not audited")


def caveat_count(finding: Finding) -> str:
    """How many caveats there are, to stand beside the badge, which would otherwise say more than was proved."""
    count = len(finding.report.caveats) if finding.report else 0
    return f"with {counted(count, 'caveat')}" if count else ""


def verdict(finding: Finding) -> Element:
    """The verdict in words. Names no card, draw or count but those of entries, so that any viewer may read it."""
    word, report = finding.verdict, finding.report
    told = [finding.error] if report is None else [_extent(report)]
    if report is not None and word != "faulty":
        told += rewinds(report)
    if finding.by_server:
        told.append("The log is still secret, so this is the server's own audit. Repeat it once the log is released.")
    box = tag(f"div.verdict.{word}", tag("h3", mark(word, HEADLINES[word])), *(tag("p", text) for text in told))
    if report is not None and report.caveats:
        box.extend([tag("p", tag("strong", "Read it with this in mind:")), caveats(report)])
    return box


def caveats(report: AuditReport) -> Element:
    return tag("ul.caveats", *(tag("li", caveat.text) for caveat in report.caveats))


def rewinds(report: AuditReport) -> list[str]:
    return [
        f"Match {branch.parent.rewind_of} was rewound to entry {branch.entry - 1:,}, and this log goes on from there."
        for branch in report.branches
        if branch.parent.rewind_of
    ]


def _extent(report: AuditReport) -> str:
    if report.HasField("fault"):
        before = f"The entries up to {report.holds_to:,} hold. " if report.holds_to else ""
        return f"The first bad entry is number {report.fault.entry:,}. {before}Do not rely on the log from there on."
    entries = counted(report.entries, "entry", "entries")
    if verdict_word(report) == "clean":
        if any(check.detail == NO_MOVE for check in report.checks):
            return f"All {entries} hold, but no move was played."
        return f"All {entries} hold: the match went by the rules, and its dice are those fixed before play."
    unsettled = [check for check in report.checks if check.status != CheckStatus.CHECK_STATUS_PASSED]
    why = "" if tell_outcome(report) else " The log stops before the match ends."
    why += "".join(f" {sentence(check.detail)}" for check in unsettled if check.name in ("receipts", "history"))
    return (
        f"Nothing is wrong in the log's {entries}, but {counted(len(unsettled), 'check')} could not be finished.{why}"
    )


def fault(report: AuditReport, bad_entry: Sequence[str] = ()) -> Element:
    found = report.fault
    meaning = MEANINGS.get(found.check)
    quotes = [
        element
        for label, text in (("Should be", found.expected), ("The log has", found.found))
        if text
        for element in (tag("dt", label), tag("dd", tag("code", text)))
    ]
    from_zero = found.check == "dice" and quotes
    return tag(
        "div.fault",
        tag("h3", f"What is wrong at entry {found.entry:,}"),
        tag("p.told", f"The entry says: {' '.join(map(sentence, bad_entry))}") if bad_entry else None,
        tag("p", tag("strong", meaning.failure)) if meaning else None,
        tag("p", f"In detail: {found.problem}"),
        tag("dl", *quotes) if quotes else None,
        tag("p.aside", "The log counts outcomes from 0, so value 0 of 6 is a die's 1.") if from_zero else None,
    )


def checks(report: AuditReport, *, explained: bool) -> Element:
    failed_first = sorted(report.checks, key=lambda check: check.status != CheckStatus.CHECK_STATUS_FAILED)
    return tag("ul.checks", *(_check(report, check, explained) for check in failed_first))


def _answer(report: AuditReport, check: Check) -> Element:
    word, answer = _STATUSES.get(check.status, _STATUSES[CheckStatus.CHECK_STATUS_INCOMPLETE])
    # A tick would suggest a proof where there was nothing to check.
    if check.name == "authorship" and word == "clean" and not report.signed_seats:
        return mark("unsigned", "Not signed")
    return mark(word, answer)


def _check(report: AuditReport, check: Check, explained: bool) -> Element:
    # A newer server may make a check that is not known here.
    meaning = MEANINGS.get(check.name, Meaning(check.name, "", ""))
    detail = f"it {check.detail}" if check.detail.startswith(("is ", "follows ")) else check.detail
    return tag(
        "li",
        _answer(report, check),
        tag(
            "div",
            tag("strong", meaning.question),
            tag("p", sentence(detail)),
            tag("p.aside", meaning.method) if explained else None,
        ),
    )


def key_check(finding: Finding) -> Element:
    assert finding.report is not None
    if finding.key_known_from and not has_caveat(finding.report, UNKNOWN_KEY):
        source = _KEY_SOURCES.get(finding.key_known_from, finding.key_known_from)
        told = f"The key that signs this log was compared with {source}."
    else:
        told = (
            "The key that signs this log was not compared with a known one. Anyone can make up a match and sign it,"
            " so ask the organiser for the server's key, and see that it is the same as this."
        )
    return tag("div", tag("p", told), tag("p", "The log's key: ", tag("code", finding.report.server_key[:64].hex())))
