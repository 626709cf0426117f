"""Publishes a tournament: its logs, its sheets and its site, with only a few matches in memory at a time."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from match_api.v1.log_pb2 import Entry
from match_api.v1.service_pb2 import ReadLogResponse
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.evidence import Evidence
from match_domain.log.findings import Finding
from match_domain.log.replay import own_entries
from match_domain.tournament.audit import TournamentAudit, TournamentReport
from match_domain.tournament.state import TournamentState
from match_service.pages.results.parts import match_page
from matchctl.client.tournament_auditing import Progress
from matchctl.client.workers import in_order, usable_cores, workers
from matchctl.files.html.page import replay_assets
from matchctl.files.log_file import log_text, read_log_file
from matchctl.files.site.audit_page import AuditPage
from matchctl.files.site.folder import PublishedFolder, write_draft
from matchctl.files.site.layout import AUDIT, INDEX, Layout
from matchctl.files.site.log_pages import Claim, LogPages
from matchctl.files.site.match_pages import MatchPlace, log_name, plain_page, replay_page
from matchctl.files.site.private_text import private_kinds
from matchctl.files.site.stamps import edition, stamped
from matchctl.files.spool import Spool
from matchctl.files.tournament_log import LOG_NAME, check_tournament_log_target, tournament_log_text
from matchctl.files.tournament_sheets import (
    STANDINGS_NAME,
    TABLES_NAME,
    check_sheet_target,
    sheet_text,
    standings_sheet,
    tables_sheet,
)

# Gives a match's whole log, and must never look at a secret one. It raises the service's error for such a log.
ReadLog = Callable[[str], Sequence[Entry]]
ResultT = TypeVar("ResultT")

# Fewer matches than this are done before other processes could start.
_WORTH_A_POOL = 16
# An id names files, and a log can be anyone's.
_ID = re.compile(r"[0-9a-f]{16}")


@dataclass
class Publication:
    report: TournamentReport
    # The matches whose logs are in the folder, and the others.
    logs: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    # By a log's name in the folder: what it holds that should not be public.
    private: dict[str, list[str]] = field(default_factory=dict)


@contextmanager
def _no_progress(task: str, size: int) -> Iterator[Callable[[], None]]:
    yield lambda: None


def publish(
    entries: Sequence[TournamentEntry],
    read_log: ReadLog,
    folder: Path,
    *,
    replays: bool = True,
    progress: Progress = _no_progress,
) -> Publication:
    """Make a folder, or bring it up to date. It blocks, and shares the matches among other processes."""
    check_tournament_log_target(entries, folder / LOG_NAME)
    with closing(Spool()) as spool:
        # With no key of the publisher's, so that the verdict is the one that a stranger gets.
        audit = TournamentAudit(entries, Evidence(), findings=spool)
        if audit.report.state is None:
            problem = audit.report.faults[0].problem
            raise MatchError(Reason.REASON_FAULTY_LOG, f"The tournament's opening is faulty. {problem}")
        cores = usable_cores() if len(audit.called_for) >= _WORTH_A_POOL else 1
        with PublishedFolder(folder) as target:
            target.check_page(INDEX)
            with workers(cores) as pool:
                publisher = _Publisher(audit, audit.report.state, target, pool, progress)
                publisher.add_logs(read_log)
                publisher.add_match_pages(replays=replays)
            publisher.add_the_rest(entries)
            target.commit()
    return publisher.made


def publish_zip(
    entries: Sequence[TournamentEntry],
    read_log: ReadLog,
    scratch: Path,
    *,
    replays: bool = True,
    progress: Progress = _no_progress,
) -> tuple[Path, Publication]:
    """The same folder as a zip file. Both are made in `scratch`, which the caller removes."""
    folder = scratch / "site"
    made = publish(entries, read_log, folder, replays=replays, progress=progress)
    return Path(shutil.make_archive(str(folder), "zip", folder)), made


def logs_in(folder: Path) -> ReadLog:
    """Those of a published folder."""

    def read(match_id: str) -> list[Entry]:
        if not (path := folder / log_name(match_id)).is_file():
            raise MatchError(Reason.REASON_NOT_FOUND, f"There is no {path}.")
        return read_log_file(path).whole()

    return read


class _Publisher:
    def __init__(
        self,
        audit: TournamentAudit,
        state: TournamentState,
        target: PublishedFolder,
        pool: Executor,
        progress: Progress,
    ) -> None:
        self._audit, self._state, self._target, self._pool, self._progress = audit, state, target, pool, progress
        self._audit_page = AuditPage()
        self._places: dict[str, MatchPlace] = {}
        # Of each log's text.
        self._digests: dict[str, bytes] = {}
        self.made = Publication(audit.report)

    def _results(self, tasks: Iterable[Callable[[], ResultT]]) -> Iterator[ResultT]:
        return in_order(map(self._pool.submit, tasks), 4 * usable_cores())

    def add_logs(self, read_log: ReadLog) -> None:
        wanted: dict[str, MatchPlace] = {}
        for table, game in self._state.games():
            ids = (game.match_id, *(ended.match_id for ended in game.results.values()))
            wanted |= dict.fromkeys(ids, MatchPlace.of(table, game))
        while ids := tuple(one for one in wanted if one not in self._places and _ID.fullmatch(one)):
            self._places |= {one: wanted[one] for one in ids}
            with self._progress("Auditing", len(ids)) as advance:
                tasks = self._log_tasks(ids, read_log, advance)
                for match_id, finding, digest, private in self._results(tasks):
                    self._target.check_log(log_name(match_id))
                    self._audit.add(finding, kept_as=match_id)
                    self._digests[match_id] = digest
                    self.made.logs.append(match_id)
                    if private:
                        self.made.private[log_name(match_id)] = private
                    if finding.history and finding.history.superseded_by:
                        wanted[finding.history.superseded_by] = wanted[match_id]
                    advance()

    def _log_tasks(
        self, ids: Iterable[str], read_log: ReadLog, skip: Callable[[], None]
    ) -> Iterator[Callable[[], tuple[str, Finding, bytes, list[str]]]]:
        for match_id in ids:
            if (log := _released(read_log, match_id)) is None:
                self.made.left_out.append(match_id)
                skip()
                continue
            yield partial(_audit_log, match_id, log, self._target.place_for(log_name(match_id)), self._audit.evidence)

    def add_match_pages(self, *, replays: bool) -> None:
        layout = Layout(self._state)
        for match_id in self.made.left_out:
            self._audit_page.add(match_id, None, self._places[match_id])
            self._add_plain_page(layout, match_id, None)
        with self._progress("Drawing matches", len(self.made.logs)) as advance:
            for _ in self._results(self._replay_tasks(layout, advance, replays=replays)):
                advance()
        for name, text in replay_assets().items() if replays and self.made.logs else ():
            self._target.write_page(f"assets/{name}", text, edition())

    def _replay_tasks(self, layout: Layout, skip: Callable[[], None], *, replays: bool) -> Iterator[Callable[[], None]]:
        for match_id, finding in zip(self.made.logs, self._audit.judged(), strict=True):
            name, place, report = match_page(match_id), self._places[match_id], finding.report
            self._audit_page.add(match_id, finding, place)
            if not replays or place.paper or report is None or not report.holds_to:
                self._add_plain_page(layout, match_id, finding)
                skip()
                continue
            drawn_from = self._digests[match_id] + report.SerializeToString(deterministic=True) + str(place).encode()
            stamp = f"{edition()} {sha256(drawn_from).hexdigest()[:32]}"
            if self._target.keeps(name, stamp):
                skip()
                continue
            log, page = self._target.draft / log_name(match_id), self._target.place_for_page(name)
            yield partial(_draw_replay, log, page, finding, place, stamp, mask=log_name(match_id) in self.made.private)

    def _add_plain_page(self, layout: Layout, match_id: str, finding: Finding | None) -> None:
        text = plain_page(layout, match_id, finding, self._places[match_id])
        self._target.write_page(match_page(match_id), text, edition())

    def add_the_rest(self, entries: Sequence[TournamentEntry]) -> None:
        target, report = self._target, self.made.report
        text = tournament_log_text(entries)
        write_draft(target.place_for(LOG_NAME), text)
        if private := private_kinds(text):
            self.made.private[LOG_NAME] = private
        claim = Claim(edition(), report.verdict, len(self.made.left_out))
        pages = LogPages(self._state, entries, claim)
        for name, sheet in (
            (STANDINGS_NAME, standings_sheet(pages.standings)),
            (TABLES_NAME, tables_sheet(pages.rounds)),
        ):
            check_sheet_target(target.folder / name, sheet)
            write_draft(target.place_for(name), sheet_text(sheet))
        target.write_page(AUDIT, self._audit_page.draw(pages.layout, report), edition())
        with self._progress("Drawing rounds and players", len(pages.files)) as advance:
            for name, draw in pages.files.items():
                target.write_page(name, draw(), str(claim))
                advance()


def _released(read_log: ReadLog, match_id: str) -> ReadLogResponse | None:
    try:
        entries = read_log(match_id)
    except MatchError as error:
        # A match is made a moment after the entry that calls for it.
        if error.code in (Reason.REASON_NOT_RELEASED, Reason.REASON_NOT_FOUND):
            return None
        raise
    # The service also gives out a log that has no secret yet.
    revealed = any(entry.cause.HasField("reveal") for entry in own_entries(entries))
    return ReadLogResponse(entries=entries) if revealed else None


def _audit_log(
    match_id: str, log: ReadLogResponse, path: Path, evidence: Evidence
) -> tuple[str, Finding, bytes, list[str]]:
    entries = list(log.entries)
    text = log_text(entries)
    write_draft(path, text)
    return match_id, evidence.finding_for_stored(match_id, entries), sha256(text.encode()).digest(), private_kinds(text)


def _draw_replay(log: Path, page: Path, finding: Finding, place: MatchPlace, stamp: str, *, mask: bool) -> None:
    text = replay_page(log.stem, read_log_file(log).entries, finding, place, mask=mask)
    write_draft(page, stamped(page.name, text, stamp))
