"""The ordinary 52-card pack."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from google.protobuf.message import Message

from match_api.cards.v1.playing_card_pb2 import PlayingCard, Rank, Suit
from match_domain.engine.messages import MessageT, shared

ACE, TEN, JACK, QUEEN, KING = Rank.RANK_ACE, Rank.RANK_TEN, Rank.RANK_JACK, Rank.RANK_QUEEN, Rank.RANK_KING
RANKS = tuple(Rank.ValueType(rank) for rank in range(ACE, KING + 1))
SUITS = (Suit.SUIT_CLUBS, Suit.SUIT_DIAMONDS, Suit.SUIT_HEARTS, Suit.SUIT_SPADES)


class Card(NamedTuple):
    rank: Rank.ValueType
    suit: Suit.ValueType

    def __str__(self) -> str:
        return f"{rank_name(self.rank)} of {suit_name(self.suit)}"

    @property
    def shown(self) -> PlayingCard:
        """The card as events and actions name it."""
        return _MESSAGES[self]


PACK = tuple(Card(rank, suit) for rank in RANKS for suit in SUITS)
_BY_VALUE = {(card.rank, card.suit): card for card in PACK}
_MESSAGES = {card: PlayingCard(rank=card.rank, suit=card.suit) for card in PACK}


def naming_a_card(kind: Callable[..., MessageT]) -> Callable[[Card], MessageT]:
    """The shared actions of a kind that has a card and nothing else."""
    return shared(lambda card: kind(card=card.shown))


def naming_cards(kind: Callable[..., Message]) -> Callable[[Iterable[Card]], bytes]:
    """The bytes of a message of that kind with only its `cards`. Parsing them is quicker than copying each card in."""
    encoded = {card: kind(cards=[card.shown]).SerializeToString() for card in PACK}.__getitem__
    return lambda cards: b"".join(map(encoded, cards))


def card_of(message: PlayingCard) -> Card:
    return _BY_VALUE[message.rank, message.suit]


def card_if_shown(message: PlayingCard) -> Card | None:
    """None for a card field that is unset, as in an event's public form, or that names no real card."""
    return _BY_VALUE.get((message.rank, message.suit))


def rank_name(rank: Rank.ValueType) -> str:
    return str(rank) if ACE < rank <= TEN else Rank.Name(rank).removeprefix("RANK_").title()


def suit_name(suit: Suit.ValueType) -> str:
    return Suit.Name(suit).removeprefix("SUIT_").title()
