"""Seats' receipts among a set of logs: which of them speak of a match, and which of a match that is like it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from match_domain.engine.text import folded
from match_domain.log.chain import BrokenChainError, Chain
from match_domain.log.history import History, Pairing, history_of
from match_domain.log.receipts import Receipts


@dataclass(eq=False)
class Kept:
    receipts: Receipts
    history: History
    used: bool = False

    @cached_property
    def unsigned_entry(self) -> int:
        """The first update that is not as its key signed it, or 0."""
        chain = Chain()
        try:
            for update in self.receipts.updates:
                chain.accept_update(update, self.receipts.seat)
        except BrokenChainError as error:
            return error.entry
        return 0

    @property
    def holder(self) -> list[str]:
        """The player's name, if the file is a seat's."""
        seat = self.receipts.seat
        return [folded(name) for name in self.history.players[seat - 1 : seat]]


class SeatReceipts:
    """The seats' receipts, sorted by the logs that they bear on.

    `in_line` has the ids of the matches that a log which is no what-if stands for.
    """

    def __init__(self, receipts: Sequence[Receipts], in_line: Collection[str]) -> None:
        self.all = [Kept(one, history) for one in receipts if (history := history_of(one.updates))]
        self._by_id: dict[str, list[Kept]] = defaultdict(list)
        self._unmatched: dict[Pairing, list[Kept]] = defaultdict(list)
        for kept in self.all:
            history = kept.history
            for match_id in history.keys:
                self._by_id[match_id].append(kept)
            if history.pairing and not history.what_if and history.own.match_id not in in_line:
                self._unmatched[history.pairing].append(kept)

    def of(self, match_id: str) -> Sequence[Kept]:
        return self._by_id.get(match_id, ())

    def sharing(self, history: History) -> list[Kept]:
        """Those that have something of a log's history, under the same key."""
        keys = history.keys.items()
        found = (kept for match_id, key in keys for kept in self.of(match_id) if kept.history.keys[match_id] == key)
        return list(dict.fromkeys(found))

    def lookalikes(self, history: History, may_be_real: Callable[[bytes], bool]) -> Iterator[Kept]:
        """Those of the same players and labels under another id, whose holder has none for this log."""
        if history.what_if or not history.pairing or history.pairing not in self._unmatched:
            return
        sharing = self.sharing(history)
        holders = [kept.holder for kept in sharing if not kept.receipts.published]
        for kept in self._unmatched[history.pairing]:
            if kept in sharing or kept.holder in holders:
                continue
            if may_be_real(kept.history.own.key) and not kept.unsigned_entry:
                yield kept
