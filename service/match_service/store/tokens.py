"""The repository of organisers' tokens: every issue and revocation, in order."""

from collections.abc import Sequence

from match_api.v1.store_pb2 import TokensChanged
from match_service.store.database import Database
from match_service.store.records import TOKENS_STREAM, Record


class TokenRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    def changes(self, known: Sequence[TokensChanged] = ()) -> list[TokensChanged]:
        """Every issue and revocation.

        Those that are `known` from an earlier call are not read again, if the store still has them.
        """
        # A token is random, so a store that has the last issue in its place has all that came before it.
        kept = next((index for index in reversed(range(len(known))) if known[index].issued), 0)
        rest = self._database.read(TOKENS_STREAM, kept)
        if kept and rest[:1] != [known[kept]]:
            return self._database.read(TOKENS_STREAM)
        return [*known[:kept], *rest]

    def save(self, earlier: Sequence[TokensChanged], change: TokensChanged) -> None:
        self._database.append([Record(TOKENS_STREAM, len(earlier) + 1, change, earlier[-1] if earlier else None)])
