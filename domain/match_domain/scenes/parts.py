"""What a scene is made of. All text is plain: a renderer must show it as it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from match_domain.engine.playing_cards import ACE, SUITS, TEN, Card, rank_name

_PIPS = dict(zip(SUITS, "♣♦♥♠", strict=True))


@dataclass(frozen=True)
class Face:
    """A card. `label` is empty if the viewer does not know it."""

    label: str = ""
    # Figures or a state that change in play, such as "HP 3" or "defeated".
    note: str = ""
    # What is printed on it, or what it does in this game.
    text: str = ""
    face_down: bool = False
    # Its owner, where the place that it lies in does not say.
    seat: int = 0
    # Out of play, though it still lies there. The note says so in the game's own word.
    fallen: bool = False
    # How many cards it stands for. The label says so too.
    copies: int = 1
    # The name by which an offer refers to it. Only cards that are interchangeable share one.
    piece: str = ""


class Ground(StrEnum):
    PLAIN = "plain"
    # Where cards come in.
    HOME = "home"
    # What is fought over.
    GOAL = "goal"
    # A goal that has been locked or destroyed.
    TAKEN = "taken"
    GAP = "gap"


@dataclass(frozen=True)
class Cell:
    ground: Ground = Ground.PLAIN
    # Up to four characters, shown on the ground.
    label: str = ""
    cards: Sequence[Face] = ()
    # The name by which an offer refers to the space itself.
    piece: str = ""


@dataclass(frozen=True)
class Grid:
    """Rows run from the top of the picture."""

    title: str
    columns: Sequence[str]
    rows: Sequence[str]
    cells: Sequence[Sequence[Cell]]
    # What the grounds are called in this game.
    legend: Sequence[tuple[Ground, str]] = ()
    seat: int = 0
    # Who sits at the last row. A page turns the grid around for the other player.
    bottom_seat: int = 1


@dataclass(frozen=True)
class CardRow:
    title: str
    cards: Sequence[Face]
    seat: int = 0


@dataclass(frozen=True)
class Counters:
    """Named figures. A part with a seat is shown with that seat; the others belong to the table."""

    title: str
    values: Sequence[tuple[str, int | str]]
    seat: int = 0


@dataclass(frozen=True)
class Legend(Counters):
    """The marks on a game's cards, each with its meaning. A terminal keeps it with the cards' texts."""


Part = Grid | CardRow | Counters


class Weight(StrEnum):
    # Starts a turn or another stretch of play.
    HEADING = "heading"
    # A key moment: a clash, strike, sale, defeat or ruling.
    KEY = "key"
    PLAIN = "plain"
    # A small step that a later sentence sums up. The short story leaves it out.
    STEP = "step"


@dataclass(frozen=True)
class Line:
    """A sentence. Lines of one `thread` are told as one: the first, with each later one's `more` added."""

    text: str
    weight: Weight = Weight.PLAIN
    thread: str = ""
    more: str = ""
    # Why it came about, in sentences of its own, from what this viewer knows.
    reason: str = ""

    @property
    def with_reason(self) -> str:
        return f"{self.text} {self.reason}" if self.reason else self.text


@dataclass(frozen=True)
class Roll:
    """A die that one seat rolled, or a card that served as one."""

    seat: int
    die: str
    value: int
    sides: int


def seat_piece(seat: int) -> str:
    """The name by which an offer refers to a player. Every table has one for each seat."""
    return f"seat:{seat}"


@cache
def short(card: Card) -> str:
    rank = rank_name(card.rank)
    return (rank if ACE < card.rank <= TEN else rank[0]) + _PIPS[card.suit]


def listed(words: Sequence[str]) -> str:
    return " and ".join(words) if len(words) < 3 else f"{', '.join(words[:-1])} and {words[-1]}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
