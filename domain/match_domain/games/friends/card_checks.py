"""What a card set and a deck must be like."""

from collections.abc import Iterable, Iterator

from google.protobuf.descriptor import EnumDescriptor

from match_api.cards.v1.deck_pb2 import Deck
from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.cards import DECK_SIZE, ONE_OFF, SEATS
from match_domain.match.errors import quoted
from match_domain.match.spec import Problem

MAX_SIDEBOARD = 9

_COSTS = range(DECK_SIZE)
_FIGURES = range(21)
_CARD_LIMITS = {"cost": _COSTS, "prestige": _FIGURES, "strike": _FIGURES, "resilience": _FIGURES[1:]}
_AMOUNTS = {
    pb.EFFECT_RAISE: _FIGURES[1:],
    pb.EFFECT_LOWER: _FIGURES[1:],
    pb.EFFECT_SET: _FIGURES,
    pb.EFFECT_DRAW: _COSTS[1:],
    pb.EFFECT_RETURN: _COSTS[1:],
}
_WITH_STAT = (pb.EFFECT_RAISE, pb.EFFECT_LOWER, pb.EFFECT_SET)

# A field's path, and what is wrong with it.
_Fault = tuple[str, str]


def card_set_problems(card_set: pb.CardSet) -> Iterator[Problem]:
    if not card_set.cards:
        yield Problem("The set has no cards. It needs at least one Friend.")
    elif not any(card.prestige for card in card_set.cards):
        yield Problem("No Friend has any Prestige to win a round with. Give at least one of them some.")
    for row, card in enumerate(card_set.cards):
        for path, fault in _card_faults(card):
            yield Problem(f"{quoted(card.name)}: {path} {fault}.", row, path)


def deck_problems(card_set: pb.CardSet, deck: Deck) -> Iterator[Problem]:
    size, spare = (sum(line.count for line in lines) for lines in (deck.cards, deck.sideboard))
    if size != DECK_SIZE:
        yield Problem(f"A deck has exactly {DECK_SIZE} cards besides its sideboard, not {size}.")
    if spare > MAX_SIDEBOARD:
        yield Problem(f"A sideboard has at most {MAX_SIDEBOARD} cards, not {spare}.")


def _card_faults(card: pb.Card) -> Iterator[_Fault]:
    for name, limits in _CARD_LIMITS.items():
        yield from _outside(name, getattr(card, name), limits)
    if not card.target:
        yield "target", f"is missing. Use {_words(pb.Target.DESCRIPTOR)}"
    for name, ability in (("on_play", card.on_play), ("idea", card.idea)):
        for field, fault in _ability_faults(ability):
            yield f"{name}.{field}", fault


def _ability_faults(ability: pb.OnPlay | pb.Idea) -> Iterator[_Fault]:
    if isinstance(ability, pb.Idea):
        yield from _outside("cost", ability.cost, _COSTS)
    if not ability.effect and ability.ListFields():
        yield "effect", f"is missing. Use {_words(pb.Effect.DESCRIPTOR)}, or clear the rest of this action"
    # A number that is no effect at all is reported with the checks that all games share.
    if not ability.effect or ability.effect not in pb.Effect.values():
        return
    effect = _words(pb.Effect.DESCRIPTOR, [ability.effect])
    needed = {
        "stat": ability.effect in _WITH_STAT,
        "amount": ability.effect in _AMOUNTS,
        "target": ability.effect == pb.EFFECT_AIM,
    }
    for name, is_needed in needed.items():
        if getattr(ability, name) and not is_needed:
            yield name, f"means nothing with the effect {effect}. Leave it empty"
    for name, kind in (("stat", pb.Stat), ("target", pb.Target)):
        if needed[name] and not getattr(ability, name):
            yield name, f"is missing. The effect {effect} needs {_words(kind.DESCRIPTOR)}"
    if needed["amount"]:
        yield from _outside("amount", ability.amount, _AMOUNTS[ability.effect])
    fitting = [whom for whom in pb.Whom.values() if whom and (whom in SEATS) == (ability.effect in ONE_OFF)]
    if ability.whom not in fitting:
        yield "whom", f"must be {_words(pb.Whom.DESCRIPTOR, fitting)} with the effect {effect}"


def _outside(path: str, value: int, limits: range) -> Iterator[_Fault]:
    if value not in limits:
        yield path, f"must be from {limits[0]} to {limits[-1]}, not {value}"


def _words(kind: EnumDescriptor, numbers: Iterable[int] = ()) -> str:
    """Some values of an enum, or else all, as an organiser writes them."""
    values = [kind.values_by_number[number] for number in numbers] or list(kind.values)[1:]
    *others, last = (value.name.split("_", 1)[1].lower() for value in values)
    return f"{', '.join(others)} or {last}" if others else str(last)
