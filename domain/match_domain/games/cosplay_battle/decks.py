"""The cards that each seat plays, and the deck of a seat that brings none (CB1)."""

from collections import Counter
from collections.abc import Mapping
from itertools import cycle, islice

from match_api.cards.v1.deck_pb2 import Deck
from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.decks import deck_for, spelled_out
from match_domain.games.cosplay_battle.cards import SMALLEST_DECK, Kind, catalogue_of

_DEFAULT_PLAYERS = 8


def deck_list(card_set: pb.CardSet, seat: int, brought: Mapping[int, Deck]) -> list[str]:
    """One name for each card that the seat plays, sorted."""
    deck = deck_for(seat, brought, card_set.decks)
    return sorted(_default_deck(card_set)) if deck is None else spelled_out(deck.cards)


def _default_deck(card_set: pb.CardSet) -> list[str]:
    """The set's first Player Cards, enough to pay any one of their costs, then each Action Card in turn."""
    cards = catalogue_of(card_set).by_name.values()
    players = list(islice(cycle(card for card in cards if card.kind == pb.CARD_KIND_PLAYER), _DEFAULT_PLAYERS))
    actions = [card for card in cards if card.kind != pb.CARD_KIND_PLAYER]
    needed: Counter[Kind] = Counter()
    for player in players:
        for cost in (player.basic.cost, player.special.cost, player.effect.cost):
            needed |= Counter(cost)
    deck = players + [next(card for card in actions if card.kind == kind) for kind in needed.elements()]
    deck += islice(cycle(actions or players), SMALLEST_DECK - len(deck))
    return [card.name for card in deck]
