"""What a card set must be like (RX24)."""

from collections.abc import Iterator
from typing import NamedTuple

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.card_checks import Fault, card_problems, needless, outside, word, words
from match_domain.engine.spec import Problem
from match_domain.games.rex.cards import AUCTION_KINDS, D4, GEAR_LAID_OUT, copies

# With two targets each, they still fit one list of legal actions.
MAX_SPELLS = 200
_SEATS = 4

_NEVER = range(1)
_FIGURE = range(1, 100)
_FIGURE_OR_NONE = range(100)
_COPIES = range(21)
_TURNS = range(1, 21)
_TURNS_OR_NONE = range(21)


class _Figures(NamedTuple):
    copies: range = _COPIES
    attack: range = _NEVER
    block: range = _NEVER
    hp: range = _NEVER


class _Shape(NamedTuple):
    amount: range = _FIGURE
    targets: tuple[pb.Target.ValueType, ...] = ()
    turns: range = _NEVER


_FIGURES = {
    pb.CARD_KIND_WEAPON: _Figures(copies=range(2), attack=_FIGURE),
    pb.CARD_KIND_ARMOUR: _Figures(copies=range(2), block=_FIGURE),
    pb.CARD_KIND_MONSTER: _Figures(attack=_FIGURE, hp=_FIGURE),
    pb.CARD_KIND_UPGRADE: _Figures(attack=_FIGURE_OR_NONE, block=_FIGURE_OR_NONE),
    pb.CARD_KIND_SPELL: _Figures(),
    pb.CARD_KIND_CURSE: _Figures(),
}
_OTHERS = (pb.TARGET_FOE, pb.TARGET_RIVAL, pb.TARGET_MONSTER)
_ANYONE = (pb.TARGET_SELF, pb.TARGET_FIGHTER, *_OTHERS)
_EFFECTS = {
    pb.CARD_KIND_SPELL: {
        pb.EFFECT_KIND_DAMAGE: _Shape(targets=_OTHERS),
        pb.EFFECT_KIND_HEAL: _Shape(targets=_ANYONE),
        pb.EFFECT_KIND_INSTANT_KILL: _Shape(_NEVER, (pb.TARGET_MONSTER,)),
        pb.EFFECT_KIND_STRENGTHEN: _Shape(targets=_ANYONE),
        pb.EFFECT_KIND_WEAKEN: _Shape(targets=_ANYONE),
        pb.EFFECT_KIND_WARD: _Shape(targets=_ANYONE),
        pb.EFFECT_KIND_FORCE_ATTACK: _Shape(_NEVER, _ANYONE),
        pb.EFFECT_KIND_FORCE_MISS: _Shape(_NEVER, _ANYONE),
        pb.EFFECT_KIND_REROLL: _Shape(_NEVER, _ANYONE),
        pb.EFFECT_KIND_STEAL_GOLD: _Shape(targets=(pb.TARGET_RIVAL,)),
    },
    pb.CARD_KIND_CURSE: {
        pb.EFFECT_KIND_DAMAGE: _Shape(turns=_TURNS_OR_NONE),
        pb.EFFECT_KIND_WEAKEN: _Shape(turns=_TURNS),
        pb.EFFECT_KIND_CORRODE: _Shape(turns=_TURNS),
        pb.EFFECT_KIND_SILENCE: _Shape(_NEVER, turns=_TURNS),
        pb.EFFECT_KIND_LOSE_GOLD: _Shape(),
    },
}
_NEEDED = (
    ((pb.CARD_KIND_WEAPON,), GEAR_LAID_OUT, "weapons", "the draft"),
    ((pb.CARD_KIND_ARMOUR,), GEAR_LAID_OUT, "armours", "the draft"),
    ((pb.CARD_KIND_MONSTER,), _SEATS * D4, "monsters, counting copies,", "a round in which all roll a 4"),
    (AUCTION_KINDS, D4, "upgrades, spells and curses, counting copies,", "an auction"),
)


def card_set_problems(card_set: pb.CardSet) -> Iterator[Problem]:
    yield from card_problems(card_set.cards, _faults)
    for kinds, least, what, purpose in _NEEDED:
        count = sum(copies(card) for card in card_set.cards if card.kind in kinds)
        if count < least:
            yield Problem(f"The set needs at least {least} {what} for {purpose}, and has {count}.")
    spells = sum(card.kind == pb.CARD_KIND_SPELL for card in card_set.cards)
    if spells > MAX_SPELLS:
        yield Problem(f"A set has at most {MAX_SPELLS} different spells, not {spells}.")


def _faults(card: pb.Card) -> Iterator[Fault]:
    if card.kind not in _FIGURES:
        yield "kind", f"must be {words(pb.CardKind)}"
        return
    kind = word(pb.CardKind, card.kind)
    where = f"on {'an' if kind[0] in 'au' else 'a'} {kind}"
    for path, limits in _FIGURES[card.kind]._asdict().items():
        yield from _figure_faults(path, getattr(card, path), limits, where)
    if card.kind == pb.CARD_KIND_UPGRADE and not (card.attack or card.block):
        yield "attack", "is missing. An upgrade needs an attack, a block or both"
    if card.kind in _EFFECTS:
        yield from _effect_faults(card.effect, _EFFECTS[card.kind], where)
    else:
        for field, value in card.effect.ListFields():
            yield from needless(f"effect.{field.name}", value, where)


def _effect_faults(effect: pb.Effect, shapes: dict[pb.EffectKind.ValueType, _Shape], where: str) -> Iterator[Fault]:
    if effect.kind not in shapes:
        yield "effect.kind", f"{where} must be {words(pb.EffectKind, shapes)}"
        return
    shape, where = shapes[effect.kind], f"{where} with the effect {word(pb.EffectKind, effect.kind)}"
    yield from _figure_faults("effect.amount", effect.amount, shape.amount, where)
    yield from _figure_faults("effect.turns", effect.turns, shape.turns, where)
    if not shape.targets:
        yield from needless("effect.target", effect.target, "on a curse, which always falls on the killer")
    elif effect.target not in shape.targets:
        yield "effect.target", f"{where} must be {words(pb.Target, shape.targets)}"


def _figure_faults(path: str, value: int, limits: range, where: str) -> Iterator[Fault]:
    return needless(path, value, where) if limits == _NEVER else outside(path, value, limits)
