"""What a card set and a deck must be like."""

from collections.abc import Iterator

from match_api.cards.v1.deck_pb2 import Deck
from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.card_checks import Fault, card_problems, needless, outside, word, words
from match_domain.engine.spec import Problem
from match_domain.games.friends.cards import DECK_SIZE, ONE_OFF, SEATS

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


def card_set_problems(card_set: pb.CardSet) -> Iterator[Problem]:
    if not card_set.cards:
        yield Problem("The set has no cards. It needs at least one Friend.")
    elif not any(card.prestige for card in card_set.cards):
        yield Problem("No Friend has any Prestige to win a round with. Give at least one of them some.")
    yield from card_problems(card_set.cards, _card_faults)


def deck_problems(card_set: pb.CardSet, deck: Deck) -> Iterator[Problem]:
    size, spare = (sum(line.count for line in lines) for lines in (deck.cards, deck.sideboard))
    if size != DECK_SIZE:
        yield Problem(f"A deck has exactly {DECK_SIZE} cards besides its sideboard, not {size}.")
    if spare > MAX_SIDEBOARD:
        yield Problem(f"A sideboard has at most {MAX_SIDEBOARD} cards, not {spare}.")


def _card_faults(card: pb.Card) -> Iterator[Fault]:
    for name, limits in _CARD_LIMITS.items():
        yield from outside(name, getattr(card, name), limits)
    if not card.target:
        yield "target", f"is missing. Use {words(pb.Target)}"
    for name, ability in (("on_play", card.on_play), ("idea", card.idea)):
        for field, fault in _ability_faults(ability):
            yield f"{name}.{field}", fault


def _ability_faults(ability: pb.OnPlay | pb.Idea) -> Iterator[Fault]:
    if isinstance(ability, pb.Idea):
        yield from outside("cost", ability.cost, _COSTS)
    if not ability.effect and ability.ListFields():
        yield "effect", f"is missing. Use {words(pb.Effect)}, or clear the rest of this action"
    # A number that is no effect at all is reported with the checks that all games share.
    if not ability.effect or ability.effect not in pb.Effect.values():
        return
    effect = word(pb.Effect, ability.effect)
    needed = {
        "stat": ability.effect in _WITH_STAT,
        "amount": ability.effect in _AMOUNTS,
        "target": ability.effect == pb.EFFECT_AIM,
    }
    for name, is_needed in needed.items():
        if not is_needed:
            yield from needless(name, getattr(ability, name), f"with the effect {effect}")
    for name, kind in (("stat", pb.Stat), ("target", pb.Target)):
        if needed[name] and not getattr(ability, name):
            yield name, f"is missing. The effect {effect} needs {words(kind)}"
    if needed["amount"]:
        yield from outside("amount", ability.amount, _AMOUNTS[ability.effect])
    fitting = [whom for whom in pb.Whom.values() if whom and (whom in SEATS) == (ability.effect in ONE_OFF)]
    if ability.whom not in fitting:
        yield "whom", f"must be {words(pb.Whom, fitting)} with the effect {effect}"
