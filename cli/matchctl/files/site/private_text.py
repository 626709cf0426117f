"""Finds email addresses and credentials. A signed log must keep them, but no page repeats them."""

from typing import Any

from match_domain.tournament.admission import CREDENTIAL, EMAIL

_LEFT_OUT = "[left out]"


def private_kinds(text: str) -> list[str]:
    """What a text holds that should not be public, in words."""
    has_email = any(EMAIL.search(line) for line in text.split("\n") if "@" in line)
    return ["an email address"] * has_email + ["a link, ticket or token"] * bool(CREDENTIAL.search(text))


def masked(value: Any) -> Any:
    """A text, or JSON data with texts at any depth, without them."""
    if isinstance(value, str):
        text = CREDENTIAL.sub(_LEFT_OUT, value)
        return EMAIL.sub(_LEFT_OUT, text) if "@" in text else text
    if isinstance(value, dict):
        return {key: masked(one) for key, one in value.items()}
    return [masked(one) for one in value] if isinstance(value, list) else value
