"""Phrases and parts that the scenes of several games share."""

from collections.abc import Callable, Sequence
from typing import Any

from google.protobuf.message import Message

from match_api.cards.v1.playing_card_pb2 import PlayingCard
from match_domain.engine.pile import Pile
from match_domain.engine.playing_cards import card_if_shown
from match_domain.scenes.parts import Face, listed, short

# The figures of a Counters part.
Values = list[tuple[str, int | str]]


def actor(event: Message, name: Callable[[int], str]) -> tuple[int, str]:
    """The seat that an event is about and its player's name, or 0 and "" if it is about none."""
    seat: int = getattr(event, "seat", 0)
    return seat, name(seat) if seat else ""


def cards_or_count(names: Sequence[str], count: int) -> str:
    """The cards by name if the viewer was shown them, and otherwise how many they are."""
    return listed(names) or ("a card" if count == 1 else f"{count} cards")


def card_name(message: PlayingCard, hidden: str = "a card") -> str:
    card = card_if_shown(message)
    return short(card) if card else hidden


def card_backs(pile: Pile[Any]) -> list[Face]:
    """One for each card of a pile that the viewer does not know."""
    return [Face(text="A card that has not been shown.", face_down=True)] * pile.unknown
