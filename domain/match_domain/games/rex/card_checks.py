"""RX24: what a card set may hold."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex.cards import AUCTION_KINDS, D4, GEAR_LAID_OUT, copies
from match_domain.match.errors import quoted
from match_domain.match.spec import Problem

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
    for row, card in enumerate(card_set.cards):
        for path, complaint in _complaints(card):
            yield Problem(f"{quoted(card.name)}: {complaint}", row, path)
    for kinds, least, what, purpose in _NEEDED:
        count = sum(copies(card) for card in card_set.cards if card.kind in kinds)
        if count < least:
            yield Problem(f"The set needs at least {least} {what} for {purpose}, and has {count}.")
    spells = sum(card.kind == pb.CARD_KIND_SPELL for card in card_set.cards)
    if spells > MAX_SPELLS:
        yield Problem(f"A set has at most {MAX_SPELLS} different spells, not {spells}.")


def _complaints(card: pb.Card) -> Iterator[tuple[str, str]]:
    if card.kind not in _FIGURES:
        yield "kind", f"a card's kind is {_either(map(_kind_word, _FIGURES))}."
        return
    kind = _kind_word(card.kind)
    noun = f"{'an' if kind[0] in 'au' else 'a'} {kind}"
    for path, allowed in _FIGURES[card.kind]._asdict().items():
        yield from _out_of_range(noun, path, getattr(card, path), allowed)
    if card.kind == pb.CARD_KIND_UPGRADE and not (card.attack or card.block):
        yield "attack", "an upgrade needs an attack, a block or both."
    if card.kind in _EFFECTS:
        yield from _effect_complaints(kind, card.effect, _EFFECTS[card.kind])
    else:
        for field, _ in card.effect.ListFields():
            yield f"effect.{field.name}", f"{noun} has no effect. Leave effect.{field.name} out."


def _effect_complaints(
    kind: str, effect: pb.Effect, shapes: dict[pb.EffectKind.ValueType, _Shape]
) -> Iterator[tuple[str, str]]:
    if effect.kind not in shapes:
        yield "effect.kind", f"a {kind}'s effect is {_either(map(_effect_word, shapes))}."
        return
    shape, noun = shapes[effect.kind], f"a {kind} with the effect {_effect_word(effect.kind)}"
    yield from _out_of_range(noun, "effect.amount", effect.amount, shape.amount)
    yield from _out_of_range(noun, "effect.turns", effect.turns, shape.turns)
    if shape.targets and effect.target not in shape.targets:
        words = (pb.Target.Name(target).removeprefix("TARGET_").lower() for target in shape.targets)
        yield "effect.target", f"{noun} needs the target {_either(words)}."
    elif effect.target and not shape.targets:
        yield "effect.target", "a curse always falls on the killer. Leave effect.target out."


def _out_of_range(noun: str, path: str, value: int, allowed: range) -> Iterator[tuple[str, str]]:
    if value in allowed:
        return
    if allowed == _NEVER:
        yield path, f"{path} means nothing on {noun}. Leave it out."
    else:
        limits = f"1 to {allowed[-1]}" if allowed[-1] > 1 else "1"
        yield path, f"{path} on {noun} must be {limits}, not {value}."


def _kind_word(kind: pb.CardKind.ValueType) -> str:
    return pb.CardKind.Name(kind).removeprefix("CARD_KIND_").lower()


def _effect_word(kind: pb.EffectKind.ValueType) -> str:
    return pb.EffectKind.Name(kind).removeprefix("EFFECT_KIND_").lower()


def _either(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} or {last}" if first else last
