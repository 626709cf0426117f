"""The file that a SQLite store is in: making it, connecting to it, and noticing that it has gone."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from match_domain.engine.errors import MatchError, Reason, bad_request
from match_service.disk import make_folder, sync_folder
from match_service.store.errors import StoreError

_LOCK_SECONDS = 5


class SqliteFile:
    def __init__(self, path: Path) -> None:
        """Makes the file private before it holds a seed, and keeps out of another program's database."""
        self._named = path
        if not path.exists():
            make_folder(path.parent)
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
            sync_folder(path.parent)
        self._path = path = path.resolve()
        # The latest commits are in this one.
        self._log = Path(f"{path}-wal")
        self.writable = os.access(path, os.W_OK) and os.access(
            self._log if self._log.exists() else path.parent, os.W_OK
        )
        self._identities: dict[Path, os.stat_result] = {}
        self._size = 0
        # The position of the last event that this process saved.
        self.saved_up_to = 0
        self._lost = self._written_over = False
        with closing(self._connect()) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        if tables and "match_heartbeat" not in tables:
            raise bad_request(f"{self._named} is another program's database. Name a matchctl store, or a new file.")

    def connect(self) -> sqlite3.Connection:
        self.check_in_place()
        connection = self._connect()
        if self.writable:
            # The last two are for macOS, whose ordinary sync leaves the data in the drive's own cache.
            for setting in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "checkpoint_fullfsync = ON"):
                connection.execute(f"PRAGMA {setting}")
        return connection

    def check_writable(self) -> None:
        if not self.writable:
            raise MatchError(
                Reason.REASON_NOT_ALLOWED,
                f"This would write to the store {self._named}, and it or its folder is read-only."
                " Make both writable, or work on a copy of the folder.",
            )

    def check_not_lost(self) -> None:
        """Raise if the file is known to be gone. Costs nothing unless the file was lost when it was last looked for."""
        if self._lost:
            self.check_in_place()

    def check_in_place(self) -> None:
        """Raise unless the path still leads to the open file.

        SQLite goes on reading and writing a file that has been deleted or replaced.
        """
        self._lost = lost = self._written_over or not self._is_in_place()
        if lost:
            raise StoreError(
                str(self._named),
                f"it, or {self._log.name} beside it, was deleted or replaced while in use."
                " If it was moved, move it back. Otherwise stop the server, and restore a backup into a new folder",
            )

    def _is_in_place(self) -> bool:
        size_before = self._size
        for path in (self._path, self._log) if self.writable else ():
            try:
                found = path.stat()
            except (FileNotFoundError, NotADirectoryError):
                if path in self._identities:
                    return False
                continue
            # On FAT, an empty file has no lasting identity.
            known = self._identities.setdefault(path, found) if found.st_size else self._identities.get(path, found)
            if not os.path.samestat(known, found):
                return False
            if path is self._path:
                # It shrinks by a VACUUM, or when an older copy is written over it.
                if found.st_size < size_before and not (found.st_size and self._is_whole()):
                    self._written_over = True
                    return False
                self._size = found.st_size
        return True

    def _is_whole(self) -> bool:
        try:
            with closing(self._connect()) as connection:
                last = "SELECT COALESCE(MAX(rowid), 0) FROM stored_events"
                return bool(
                    connection.execute(last).fetchone()[0] >= self.saved_up_to
                    and connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
                )
        except sqlite3.DatabaseError:
            return False

    def _connect(self) -> sqlite3.Connection:
        unshared = False
        if self.writable:
            options = "mode=rw"
        elif not self._log.exists():
            # Nobody has it open. A plain reader would need to make two files beside it.
            options = "immutable=1"
        else:
            # A copy may lack the file through which processes share the log's index. It is then built in memory.
            unshared = not Path(f"{self._path}-shm").exists()
            options = "mode=ro" + f"&vfs={'win32' if os.name == 'nt' else 'unix'}-none" * unshared
        connection = sqlite3.connect(
            f"{self._path.as_uri()}?{options}", _LOCK_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        if unshared:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        return connection
