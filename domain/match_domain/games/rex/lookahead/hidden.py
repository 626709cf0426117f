"""Invents what a viewer lacks: where traded cards went, and the terms of a trade between others."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.game import Game, GameSetup
from match_domain.engine.lookahead import FillIn
from match_domain.engine.pile import Pile
from match_domain.games.rex.lookahead.whereabouts import DECK, HAND_KINDS, USED, guess_places, is_spell, moves_in
from match_domain.games.rex.pieces import Offer
from match_domain.games.rex.state import Phase, State
from match_domain.games.rex.trades import CARDS_A_STEP

_ATTEMPTS = 20
# So many guesses at the cards are made for one decision, and then used again.
_GUESSES = 6
_CHANCE_TO_OFFER = {pb.CARD_KIND_SPELL: 0.15, pb.CARD_KIND_CURSE: 0.5}


def guesser(game: Game[State], setup: GameSetup, viewer: int, sent: Iterable[Message]) -> FillIn[State]:
    unsure = any(pile.unknown for pile in _piles(game.state).values())
    moves = moves_in(sent, game.state.cards) if unsure else []
    guesses: list[dict[int, list[str]]] = []

    def guess(state: State, rng: Random) -> dict[int, list[str]]:
        attempts = (guess_places(moves, state.cards, setup.seats, rng) for _ in range(_ATTEMPTS))
        return next(filter(None, attempts), None) or _by_counts(state, rng)

    def fill_in(state: State, rng: Random) -> None:
        if unsure:
            guesses.append(guess(state, rng) if len(guesses) < _GUESSES else guesses[-_GUESSES])
            for place, pile in _piles(state).items():
                if pile.unknown:
                    pile.fill(_less(guesses[-1][place], pile.known))
        if state.phase is Phase.TRADE:
            _invent_terms(state, viewer, rng)

    return fill_in


def _piles(state: State) -> dict[int, Pile[str]]:
    hands = {seat: mat.hand for seat, mat in state.mats.items()}
    return {DECK: state.auction_deck.cards, USED: state.auction_deck.used, **hands}


def _less(cards: Iterable[str], taken: Iterable[str]) -> list[str]:
    return list((Counter(cards) - Counter(taken)).elements())


def _by_counts(state: State, rng: Random) -> dict[int, list[str]]:
    """For a history too tangled to follow: each place's cards, as the table and the count of spells allow (RX8)."""
    piles, cards = _piles(state), state.cards
    places = {place: pile.known.copy() for place, pile in piles.items()}
    for seat, offer in state.trade.offers.items() if state.phase is Phase.TRADE else ():
        places[seat] += _less(offer.cards, places[seat])
    located = [state.auction.lot, *state.auction.waiting, *(card for held in places.values() for card in held)]
    free = [place for place, pile in piles.items() for _ in range(len(pile) - len(places[place]))]
    free.sort(key=lambda _: rng.random())

    def fits_a_spell(place: int) -> bool:
        return all(
            sum(is_spell(cards, card) for seat in group for card in places[seat]) < most
            for group, most in state.spell_count.most.items()
            if place in group
        )

    # The spells go first, while there is most room.
    for card in sorted(_less(cards.deck(*HAND_KINDS), located), key=lambda card: not is_spell(cards, card)):
        place = next(place for place in free if not is_spell(cards, card) or fits_a_spell(place))
        free.remove(place)
        places[place].append(card)
    return places


def _invent_terms(state: State, viewer: int, rng: Random) -> None:
    trade = state.trade

    def some_of(cards: Sequence[str]) -> list[str]:
        return [card for card in cards if rng.random() < _CHANCE_TO_OFFER[state.cards[card].kind]]

    if viewer not in (trade.seat, trade.partner):
        for seat in trade.offers:
            mat = state.mats[seat]
            trade.offers[seat] = Offer(min(mat.gold, int(rng.random() * 2)), tuple(some_of(mat.hand.known)))
    if viewer != trade.speaker:
        trade.chosen = some_of(state.mats[trade.speaker].hand.known[: trade.steps * CARDS_A_STEP])
