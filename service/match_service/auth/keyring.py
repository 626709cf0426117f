"""Signing keys, in files that only their owner can read."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from match_domain.engine.errors import MatchError, Reason
from match_domain.log.keys import SigningKey, fingerprint


class Keyring:
    """The current key signs new matches. A retired one goes on signing the matches that it opened."""

    def __init__(self, folder: Path, name: str = "server") -> None:
        self.folder = folder
        self._file = folder / f"{name}.key"
        self._known: dict[bytes, SigningKey] = {}

    @property
    def current(self) -> SigningKey:
        """Made on first use. Read anew each time, so that a running server takes up a rotation."""
        if not self._file.exists():
            # A link never replaces, so two processes that start together end up with the same key.
            with self._draft() as draft, suppress(FileExistsError):
                self._file.hardlink_to(draft)
        return self._read(self._file)

    def public_keys(self) -> list[bytes]:
        """The current one first. Nothing is created."""
        files = [self._file, *sorted(self.folder.glob(f"{self._file.stem}-*.key"))]
        return list(dict.fromkeys(self._read(file).public for file in files if file.exists()))

    def signer(self, public_key: bytes) -> SigningKey:
        if public_key not in self._known and public_key not in self.public_keys():
            raise MatchError(
                Reason.REASON_NOT_ALLOWED,
                f"This match is signed by the key {fingerprint(public_key)}, which is not here."
                " Every server of a store needs the same keys folder in its MATCHCTL_HOME.",
            )
        return self._known[public_key]

    def rotate(self) -> SigningKey:
        with suppress(FileExistsError):
            retired = self._file.with_stem(f"{self._file.stem}-{fingerprint(self.current.public)}")
            retired.hardlink_to(self._file.resolve())
        with self._draft() as draft:
            draft.replace(self._file)
        return self.current

    def exposed_files(self) -> list[Path]:
        """The key files that anyone on the machine can read."""
        files = self.folder.glob("*.key") if os.name == "posix" else ()
        return [file for file in files if file.stat().st_mode & 0o004]

    def _read(self, file: Path) -> SigningKey:
        try:
            key = SigningKey(bytes.fromhex(file.read_text(encoding="ascii")))
        except ValueError:
            raise MatchError(
                Reason.REASON_DAMAGED, f"{file} is not a key of 64 hexadecimal digits. Restore it from a backup."
            ) from None
        return self._known.setdefault(key.public, key)

    @contextmanager
    def _draft(self) -> Iterator[Path]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(dir=self.folder)
        try:
            with os.fdopen(descriptor, "w", encoding="ascii") as draft:
                draft.write(secrets.token_hex(32) + "\n")
                draft.flush()
                os.fsync(descriptor)
            yield Path(name)
        finally:
            Path(name).unlink(missing_ok=True)
