"""The tie-breaks that an organiser can choose from."""

from collections.abc import Iterable

from match_domain.engine.errors import bad_request, did_you_mean, quoted
from match_domain.engine.text import either

# Each one's title, and what it means in a sentence.
DESCRIPTIONS = {
    "omw": (
        "Opponents' match-win share",
        "The mean of the shares of the points that the player's opponents won, each taken as at least 0.33.",
    ),
    "gw": (
        "Game-win share",
        "The share of their games that the player won, taken as at least 0.33. A drawn game is a third of a win.",
    ),
    "ogw": (
        "Opponents' game-win share",
        "The mean of the shares of their games that the player's opponents won, each taken as at least 0.33.",
    ),
    "buchholz": ("Buchholz", "The sum of the opponents' points."),
    "buchholz-cut1": ("Buchholz cut 1", "The sum of the opponents' points, with one round left out."),
    "sonneborn-berger": (
        "Sonneborn-Berger",
        "The sum of the opponents' points, each times what the player scored against them.",
    ),
    "head-to-head": (
        "Head to head",
        "Of the players who are tied up to here, how many their results against each other put below this one.",
    ),
}
NAMES = tuple(DESCRIPTIONS)
DEFAULT = ("omw", "gw", "ogw")


def tie_break_names(typed: Iterable[str]) -> tuple[str, ...]:
    """The names as they are stored, from any letter case and with _ or a space for -."""
    names: list[str] = []
    for text in typed:
        name = "-".join(text.lower().replace("_", " ").split())
        if name not in NAMES:
            raise bad_request(f"There is no tie-break {quoted(text)}.{did_you_mean(name, NAMES)} Use {either(NAMES)}.")
        if name in names:
            raise bad_request(f"The tie-break {quoted(name)} is listed twice. List each once.")
        names.append(name)
    return tuple(names)
