"""Brings a published folder up to date. All is written beside it first, so that a failure loses nothing."""

import filecmp
import shutil
import tempfile
from pathlib import Path
from typing import Self

from match_domain.engine.errors import MatchError, bad_request
from matchctl.files.log_file import is_earlier_log, read_log_file
from matchctl.files.site.stamps import stamp_of, stamped

_DRAFT = ".matchctl-draft-"
_SITE_FOLDERS = ("assets", "rounds", "players", "matches")


class PublishedFolder:
    """`draft` has the files until `commit`. It is hidden, and an audit skips what is hidden."""

    def __init__(self, folder: Path) -> None:
        for path in (folder, *(folder / name for name in ("logs", *_SITE_FOLDERS))):
            if path.exists() and not path.is_dir():
                raise bad_request(f"{path} is a file, and a folder is needed there. Move it, or choose another folder.")
        self.folder, self._is_new = folder, not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        self.draft = Path(tempfile.mkdtemp(prefix=_DRAFT, dir=folder))
        # In the order in which they are moved. True for one that is to stay as it is.
        self._names: dict[str, bool] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.draft, ignore_errors=True)
        if self._is_new and not any(self.folder.iterdir()):
            self.folder.rmdir()

    def place_for(self, name: str) -> Path:
        """Where to write a file. The caller sees to it that what it replaces may be replaced."""
        self._names[name] = False
        (self.draft / name).parent.mkdir(exist_ok=True)
        return self.draft / name

    def place_for_page(self, name: str) -> Path:
        self.check_page(name)
        return self.place_for(name)

    def write_page(self, name: str, text: str, stamp: str) -> None:
        write_draft(self.place_for_page(name), stamped(name, text, stamp))

    def keeps(self, name: str, stamp: str) -> bool:
        """Keep the page that is there, if it has this stamp."""
        if stamp_of(self.folder / name) != stamp:
            return False
        self._names[name] = True
        return True

    def check_page(self, name: str) -> None:
        path = self.folder / name
        if path.exists() and not stamp_of(path):
            raise bad_request(
                f"{path} exists, and is no part of a site that matchctl wrote. Move it, or choose another folder."
            )

    def check_log(self, name: str) -> None:
        """A drafted match log replaces only an earlier copy of itself. Anything else could be evidence."""
        path, draft = self.folder / name, self.draft / name
        if path.exists() and not _same(path, draft) and not _goes_on_from(path, draft):
            raise bad_request(f"{path} exists and is not a copy of this log. Move it, or choose another folder.")

    def commit(self) -> None:
        for name, stays in self._names.items():
            path = self.folder / name
            if not stays and not _same(path, self.draft / name):
                path.parent.mkdir(exist_ok=True)
                (self.draft / name).replace(path)
        for name in _SITE_FOLDERS:
            for path in (self.folder / name).glob("*"):
                if f"{name}/{path.name}" not in self._names and _is_own(path):
                    path.unlink()
        # Those of runs that were killed.
        for draft in self.folder.glob(f"{_DRAFT}*"):
            shutil.rmtree(draft, ignore_errors=True)


def write_draft(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="")


def _is_own(path: Path) -> bool:
    """A page that someone has saved under a name of their own has the stamp too."""
    is_page = path.suffix == ".html" and all(letter in "0123456789abcdef" for letter in path.stem)
    return (is_page or path.name in ("replay.css", "replay.js")) and bool(stamp_of(path))


def _same(path: Path, draft: Path) -> bool:
    return path.is_file() and filecmp.cmp(path, draft, shallow=False)


def _goes_on_from(path: Path, draft: Path) -> bool:
    try:
        return path.is_file() and is_earlier_log(path, read_log_file(draft).entries)
    except MatchError:
        return False
