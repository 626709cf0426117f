"""Finds the seat or viewer that a name stands for, and shows a log as that viewer saw it."""

from collections.abc import Sequence
from dataclasses import dataclass

from match_api.v1.log_pb2 import Entry, Sight
from match_domain.engine.errors import bad_request, quoted
from match_domain.engine.text import tidy
from match_domain.log.chain import BrokenChainError, Chain
from match_domain.log.replay import sights
from match_domain.match.state import SPECTATOR

# A seat, SPECTATOR, or None for the full view.
Viewpoint = int | None


def find_seat(players: Sequence[str], name: str) -> int:
    """A seat by its number, or else by its player's name."""
    wanted = tidy(name).casefold()
    for names in (
        [str(seat) for seat in range(1, len(players) + 1)],
        [player.casefold() for player in players],
    ):
        if wanted in names:
            return names.index(wanted) + 1
    seats = ", ".join(f"{seat} ({player})" for seat, player in enumerate(players, 1))
    raise bad_request(f"This match has no seat {quoted(name)}. Its seats are {seats}.")


def find_viewer(players: Sequence[str], name: str) -> Viewpoint:
    """The viewer that a name stands for. No name stands for the full view."""
    if not name:
        return None
    return SPECTATOR if name.strip().lower() == "spectator" else find_seat(players, name)


@dataclass(frozen=True)
class VisibleLog:
    """As much of a match as the caller may know, and the viewer to show it to."""

    viewer: Viewpoint
    # The whole log or, where that is still secret, what the viewer was sent of it.
    entries: Sequence[Entry] = ()
    sent: Sequence[Sight] = ()

    @property
    def viewpoints(self) -> list[Viewpoint]:
        if not self.entries:
            return [self.viewer]
        return [None, *range(1, len(self.entries[0].cause.opening.players) + 1), SPECTATOR]

    def seen_by(self, viewer: Viewpoint, at: int | None = None) -> list[Sight]:
        return sights(self.entries[:at], viewer) if self.entries else list(self.sent[:at])

    def viewer_or_actor(self, at: int) -> Viewpoint:
        """Whose view to explain an entry from.

        The full view gives way to that of the seat that caused entry `at`, if a seat did.
        """
        return (self.entries[at - 1].cause.seat or None) if self.viewer is None else self.viewer

    def alteration(self) -> str:
        """A warning if the chain is broken."""
        chain = Chain()
        try:
            for entry in self.entries:
                chain.accept_entry(entry, check_signature=entry is self.entries[-1])
        except BrokenChainError as error:
            return f"This log was altered at entry {error.entry}, so do not trust it."
        return ""
