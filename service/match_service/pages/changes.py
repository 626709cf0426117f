"""How one JSON value differs from another, so that a page is sent only that. assets/play/changes.js applies it."""

import json
from typing import Any


def changes(old: Any, new: Any) -> Any:
    """`[new]` for a value that is replaced whole, or else an object with the changes to each member that has any."""
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        return {key: changes(old[key], value) for key, value in new.items() if _differ(old[key], value)}
    if isinstance(old, list | tuple) and isinstance(new, list | tuple) and 0 < len(old) <= len(new):
        changed = {place: changes(was, new[place]) for place, was in enumerate(old) if _differ(was, new[place])}
        return changed | {place: [new[place]] for place in range(len(old), len(new))}
    return [new]


def json_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _differ(old: Any, new: Any) -> bool:
    return old is not new and old != new
