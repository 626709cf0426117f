"""Where the spells and curses may be, after trades in which the viewer was not shown what moved."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex.cards import Catalogue

# A place is a seat's hand, by its number, or one of these.
DECK, USED = 0, -1
HAND_KINDS = (pb.CARD_KIND_SPELL, pb.CARD_KIND_CURSE)
# A curse is no use to the living, so it is the likelier to be given away.
_SPELL_KEPT = 0.6


class Seen(NamedTuple):
    """A card was seen to leave a place, or to enter it."""

    place: int
    card: str
    leaves: bool


class Swap(NamedTuple):
    """Two places exchanged so many unseen cards. None stands for all."""

    one: int
    other: int
    given: int | None
    returned: int = 0


Move = Seen | Swap


def moves_in(sent: Iterable[Message], cards: Catalogue) -> list[Move]:
    """All that a viewer was told of the spells and curses, in order."""
    moves = (move for event in sent if type(event) in _TELLING for move in _moves_of(event))
    return [move for move in moves if isinstance(move, Swap) or cards[move.card].kind in HAND_KINDS]


_TELLING = frozenset(
    (
        *(pb.LotsDrawn, pb.LotSold, pb.LotUnsold, pb.AuctionClosed, pb.AuctionDeckRestocked),
        *(pb.SpellCast, pb.CursePlayed, pb.BelongingsDiscarded, pb.TermsStated, pb.TradeCompleted),
    )
)


def _moves_of(event: Message) -> Iterator[Move]:
    match event:
        case pb.LotsDrawn():
            yield from (Seen(DECK, card, leaves=True) for card in event.cards)
        case pb.LotSold():
            yield Seen(event.seat, event.card, leaves=False)
        case pb.LotUnsold():
            yield Seen(DECK, event.card, leaves=False)
        case pb.AuctionClosed():
            yield from (Seen(DECK, card, leaves=False) for card in event.returned)
        case pb.AuctionDeckRestocked():
            yield Swap(USED, DECK, None)
        case pb.SpellCast() | pb.CursePlayed():
            yield from _passed(event.seat, USED, [event.card])
        case pb.BelongingsDiscarded():
            yield Swap(event.seat, USED, None)
        case pb.TermsStated():
            yield from _passed(event.seat, event.seat, event.cards)
        case pb.TradeCompleted(offer=offer, reply=reply) if offer.cards or reply.cards:
            yield from _passed(offer.seat, reply.seat, offer.cards)
            yield from _passed(reply.seat, offer.seat, reply.cards)
        case pb.TradeCompleted(offer=offer, reply=reply):
            yield Swap(offer.seat, reply.seat, offer.count, reply.count)


def _passed(giver: int, taker: int, cards: Sequence[str]) -> list[Move]:
    return [*(Seen(giver, card, leaves=True) for card in cards), *(Seen(taker, card, leaves=False) for card in cards)]


@dataclass(eq=False, slots=True)
class _Stay:
    """A place between two moves. Links lead to the stays before and after it, each with the cards that went so."""

    cards: list[str]
    before: list[tuple["_Stay", list[str]]] = field(default_factory=list)
    after: list[tuple["_Stay", list[str]]] = field(default_factory=list)

    def hand_on(self, later: "_Stay", cards: list[str]) -> None:
        self.after.append((later, cards))
        later.before.append((self, cards))
        later.cards += cards


def guess_places(moves: Iterable[Move], cards: Catalogue, seats: int, rng: Random) -> dict[int, list[str]] | None:
    """Each place's cards, by one guess at every swap. None if the guesses could not be made to fit what was seen."""
    stays = {place: _Stay([]) for place in range(USED, seats + 1)}
    stays[DECK].cards = cards.deck(*HAND_KINDS)
    for move in moves:
        if isinstance(move, Swap):
            one, other = _Stay([]), _Stay([])
            for place, count, own, taker in (move.one, move.given, one, other), (move.other, move.returned, other, one):
                held = sorted(stays[place].cards, key=lambda card: rng.random() + _SPELL_KEPT * is_spell(cards, card))
                given, stays[place].cards = held[:count], []
                stays[place].hand_on(taker, given)
                stays[place].hand_on(own, held[len(given) :])
            stays[move.one], stays[move.other] = one, other
            continue
        stay = stays[move.place]
        if not move.leaves:
            stay.cards.append(move.card)
        elif move.card in stay.cards or any(_mend(stay, move.card, spare) for spare in _shuffled(stay.cards, rng)):
            stay.cards.remove(move.card)
        else:
            return None
    return {place: stay.cards for place, stay in stays.items()}


def _mend(start: _Stay, wanted: str, spare: str) -> bool:
    """Change earlier guesses, so that a place holds `wanted` for `spare`, and some other place the reverse.

    The way leads back along links that carried the spare card, and on along those that carried the wanted one.
    """
    ways = deque[tuple[_Stay, list[tuple[list[str], str, str]]]]([(start, [(start.cards, spare, wanted)])])
    reached = {start}
    while ways:
        stay, changes = ways.popleft()
        if wanted in stay.cards:
            for carried, old, new in (*changes, (stay.cards, wanted, spare)):
                carried[carried.index(old)] = new
            return True
        for links, old, new in (stay.before, spare, wanted), (stay.after, wanted, spare):
            for linked, carried in links:
                if old in carried and linked not in reached:
                    reached.add(linked)
                    ways.append((linked, [*changes, (carried, old, new)]))
    return False


def _shuffled(cards: Iterable[str], rng: Random) -> list[str]:
    return sorted(dict.fromkeys(cards), key=lambda _: rng.random())


def is_spell(cards: Catalogue, name: str) -> bool:
    return cards[name].kind == pb.CARD_KIND_SPELL
