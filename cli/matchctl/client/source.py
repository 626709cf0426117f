"""Finds matches where they are: on a server, in the local store, or in files."""

import os
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from match_api.v1.log_pb2 import Entry
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.match.rulings import LOCAL_ORGANISER
from match_service.application.application import Application
from match_service.auth.limits import DEFAULT_LIMITS, Limits
from match_service.store import Store, is_url, no_such_match
from matchctl.client.errors import several_ids
from matchctl.client.local import Local
from matchctl.client.service_client import ServiceClient
from matchctl.home import Home

_ID_OR_PREFIX = re.compile(r"[0-9a-fA-F]{1,16}")


class MatchSource:
    """Where a command's matches are.

    Nothing is opened or created before it is needed, so work on a file leaves no trace.

    `may_look` is asked before a log that is still secret is read, and `on_look` gets the entry that records it.
    """

    def __init__(
        self, store: str, server: str, *, may_create: bool, may_look: Callable[[], bool], on_look: Callable[[int], None]
    ) -> None:
        self.home = Home.find()
        self.server = server
        # The name that rulings and looks on a local store are recorded under.
        self.organiser = os.environ.get("MATCHCTL_ORGANISER", "").strip() or LOCAL_ORGANISER
        self._store = store
        self._may_create = may_create
        self._may_look = may_look
        self._on_look = on_look

    def close(self) -> None:
        if "client" in vars(self):
            self.client.close()
        elif "local" in vars(self):
            self.local.close()

    @property
    def store_file(self) -> Path | None:
        """The SQLite file that was named as the store, unless a server stands in for it."""
        is_file = self._store and not self.server and not is_url(self._store)
        return Path(self._store).expanduser().resolve() if is_file else None

    @property
    def _has_store(self) -> bool:
        return is_url(self._store) or Path(self._store or self.home.store).expanduser().exists()

    @property
    def has_service(self) -> bool:
        """Whether there is a server or a store to ask, without making one."""
        return bool(self.server) or self._has_store

    def open_store(self) -> Store:
        if self._store and not self._may_create and not self._has_store:
            raise bad_request(f"There is no store at {self._store}. Check --store and MATCHCTL_STORE.")
        return Store(self._store if is_url(self._store) else Path(self._store or self.home.store).expanduser())

    def application(self, limits: Limits = DEFAULT_LIMITS) -> Application:
        return Application(self.open_store(), self.home.keyring, limits)

    @cached_property
    def client(self) -> ServiceClient:
        if self.server:
            return ServiceClient(self.server, os.environ.get("MATCHCTL_TOKEN", ""))
        return ServiceClient(self.local)

    @cached_property
    def local(self) -> Local:
        return Local(self.application(), self.organiser)

    def file_named(self, name: str) -> Path | None:
        """The log file that MATCH stands for, or None if it is for the store or server to find."""
        path = Path(name)
        if not _ID_OR_PREFIX.fullmatch(name.strip()):
            if name and (path.exists() or path.suffix or len(path.parts) > 1):
                return path
            raise no_such_match(name)
        if path.is_file():
            return path
        kept = [] if self.server else self.home.logs_starting(name.strip())
        if not kept or self._is_stored(name):
            return None
        if len(kept) > 1:
            raise several_ids(name, kept)
        return kept[0]

    def may_be_match(self, name: str) -> bool:
        """False if it is certain that no stored or kept match has this id or prefix."""
        if not _ID_OR_PREFIX.fullmatch(name.strip()):
            return False
        return bool(not self.server and self.home.logs_starting(name.strip())) or self._is_stored(name)

    def _is_stored(self, name: str) -> bool:
        try:
            return self.has_service and bool(self.client.view(name).match.id)
        except MatchError as error:
            return error.code != Reason.REASON_NOT_FOUND

    def entries(self, name: str) -> list[Entry]:
        """A whole log. If it still holds live secrets, reading it is a look, which the log records."""
        if path := self.file_named(name):
            from matchctl.files.log_file import read_log_file

            return read_log_file(path).whole()
        return self.stored_entries(name)

    def stored_entries(self, name: str) -> list[Entry]:
        try:
            return self.client.read_log(name)
        except MatchError as error:
            if error.code != Reason.REASON_NOT_RELEASED:
                raise
        if not self._may_look():
            raise bad_request("Nothing was read. `matchctl replay MATCH --as spectator` leaves no trace.")
        entries = self.client.read_log(name, look=True)
        if entries[-1].cause.HasField("look"):
            self._on_look(len(entries))
        return entries

    def entries_without_look(self, name: str) -> list[Entry]:
        """A whole log, from a file or once it is released."""
        return self.entries(name) if self.file_named(name) else self.client.read_log(name)
