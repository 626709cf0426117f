"""Checks what one viewer is sent of a match, and keeps the match as that viewer knows it."""

from match_api.v1.log_pb2 import Sight, Update
from match_domain.log.chain import BrokenChainError, Chain
from match_domain.log.keys import fingerprint
from match_domain.log.replay import applying
from match_domain.match.match import Match


class VerifiedView:
    """Takes updates in order, checks each against the chain, and folds it."""

    def __init__(self, match_id: str, viewer: int, key_fingerprint: str = "") -> None:
        self.updates: list[Update] = []
        self.sights: list[Sight] = []
        self._match_id = match_id
        self._viewer = viewer
        self._fingerprint = key_fingerprint
        self._chain = Chain()
        self._match: Match | None = None

    @property
    def match(self) -> Match:
        assert self._match is not None
        return self._match

    @property
    def hashes(self) -> list[bytes]:
        return self._chain.hashes

    @property
    def over(self) -> bool:
        # A fork's log may hold its parent's end.
        return self._chain.match_id.startswith(self._match_id) and self._match is not None and self._match.over

    def take(self, update: Update) -> None:
        self._chain.accept_update(update, self._viewer)
        self.updates.append(update)
        self.sights.append(update.sight)
        self._match = self._match or Match(update.sight.cause.opening)
        with applying(update.sight.number):
            self._match.apply(update.sight)

    def check_identity(self) -> None:
        """Once up to date: is this the match that was asked for, under the key that the ticket names?"""
        chain = self._chain
        if self._match is None or not chain.match_id.startswith(self._match_id):
            raise BrokenChainError(chain.number, "chain", f"The server sent another match than {self._match_id}.")
        if self._fingerprint and fingerprint(chain.server_key) != self._fingerprint:
            problem = "The match is signed by another key than the one that the ticket names."
            raise BrokenChainError(self._match.era.first_entry, "signatures", problem)
