"""Whether a published cell says what it should, after whatever a spreadsheet did to it."""

import re
import unicodedata
from decimal import Decimal
from enum import Enum

from match_domain.engine.text import clean, folded
from match_domain.scenes.inert import inert

_NUMBER = re.compile(r"[+-]?\d{1,40}(?:[.,]\d{1,20})?(?:e[+-]?\d{1,15})?")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE_OR_TIME = re.compile(
    rf"(?:\d{{1,4}}|{_MONTH})(?:(?:[-/:, t]+|\.(?=\d+\.))(?:\d{{1,4}}|{_MONTH})|\.\d{{1,4}}|(?: ?[ap]m))+"
)
_PLAIN_DECIMAL = re.compile(r"\d+\.\d+")
# What a file may have been saved in, before it was read as Windows-1252.
_ENCODINGS = ("utf-8", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1257", "cp850", "mac_roman")
# A spreadsheet keeps this many digits of a number.
_DIGITS = 15


class Agreement(Enum):
    SAME = "same"
    # Saving could have made the one from the other, and has lost too much to be sure.
    GARBLED = "garbled"
    DIFFERENT = "different"


def reads_as_number(match_id: str) -> bool:
    """Whether a spreadsheet would round the id, or make it infinite. About one in 700 does."""
    return _NUMBER.fullmatch(match_id) is not None


def id_cell(match_id: str) -> str:
    return f"'{match_id}" if reads_as_number(match_id) else match_id


def agreement(right: str, found: str) -> Agreement:
    ours, theirs = folded(right), folded(found)
    if theirs in (ours, folded(inert(right))) or _same_number(ours, theirs):
        return Agreement.SAME
    if _is_rewritten_date(ours, theirs) or _is_recoded(clean(right), found):
        return Agreement.GARBLED
    return Agreement.DIFFERENT


def _same_number(right: str, found: str) -> bool:
    """As 01 and 1 are. An id that happens to read as a long number comes back rounded."""
    if not (_NUMBER.fullmatch(right) and _NUMBER.fullmatch(found)):
        return False
    ours, theirs = (Decimal(text.replace(",", ".")) for text in (right, found))
    if ours == theirs:
        return True
    if not 10 < abs(ours.adjusted()) < 310 or abs(theirs.adjusted()) > 310:
        return False
    digits = len(theirs.normalize().as_tuple().digits)
    is_rounded = "e" in found or digits <= _DIGITS < len(ours.normalize().as_tuple().digits)
    kept = digits if "e" in found else _DIGITS
    return is_rounded and abs(ours - theirs) < Decimal(10) ** (ours.adjusted() - kept + 1)


def _is_rewritten_date(right: str, found: str) -> bool:
    """A date comes back in the saver's own format. Other numbers in the same format are a change."""
    if not _DATE_OR_TIME.fullmatch(right) or not re.search(r"\d", found):
        return False
    if _PLAIN_DECIMAL.fullmatch(right) and _NUMBER.fullmatch(found):
        return False
    numbers = [sorted(int(digits[-4:]) for digits in re.findall(r"\d+", text)) for text in (right, found)]
    return numbers[0] == numbers[1] or re.sub(r"\d+", "0", right) != re.sub(r"\d+", "0", found)


def _is_recoded(right: str, found: str) -> bool:
    """Saved in an encoding that lacks some of its letters, or that was then read as another."""
    if right.isascii():
        return False
    rests = {found}
    for letter in right:
        forms = {letter} if letter.isascii() else _forms(letter)
        rests = {rest.removeprefix(form) for rest in rests for form in forms if rest.startswith(form)}
    return "" in rests


def _forms(letter: str) -> set[str]:
    saved = (letter.encode(encoding, "replace").decode("cp1252", "replace") for encoding in _ENCODINGS)
    # Windows puts the bare letter in place of one that it cannot save.
    bare = re.findall(r"^LATIN (CAPITAL|SMALL) LETTER (?:DOTLESS )?([A-Z])\b", unicodedata.name(letter, ""))
    plain = (name if case == "CAPITAL" else name.lower() for case, name in bare)
    return {letter, "?", "??", "_", *map(clean, saved), *plain}
