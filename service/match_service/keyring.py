"""A signing key, in a file that only its owner can read."""

import os
import secrets
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from match_domain.log.keys import SigningKey
from match_domain.match.errors import MatchError, Reason


class Keyring:
    def __init__(self, folder: Path, name: str = "server") -> None:
        self._file = folder / f"{name}.key"

    @cached_property
    def current(self) -> SigningKey:
        """The key for new matches, made on first use."""
        if not self._file.exists():
            self._create()
        try:
            return SigningKey(bytes.fromhex(self._file.read_text(encoding="ascii")))
        except ValueError:
            raise MatchError(
                Reason.REASON_DAMAGED,
                f"{self._file} is not a key of 64 hexadecimal digits. Restore it from a backup.",
            ) from None

    def public_keys(self) -> list[bytes]:
        return [self.current.public] if "current" in vars(self) or self._file.exists() else []

    def signer(self, public_key: bytes) -> SigningKey:
        if public_key not in self.public_keys():
            raise MatchError(
                Reason.REASON_NOT_ALLOWED,
                "This match is signed by a key that is not here. Use the MATCHCTL_HOME that it was created with.",
            )
        return self.current

    def _create(self) -> None:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=self._file.parent) as draft:
            draft.write(secrets.token_hex(32) + "\n")
            draft.flush()
            os.fsync(draft.fileno())
            # A link never replaces, so two processes that start together end up with the same key.
            with suppress(FileExistsError):
                self._file.hardlink_to(draft.name)
