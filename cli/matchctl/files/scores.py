"""A series' score in games, as it is typed and as a spreadsheet leaves it."""

import re

from match_domain.engine.errors import bad_request, quoted
from match_domain.engine.text import folded
from matchctl.files.pairing_words import plain_words

# The winner's games, the loser's, and those drawn.
Score = tuple[int, int, int]

_GAMES = r"(0|[1-9]\d?)"
_TYPED = re.compile(rf"'?{_GAMES} ?(?:[-:\u2212]|to) ?{_GAMES}(?: ?[-:\u2212] ?(\d))?")
_TIME = re.compile(r"0?(\d):0(\d)(?::0(\d))?(?: am)?")
_ISO_DATE = re.compile(r"(20\d\d)[-/.](\d\d?)[-/.](\d\d?)")
_DATE = re.compile(r"(\d\d?)[-/.](\d\d?)(?:[-/.](?:20)?(\d\d)|\.)|(\d\d?)[-/](\d\d?)")
# No series is long enough to reach the later ones.
_MONTHS = {
    start: month
    for month, starts in enumerate(("jan ene gen sty", "feb fev lut", "mar mrz mrt", "apr avr abr", "may mai mag"), 1)
    for start in starts.split()
}


def parse_score(text: str) -> Score:
    """(2, 1, 0) for "2-1", and (1, 1, 1) for "1-1-1"."""
    if (score := typed_score(text)) is None:
        raise bad_request(not_a_score(text))
    return score


def typed_score(text: str) -> Score | None:
    """Also from the time of day that a spreadsheet makes of 2:1, which keeps the order."""
    found = _TYPED.fullmatch(folded(text)) or _TIME.fullmatch(folded(text))
    return (int(found[1]), int(found[2]), int(found[3] or 0)) if found else None


def not_a_score(text: str) -> str:
    return f"{quoted(text)} is not a score. Give the winner's games, the loser's, and any drawn: 2-1 or 1-1-1."


def scores_behind(date: str) -> set[Score]:
    """Every score that a spreadsheet, in any country, turns into this date. Empty for what is no such date."""
    text = re.sub(r"[ t]0?0:00(?::00)?$", "", folded(date))
    if found := _ISO_DATE.fullmatch(text):
        return _behind(int(found[2]), int(found[3]), int(found[1]) - 2000)
    if found := _DATE.fullmatch(text):
        first, second, *year = (int(part) for part in found.groups() if part)
        return _behind(first, second, *year) | _behind(second, first, *year)
    words = plain_words(text)
    months = [_MONTHS[word[:3]] for word in words if word[:3] in _MONTHS]
    numbers = [int(word) for word in words if re.fullmatch(r"\d{1,4}", word)]
    if len(months) != 1 or len(numbers) != len(words) - 1 or len(numbers) not in (1, 2):
        return set()
    if numbers in ([0], [2000]):
        return {(months[0], 0, 0)}
    return _behind(months[0], *(number % 2000 for number in numbers))


def _behind(month: int, day: int, year: int | None = None) -> set[Score]:
    if not (1 <= month <= 9 and 1 <= day <= 9):
        return set()
    # Two figures get the year in which they were typed.
    if year is None or year > 9:
        return {(month, day, 0), (day, month, 0)}
    scores = {(month, day, year), (day, month, year), (year, month, day)}
    # No day is 0, so 2-0 is taken for February 2000.
    return scores | {(month, 0, 0)} if (year, day) == (0, 1) else scores
