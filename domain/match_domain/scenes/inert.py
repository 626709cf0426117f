"""Keeps users' text from acting on a terminal or a page."""

import re

# Control characters, and those that reorder or break the text around them.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """The text with each active character spelled out, as in \\x1b."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)
