"""The test vectors, as the log format page prints them."""

import re

from tests.support.paths import ROOT

_PAGE = (ROOT / "docs" / "log-format.md").read_text(encoding="utf-8").partition("\n## Test vectors")[2]
_DICE, _CHAIN, _CAUSES = re.split("The chain, for the body below|Signed causes, in the same match", _PAGE)

MATCH_ID = "0123456789abcdef"
SEAT_SECRET = bytes(range(32, 64))
HASHES = [bytes([number]) * 32 for number in range(1, 7)]

(BODY,), CAUSES = (re.findall(r"(?m)^\{.*", part) for part in (_CHAIN, _CAUSES))
DICE_VALUES, CHAIN_VALUES, CAUSE_VALUES = (
    re.findall(r"\| `([0-9a-f ]+)` \|", part) for part in (_DICE, _CHAIN, _CAUSES)
)
