"""Who held each seat, as far as a log can tell them apart, and what each one signed."""

from match_api.v1.audit_pb2 import SeatHolder
from match_api.v1.log_pb2 import Entry
from match_domain.match.removal import removed_by


class Holders:
    def __init__(self) -> None:
        self.all: list[SeatHolder] = []
        self._present: dict[int, SeatHolder] = {}
        self._keys: dict[int, bytes] = {}
        # The entry at which a seat got a new ticket that nobody has used yet.
        self._reseated: dict[int, int] = {}
        self._removing = 0

    def note(self, entry: Entry) -> None:
        """Take in a sound entry."""
        cause = entry.cause
        seat = cause.seat
        if seat and seat == self._removing and not (cause.HasField("action") or cause.signature):
            # The server's own steps to carry out a removal, which has a caveat of its own.
            return
        self._removing = removed_by(cause.ruling) if cause.HasField("ruling") else 0
        if not seat:
            for ruling in (cause.ruling, *(act.ruling for act in cause.opening.parent.set_aside)):
                if ruling.HasField("reseat"):
                    self._reseated[ruling.reseat.seat] = entry.number
        elif not cause.HasField("timeout"):
            joins, reseated_at = cause.HasField("join"), self._reseated.pop(seat, 0)
            key = cause.join.public_key if joins else b""
            came_back = key and key == self._keys.get(seat)
            if seat not in self._present or (reseated_at and not came_back):
                self._present[seat] = SeatHolder(seat=seat, reseated_at=reseated_at, signed=True)
                self.all.append(self._present[seat])
            holder = self._present[seat]
            if not cause.signature:
                holder.signed = False
                holder.unsigned_moves += not joins
            if joins:
                self._keys[seat] = key
            else:
                holder.moves += 1
