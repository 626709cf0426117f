"""Expands ~ and wildcards on Windows, in the arguments that name files and in no others."""

from pathlib import Path
from typing import Any

from match_domain.engine.errors import bad_request
from matchctl.files.windows import expanded

# The parameters that take a match's id or a log file.
_MATCHES = ("match", "matches", "first", "second", "what")


def with_files_expanded(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: _expand(value, name in _MATCHES) for name, value in arguments.items()}


def _expand(value: Any, is_match: bool) -> Any:
    def files(one: Any) -> list[Any]:
        is_file = isinstance(one, Path) or (is_match and isinstance(one, str))
        return list(map(type(one), expanded(str(one)))) if is_file else [one]

    if isinstance(value, list):
        return [file for one in value for file in files(one)]
    found = files(value)
    if len(found) > 1:
        raise bad_request(f"{value} stands for {len(found)} files, where one is wanted.")
    return found[0]
