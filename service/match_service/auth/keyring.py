"""Signing keys, in files that only their owner can read."""

import logging
import os
import secrets
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from match_domain.engine.errors import MatchError, Reason
from match_domain.log.keys import SigningKey, fingerprint
from match_service.disk import make_folder, sync_file, sync_folder

if sys.platform != "win32":
    import fcntl

logger = logging.getLogger(__name__)


class Keyring:
    """A folder of signing keys.

    The current key signs what is new. A retired one goes on signing the matches and tournaments that it opened.
    """

    def __init__(self, folder: Path, name: str = "server") -> None:
        self.folder = folder
        self._file = folder / f"{name}.key"
        self._known: dict[bytes, SigningKey] = {}
        self._last: SigningKey | None = None
        self._missed = False

    @property
    def current(self) -> SigningKey:
        """The key for new matches.

        Made on first use, and never after one was seen. Read anew each time, to take up a rotation.
        """
        if self._last is None and not self._file.exists():
            self._create()
        try:
            self._last, self._missed = self._read(self._file), False
        except FileNotFoundError:
            if self._last is None:
                raise
            if not self._missed:
                logger.error("%s has gone. Put it back: after a restart, its matches cannot go on.", self._file)
            self._missed = True
            raise MatchError(
                Reason.REASON_NOT_ALLOWED,
                f"The key {fingerprint(self._last.public)} has gone from the server's keys folder, so it opens no"
                " match. Its operator must put the folder back.",
            ) from None
        return self._last

    def keys_in_use(self) -> list[bytes]:
        """The public keys, the current one first. Those whose files have gone still sign their matches."""
        try:
            current = self.current
        except MatchError:
            if not (self._missed and self._last):
                raise
            return list(dict.fromkeys([self._last.public, *self._known]))
        return list(dict.fromkeys([current.public, *self.public_keys()]))

    def public_keys(self) -> list[bytes]:
        """The public keys in the folder, the current one first. Nothing is created."""
        files = [self._file, *sorted(self.folder.glob(f"{self._file.stem}-*.key"))]
        return list(dict.fromkeys(self._read(file).public for file in files if file.exists()))

    def signer(self, public_key: bytes, signed: str = "match") -> SigningKey:
        if public_key not in self._known and public_key not in self.public_keys():
            raise MatchError(
                Reason.REASON_NOT_ALLOWED,
                f"This {signed} is signed by the key {fingerprint(public_key)}, which is not here."
                " Every server of a store needs the same keys folder in its MATCHCTL_HOME.",
            )
        return self._known[public_key]

    def rotate(self) -> SigningKey:
        retired = self.current
        # In this order, so that a crash never leaves the old key without a file.
        for file, secret in (
            (self._file.with_stem(f"{self._file.stem}-{fingerprint(retired.public)}"), retired.secret),
            (self._file, secrets.token_bytes(32)),
        ):
            with self._draft(secret) as draft:
                draft.replace(file)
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

    def _create(self) -> None:
        """Put a new key in place.

        It never replaces a file, so two processes that start together end up with the same key.
        """
        with self._draft(secrets.token_bytes(32)) as draft, suppress(FileExistsError):
            try:
                self._file.hardlink_to(draft)
            except OSError:
                # FAT and exFAT have no hard links.
                _rename_unless_taken(draft, self._file)

    @contextmanager
    def _draft(self, secret: bytes) -> Iterator[Path]:
        """A whole key under another name. The name that the block gives it is on disk afterwards."""
        make_folder(self.folder, 0o700)
        descriptor, name = tempfile.mkstemp(dir=self.folder)
        try:
            with os.fdopen(descriptor, "w", encoding="ascii") as draft:
                draft.write(secret.hex() + "\n")
                draft.flush()
                sync_file(descriptor)
            yield Path(name)
        finally:
            Path(name).unlink(missing_ok=True)
        sync_folder(self.folder)


def _rename_unless_taken(draft: Path, file: Path) -> None:
    if sys.platform == "win32":
        # There a rename never replaces.
        draft.rename(file)
        return
    folder = os.open(file.parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        if not file.exists():
            draft.rename(file)
    finally:
        os.close(folder)
