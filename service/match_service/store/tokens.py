"""The repository of organisers' tokens: every issue and revocation, in order."""

from match_api.v1.store_pb2 import TokensChanged
from match_service.store.database import Database
from match_service.store.records import TOKENS_STREAM, Record


class TokenRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    def changes(self, after: int = 0) -> list[TokensChanged]:
        return self._database.read(TOKENS_STREAM, after)

    def save(self, version: int, change: TokensChanged) -> None:
        self._database.append([Record(TOKENS_STREAM, version, change)])
