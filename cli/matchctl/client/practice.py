"""Starts a person's match against bots, and keeps its tickets in MATCHCTL_HOME so that it can be taken up again."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from match_api.v1.service_pb2 import MatchPlan
from match_domain.analysis.bots import BOTS
from match_domain.engine.errors import bad_request
from match_domain.log.replay import check_entry_number, replay
from match_domain.match.opening import draft_opening
from match_domain.review.viewers import find_seat
from match_service.auth.tickets import Ticket
from matchctl.client.errors import several_ids
from matchctl.client.forking import fork_at
from matchctl.client.source import MatchSource
from matchctl.files.text import read_text, write_text

_LARGEST_FILE = 100_000


@dataclass(frozen=True)
class Practice:
    tickets: Sequence[str]
    seat: int
    bot: str
    # Where the match is. A database's address is not kept, since it may hold a password.
    store: str
    server: str

    @property
    def ticket(self) -> Ticket:
        """The person's own."""
        return Ticket.parse(self.tickets[self.seat - 1])

    @property
    def bots_tickets(self) -> list[Ticket]:
        return [Ticket.parse(ticket) for seat, ticket in enumerate(self.tickets, 1) if seat != self.seat]

    @property
    def match_id(self) -> str:
        return self.ticket.match_id

    @classmethod
    def begin(cls, source: MatchSource, tickets: Sequence[str], seat: int, bot: str = BOTS[0]) -> Self:
        practice = cls(list(tickets), seat, bot, str(source.store_file or ""), source.server)
        write_text(_folder(source) / f"{practice.match_id}.json", json.dumps(asdict(practice)), private=True)
        return practice

    @classmethod
    def of_game(cls, source: MatchSource, plan: MatchPlan, seat_name: str, bot: str) -> Self:
        """Start a new match against bots. A single name in the plan is the person's own, whichever the seat."""
        seats = draft_opening(plan).players
        seat, named = find_seat(seats, seat_name or "1"), list(plan.players)
        given = {seat: named[0]} if len(named) == 1 else dict(enumerate(named, 1))
        plan.players[:] = [
            given.get(number) or ("Human" if number == seat else "Bot" if len(seats) == 2 else f"Bot {number}")
            for number in range(1, len(seats) + 1)
        ]
        return cls.begin(source, source.client.create_match(plan).tickets, seat, bot)

    @classmethod
    def of_fork(cls, source: MatchSource, match: str, at: int, same_dice: bool, seat_name: str, bot: str) -> Self:
        """Play on from an entry against bots. By default the person takes the seat that must decide next."""
        entries = source.entries_without_look(match)
        check_entry_number(at, len(entries))
        then = replay(entries[:at])
        if then.over:
            raise bad_request(f"The match is over by entry {at}, so there is nothing to play. Give an earlier one.")
        seat = find_seat(then.players, seat_name) if seat_name else min(then.decisions, default=1)
        if seat in then.resigned:
            raise bad_request(f"{then.players[seat - 1]} has left the match by entry {at}. Give another seat.")
        return cls.begin(source, fork_at(source, match, at, same_dice).tickets, seat, bot)

    @classmethod
    def kept(cls, source: MatchSource, prefix: str) -> Self | None:
        found = sorted(path for path in _folder(source).glob("*.json") if prefix and path.stem.startswith(prefix))
        if len(found) > 1:
            raise several_ids(prefix, found)
        return cls._read(found[0]) if found else None

    def forget(self, source: MatchSource) -> None:
        (_folder(source) / f"{self.match_id}.json").unlink(missing_ok=True)

    @classmethod
    def _read(cls, path: Path) -> Self:
        try:
            practice = cls(**json.loads(read_text(path, "a match against bots", _LARGEST_FILE)))
            if practice.match_id == path.stem and isinstance(practice.bot + practice.store + practice.server, str):
                return practice
        except (AttributeError, LookupError, TypeError, ValueError):
            pass
        raise bad_request(f"{path} is damaged, so this match cannot be taken up again. Start another.")


def _folder(source: MatchSource) -> Path:
    return source.home.path / "practice"
