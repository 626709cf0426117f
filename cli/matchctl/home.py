"""MATCHCTL_HOME: the keys, the default store, and what a player keeps."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from match_domain.log.keys import SigningKey
from match_service.auth.keyring import Keyring


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def find(cls) -> Self:
        if chosen := os.environ.get("MATCHCTL_HOME"):
            return cls(Path(chosen).expanduser())
        from platformdirs import user_data_path

        return cls(user_data_path("matchctl", appauthor=False))

    @property
    def store(self) -> Path:
        return self.path / "matches.sqlite"

    @cached_property
    def keyring(self) -> Keyring:
        """One for the whole command, since it remembers that it had a key."""
        return Keyring(self.path / "keys")

    @property
    def player_key(self) -> SigningKey:
        """Each seat's key is derived from this, so that a client that starts again can go on signing."""
        return Keyring(self.path / "keys", "player").current

    @property
    def receipts(self) -> Path:
        return self.path / "receipts"

    def log(self, match_id: str) -> Path:
        return self.path / "logs" / f"{match_id}.jsonl"

    def logs_starting(self, prefix: str) -> list[Path]:
        return sorted(path for path in self.path.glob("logs/*.jsonl") if path.stem.startswith(prefix.lower()))
