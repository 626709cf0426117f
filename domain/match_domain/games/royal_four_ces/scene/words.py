"""Phrases that the sentences, the offers and the table share."""

from collections.abc import Iterable, Sequence

from match_api.cards.v1.playing_card_pb2 import PlayingCard
from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.games.royal_four_ces.state import State
from match_domain.scenes.parts import listed, short
from match_domain.scenes.wording import card_name

NUMERALS = {1: "I", 2: "II", 3: "III", 4: "IV"}


def card_list(messages: Iterable[PlayingCard]) -> str:
    return listed([card_name(message) for message in messages])


def shares_text(shares: Iterable[pb.Share]) -> str:
    return listed([f"{share.points} on {share.space}" for share in shares])


def sum_text(values: Sequence[int]) -> str:
    return " + ".join(map(str, sorted(values, reverse=True))).replace("+ -", "- ")


def card_on(state: State, space: str) -> str:
    card = state.grid[space].card
    return short(card) if card else "a hidden card"
