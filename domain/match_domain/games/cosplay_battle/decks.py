"""The cards that each seat plays, the deck of a seat that brings none, and the limit on copies (CB1)."""

from collections import Counter
from collections.abc import Iterator, Mapping

from match_api.cards.v1.deck_pb2 import Deck
from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.decks import deck_for, spelled_out
from match_domain.engine.errors import quoted
from match_domain.engine.spec import Problem
from match_domain.games.cosplay_battle.cards import LARGEST_DECK, SMALLEST_DECK, Card, Kind, catalogue_of
from match_domain.games.cosplay_battle.state import TEAM_SIZE

_DEFAULT_PLAYERS = 8
LIMITED_KINDS = (pb.CARD_KIND_PLAYER, pb.CARD_KIND_EVENT)


def max_copies(options: Mapping[str, str]) -> int:
    return int(options.get("max_copies", LARGEST_DECK))


def deck_list(card_set: pb.CardSet, seat: int, brought: Mapping[int, Deck], limit: int) -> list[str]:
    """One name for each card that the seat plays, sorted."""
    deck = deck_for(seat, brought, card_set.decks)
    return sorted(card.name for card in _default_deck(card_set, limit)) if deck is None else spelled_out(deck.cards)


def copies_problems(card_set: pb.CardSet, deck: Deck, options: Mapping[str, str]) -> Iterator[Problem]:
    """The Player Cards and Events of which a deck has too many, on however many lines."""
    limit, names = max_copies(options), [line.card for line in deck.cards]
    if limit == LARGEST_DECK:
        return
    cards = catalogue_of(card_set)
    for name, count in Counter(spelled_out(deck.cards)).items():
        if count > limit and cards[name].kind in LIMITED_KINDS:
            excess = f"{count} copies of {quoted(name)}, and the option max_copies allows {limit}"
            yield Problem(f"The deck has {excess}. Take out {count - limit}.", names.index(name))


def ready_deck_problems(card_set: pb.CardSet, options: Mapping[str, str]) -> Iterator[Problem]:
    """What keeps a seat that brings no deck from getting one within the limit on copies."""
    for deck in card_set.decks:
        for problem in copies_problems(card_set, deck, options):
            yield Problem(f"In the deck {quoted(deck.name)}: {problem.message}")
    if not card_set.decks:
        limit = max_copies(options)
        cards = _default_deck(card_set, limit)
        if len(cards) < SMALLEST_DECK or sum(card.kind == pb.CARD_KIND_PLAYER for card in cards) < TEAM_SIZE:
            yield Problem(f"The set has too few cards for a deck under max_copies={limit}. Add some, or raise that.")


def _default_deck(card_set: pb.CardSet, limit: int) -> list[Card]:
    """The set's first Player Cards, enough to pay any one of their costs, then each Action Card in turn."""
    cards = catalogue_of(card_set).by_name.values()
    every_player = [card for card in cards if card.kind == pb.CARD_KIND_PLAYER]
    actions = [card for card in cards if card.kind != pb.CARD_KIND_PLAYER]
    players = _filled([], every_player, _DEFAULT_PLAYERS, limit)
    needed: Counter[Kind] = Counter()
    for player in players:
        for cost in (player.basic.cost, player.special.cost, player.effect.cost):
            needed |= Counter(cost)
    deck = players + [next(card for card in actions if card.kind == kind) for kind in needed.elements()]
    deck = _filled(deck, actions or players, SMALLEST_DECK, limit)
    return _filled(deck, every_player, SMALLEST_DECK, limit)


def _filled(deck: list[Card], cards: list[Card], size: int, limit: int) -> list[Card]:
    """The deck with these cards added, going round, until it has this size or the limit allows no more."""
    deck, held = list(deck), Counter(card.name for card in deck)
    for card in cards * size:
        if len(deck) >= size:
            break
        if held[card.name] < limit or card.kind not in LIMITED_KINDS:
            deck.append(card)
            held[card.name] += 1
    return deck
