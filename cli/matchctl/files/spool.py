"""Findings that wait in a temporary file, so that an audit of any number of logs fits in memory."""

import pickle
from tempfile import SpooledTemporaryFile

from match_domain.log.findings import Finding

_MOST_IN_MEMORY = 8_000_000


class Spool:
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115
        self._starts: list[int] = []

    def append(self, finding: Finding) -> None:
        self._starts.append(self._file.seek(0, 2))
        pickle.dump(finding, self._file)

    def __getitem__(self, index: int) -> Finding:
        self._file.seek(self._starts[index])
        finding: Finding = pickle.load(self._file)
        return finding

    def __len__(self) -> int:
        return len(self._starts)

    def close(self) -> None:
        self._file.close()
