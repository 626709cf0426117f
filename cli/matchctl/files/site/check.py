"""Holds a published site's pages against the tournament's log.

Each page is drawn again. One that differs is faulty if this very edition of matchctl drew it. Of another edition's,
only the facts can be compared, and a caveat says so.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from itertools import zip_longest
from pathlib import Path

from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import quoted
from match_domain.log.findings import FAULTY, INCOMPLETE, Remark, some_of
from match_domain.log.limits import MAX_LOG_BYTES
from match_domain.tournament.audit import TournamentReport
from match_service.pages.results.parts import FACT
from matchctl.files.site.layout import AUDIT, INDEX
from matchctl.files.site.log_pages import Claim, LogPages
from matchctl.files.site.stamps import edition, split_stamp, stamp_of
from matchctl.files.tournament_log import LOG_NAME

_MOST_TOLD = 5
_NUMBERED = re.compile(r"(rounds|players)/\d+\.html")
# Those that the caveat on the pages names as a kind.
_NEVER_READ = re.compile(rf"{AUDIT}|matches/[0-9a-f]{{16}}\.html")
_WITH_DECIMALS = re.compile(r"\d+\.\d+")


class _Page(HTMLParser):
    """A page's texts in order, and its facts by key."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.texts: list[str] = []
        self.facts: dict[str, list[str]] = defaultdict(list)
        self._key = ""
        try:
            self.feed(text)
            self.close()
        except AssertionError:
            # How the parser refuses a broken declaration. The facts after it then count as missing.
            return

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if key := next((value for name, value in attrs if name == FACT), None):
            self._key = key
            self.facts[key].append("")

    def handle_endtag(self, tag: str) -> None:
        self._key = ""

    def handle_data(self, data: str) -> None:
        text = data.replace("\u2068", "").replace("\u2069", "")
        if self._key:
            self.facts[self._key][-1] += text
        if text.strip():
            self.texts.append(text.strip())


def check_site(folder: Path, entries: Sequence[TournamentEntry], report: TournamentReport) -> tuple[int, list[Remark]]:
    """How many files agree with the log in whole, and remarks on the rest. The caveats go into the report."""
    assert report.state is not None
    there = sorted(_pages_in(folder))
    if not there:
        return 0, []
    pages = LogPages(report.state, entries, Claim.read(stamp_of(folder / INDEX)))
    whole, remarks, in_part, missing = 0, [], [], []
    for name, draw in pages.files.items():
        path = folder / name
        if not path.is_file():
            missing.append(name)
            continue
        (found, stamp), right = _read(path), draw()
        if found == right:
            whole += 1
        elif remark := _judge(path, found, stamp, right):
            remarks.append(remark)
        else:
            in_part.append(name)
    others = [name for name in there if name not in pages.files and not _NEVER_READ.fullmatch(name)]
    for name in filter(_NUMBERED.fullmatch, others):
        remarks.append(Remark(str(folder / name), f"{folder / name} is of no round or player in the log.", FAULTY))
    if missing:
        remarks.append(Remark(str(folder), f"The site in {folder} lacks {some_of(missing)}."))
    if unread := [name for name in others if not _NUMBERED.fullmatch(name)]:
        remarks.append(Remark(str(folder), f"Not checked, as they are no part of the site: {some_of(unread)}."))
    report.note("pages_not_checked")
    if in_part:
        report.note("pages_of_another_version")
        again = f"`matchctl export {folder / LOG_NAME} -o NEW` draws the site again from the logs."
        remarks.append(Remark(str(folder), f"Checked only in part: {some_of(in_part)}. {again}"))
    return whole, remarks


def _pages_in(folder: Path) -> Iterator[str]:
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.suffix.lower() in (".html", ".htm") and "/." not in f"/{name}" and path.is_file():
            yield name


def _read(path: Path) -> tuple[str, str]:
    """A copy may have gained other line endings."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return split_stamp(file.read(MAX_LOG_BYTES))


def _judge(path: Path, found: str, stamp: str, right: str) -> Remark | None:
    """On a file that is not as this edition draws it. None if that is all that is known against it."""
    source, page, due = str(path), _Page(found), _Page(right)
    if not stamp and not page.facts:
        return Remark(source, f"{path} was not checked, as it is not a file that matchctl drew.", INCOMPLETE)
    wrong = list(_wrong_facts(page, due))
    # Every edition stamps its pages, so one without a stamp was edited.
    if not wrong and (not stamp or Claim.read(stamp).edition == edition()):
        wrong = [_first_difference(page, due) if path.suffix == ".html" else "It was edited."]
    more = [f"And {len(wrong) - _MOST_TOLD:,} more."] * (len(wrong) > _MOST_TOLD)
    lines = [f"{path} is not what the tournament's log gives.", *wrong[:_MOST_TOLD], *more]
    return Remark(source, "\n".join(lines), FAULTY) if wrong else None


def _wrong_facts(page: _Page, due: _Page) -> Iterator[str]:
    for key, (right, *_) in due.facts.items():
        if key not in page.facts:
            yield f"It lacks {key}, which is {quoted(right)}."
        for found in page.facts.get(key, ()):
            if _plain(found) != _plain(right):
                yield f"It has {quoted(found)} for {key}, and the log gives {quoted(right)}."
    for key in page.facts:
        if key not in due.facts:
            yield f"It has {quoted(key)}, which is not in the log."


def _plain(text: str) -> str:
    text = " ".join(text.split())
    return text.rstrip("0").rstrip(".") if _WITH_DECIMALS.fullmatch(text) else text


def _first_difference(page: _Page, due: _Page) -> str:
    for found, right in zip_longest(page.texts, due.texts, fillvalue=""):
        if found != right:
            return f"It says {quoted(found)} where the log gives {quoted(right)}."
    return "Its markup was edited, which can change what a browser shows."
