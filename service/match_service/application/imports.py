"""Holds a log that is offered for import against the logs that the store has."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from threading import Lock

from match_api.v1.log_pb2 import Entry
from match_api.v1.service_pb2 import MatchSummary
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.accounts import Accounts, Source
from match_domain.log.history import History, history_of
from match_service.store import Change, Store
from match_service.store.matches import NEWEST

_PAGE = 1000
_OFFERED = Source("the offered log")


class Imports:
    """Holds an offered log against the store. Its methods block."""

    def __init__(self, store: Store) -> None:
        self._matches = store.matches
        self._lock = Lock()
        # The stored logs that speak of a match besides their own, as of the newest match that has been listed.
        self._naming: dict[str, set[str]] = defaultdict(set)
        self._newest = (0, "")

    def change_for(self, summary: MatchSummary, entries: Sequence[Entry]) -> Change:
        """What is not yet stored of a clean log. Saving it fails if a log of the same matches is imported meanwhile."""
        history = history_of(entries)
        assert history is not None
        imports = {match_id: self._matches.imports(match_id) for match_id in history.keys}
        stored = self._matches.entries(summary.id)
        for kept, offered in zip(stored, entries, strict=False):
            if kept != offered:
                raise MatchError(
                    Reason.REASON_DIFFERENT_LOG,
                    f"The store has a different log for match {summary.id}: they part at entry {offered.number}."
                    " The stored one is unchanged. Use another store to keep both.",
                )
        if added := entries[len(stored) :]:
            self._check(history)
        return Change(summary.id, added, summary, follows=stored[-1] if stored else None, imports=imports)

    def _check(self, offered: History) -> None:
        for stored in self._related(offered):
            match_id = stored.own.match_id
            for shared in offered.keys.keys() & stored.keys.keys():
                accounts = Accounts(shared)
                accounts.add(_OFFERED, offered)
                accounts.add(Source(f"the stored log of {match_id}"), stored)
                for objection in accounts.objections(offered, stored.keys.values()):
                    raise MatchError(
                        Reason.REASON_DIFFERENT_LOG,
                        f"This log and one in the store cannot both be true. {objection.problem}"
                        " Audit the two with the players' receipts, or use another store to keep both.",
                    )
            if match_id in offered.replaces and not stored.superseded_by:
                raise MatchError(
                    Reason.REASON_DIFFERENT_LOG,
                    f"This log replaces match {match_id}, which is still being played in this store."
                    " Import that match's log first.",
                )

    def _related(self, history: History) -> Iterator[History]:
        with self._lock:
            self._list_new_matches()
            ids = {other for match_id in history.keys for other in (match_id, *self._naming.get(match_id, ()))}
        for match_id in sorted(ids - {history.own.match_id}):
            if stored := history_of(self._matches.entries(match_id)):
                yield stored

    def _list_new_matches(self) -> None:
        new = []
        for position, summary in self._listed():
            if (position, summary.id) == self._newest:
                break
            new.append((position, summary.id, {summary.parent_id, summary.rewind_of, summary.superseded_by} - {""}))
        listed = {match_id for _, match_id, _ in new}
        for _, match_id, named in new:
            # A summary names only the next of kin. Where their logs are stored, those name the rest.
            if any(other not in listed and self._matches.summary(other) is None for other in named):
                history = history_of(self._matches.entries(match_id))
                named.update(history.keys if history else ())
            for other in named:
                self._naming[other].add(match_id)
        self._newest = new[0][:2] if new else self._newest

    def _listed(self) -> Iterator[tuple[int, MatchSummary]]:
        """The stored matches' summaries, newest first. Few are new to most imports, so the first page is short."""
        before, size = NEWEST, 4
        while page := self._matches.page("", (), before, size):
            yield from page
            before, size = page[-1][0], _PAGE
