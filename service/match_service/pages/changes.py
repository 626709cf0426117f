"""How one JSON value differs from another, so that a page is sent only that. assets/play/changes.js applies it."""

import json
from typing import Any

_ARRAYS = (list, tuple)
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))


def changes(old: Any, new: Any) -> Any:
    """`[new]` for a value that is replaced whole, or else an object with the changes to each member that has any.

    An object with another `id`, such as the next decision, is another thing, and is not searched for what is alike.
    """
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys() and old.get("id") == new.get("id"):
        return {key: changes(was, now) for key, now in new.items() if (was := old[key]) is not now and was != now}
    if isinstance(old, _ARRAYS) and isinstance(new, _ARRAYS) and old and new:
        pairs = enumerate(zip(old, new, strict=False))
        changed = {place: changes(was, now) for place, (was, now) in pairs if was is not now and was != now}
        if len(new) < len(old):
            # To a script, an array's length is one more member.
            return changed | {"length": [len(new)]}
        return changed | {place: [new[place]] for place in range(len(old), len(new))}
    return [new]


def json_text(value: Any) -> str:
    return _ENCODER.encode(value)
