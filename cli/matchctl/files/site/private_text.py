"""Finds email addresses and credentials. A signed log must keep them, but no page repeats them."""

import re
from typing import Any

from match_domain.tournament.admission import CREDENTIAL, EMAIL

_LEFT_OUT = "[left out]"


def _is_address(found: re.Match[str]) -> bool:
    """A public handle such as @name@host, which a Cosplay Battle card may have, only looks like one."""
    return not found.string.endswith("@", 0, found.start())


def private_kinds(text: str) -> list[str]:
    """What a text holds that should not be public, in words."""
    has_email = any(_is_address(found) for line in text.split("\n") if "@" in line for found in EMAIL.finditer(line))
    return ["an email address"] * has_email + ["a link, ticket or token"] * bool(CREDENTIAL.search(text))


def masked(value: Any) -> Any:
    """A text, or JSON data with texts at any depth, without them."""
    if isinstance(value, str):
        text = CREDENTIAL.sub(_LEFT_OUT, value)
        return EMAIL.sub(lambda found: _LEFT_OUT if _is_address(found) else found[0], text) if "@" in text else text
    if isinstance(value, dict):
        return {key: masked(one) for key, one in value.items()}
    return [masked(one) for one in value] if isinstance(value, list) else value
