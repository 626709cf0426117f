"""What a card set and a deck must be like."""

from collections.abc import Iterator

from match_api.cards.v1.deck_pb2 import Deck
from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.card_checks import Fault, card_problems, needless, outside, word, words
from match_domain.engine.materials import MAX_CARD_NAME
from match_domain.engine.spec import Problem
from match_domain.games.cosplay_battle.card_text import kind_name
from match_domain.games.cosplay_battle.cards import BLOCKS, COST_KINDS, LARGEST_DECK, SMALLEST_DECK, Kind
from match_domain.games.cosplay_battle.state import TEAM_SIZE

_HP = range(1, 1001)
_POINTS = range(1, 501)
_CARDS_MOVED = range(1, 6)
MAX_COST = 5

_COSTS = ("basic_cost", "special_cost", "ability_cost")
_COUNTING_CARDS = (pb.EFFECT_DRAW, pb.EFFECT_DETACH)


def card_set_problems(card_set: pb.CardSet) -> Iterator[Problem]:
    kinds = {card.kind for card in card_set.cards}
    yield from card_problems(card_set.cards, lambda card: _faults(card, kinds))
    if pb.CARD_KIND_PLAYER not in kinds:
        yield Problem("The set has no Player Card, so no deck can be built. Add a card of the kind player.")


def deck_problems(card_set: pb.CardSet, deck: Deck) -> Iterator[Problem]:
    player_cards = {card.name for card in card_set.cards if card.kind == pb.CARD_KIND_PLAYER}
    total = sum(line.count for line in deck.cards)
    players = sum(line.count for line in deck.cards if line.card in player_cards)
    if not SMALLEST_DECK <= total <= LARGEST_DECK:
        yield Problem(f"A deck has {SMALLEST_DECK} to {LARGEST_DECK} cards, not {total}.")
    if players < TEAM_SIZE:
        yield Problem(f"A deck has at least {TEAM_SIZE} Player Cards, not {players}.")
    if deck.sideboard:
        yield Problem("This game has no sideboard. Leave those cards out.", len(deck.cards))


def _faults(card: pb.Card, kinds: set[Kind]) -> Iterator[Fault]:
    if not card.kind:
        yield "kind", f"must be {words(pb.CardKind)}"
    elif card.kind in pb.CardKind.values():
        yield from _misplaced(card)
    if card.kind == pb.CARD_KIND_EVENT:
        yield from _effect_faults("event", card.event)
    if card.kind != pb.CARD_KIND_PLAYER:
        return
    yield from outside("hp", card.hp, _HP)
    for path, attack in (("basic", card.basic), ("special", card.special)):
        yield from _name_faults(path, attack.name)
        yield from outside(f"{path}.damage", attack.damage, _POINTS)
    yield from _name_faults("ability", card.ability.name)
    yield from _effect_faults("ability", card.ability)
    for path in _COSTS:
        yield from _cost_faults(path, getattr(card, path), kinds)


def _misplaced(card: pb.Card) -> Iterator[Fault]:
    for field, value in card.ListFields():
        home = pb.CARD_KIND_EVENT if field.name == "event" else pb.CARD_KIND_PLAYER
        if field.name in ("name", "kind") or card.kind == home:
            continue
        inner = [f".{part.name}" for part, _ in value.ListFields()] if field.message_type else [""]
        for suffix in inner:
            yield field.name + suffix, f"belongs on {kind_name(home)} cards only. Leave it empty"


def _name_faults(path: str, name: str) -> Iterator[Fault]:
    if not 1 <= len(name) <= MAX_CARD_NAME or name != name.strip():
        yield f"{path}.name", f"must have 1 to {MAX_CARD_NAME} characters, with no space around"


def _effect_faults(path: str, effect: pb.Ability | pb.Situation) -> Iterator[Fault]:
    if not effect.effect:
        yield f"{path}.effect", f"must be {words(pb.Effect)}"
    elif effect.effect not in BLOCKS:
        limits = _CARDS_MOVED if effect.effect in _COUNTING_CARDS else _POINTS
        yield from outside(f"{path}.amount", effect.amount, limits)
    else:
        yield from needless(f"{path}.amount", effect.amount, f"with the effect {word(pb.Effect, effect.effect)}")
    if not effect.target:
        yield f"{path}.target", f"must be {words(pb.Target)}"


def _cost_faults(path: str, cost: pb.Cost, kinds: set[Kind]) -> Iterator[Fault]:
    counts = {field.name: count for field, count in cost.ListFields()}
    if (total := sum(counts.values())) > MAX_COST:
        largest = max(counts, key=counts.__getitem__)
        yield f"{path}.{largest}", f"brings the cost to {total} cards. A cost has at most {MAX_COST}"
    for field in counts:
        if COST_KINDS[field] not in kinds:
            yield f"{path}.{field}", f"can never be paid. Add a card of the kind {field}, or change the cost"
