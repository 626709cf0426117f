"""The lasting effects, and each seat's line, hand and standing."""

from match_domain.games.friends.calculation import at_risk, totals
from match_domain.games.friends.card_text import text_of
from match_domain.games.friends.scene.words import Words, brief
from match_domain.games.friends.state import Lasting, Phase, Spot, State
from match_domain.scenes.parts import CardRow, Counters, Face, Part
from match_domain.scenes.wording import Values, card_backs


def table(words: Words) -> list[Part]:
    state = words.state
    parts: list[Part] = []
    if state.round:
        values: Values = [("Round", f"{state.round} of {max(state.round, state.rounds)}")]
        if state.active:
            values.append(("To act", words.name(state.active)))
        if state.passes:
            values.append(("Passes in a row", state.passes))
        parts.append(Counters("Match", values))
    if state.effects:
        parts.append(CardRow("Effects, newest first", [_listed(words, effect) for effect in state.effects]))
    for seat in state.sides:
        parts += _side(words, seat)
    return parts


def _listed(words: Words, effect: Lasting) -> Face:
    text = text_of(words.state.card_at(effect.source))
    return Face(words.own(effect.source), words.effect(effect), text, seat=effect.source.seat)


def _side(words: Words, seat: int) -> list[Part]:
    state, side = words.state, words.state.sides[seat]
    counts: Values = [("Lasting Prestige", side.lasting_prestige)]
    if seat not in state.playing:
        return [Counters("Resigned", counts, seat)]
    counts += [("Prestige", prestige(state, seat)), ("Stack", len(side.stack))]
    hand = [_held(words, name) for name in side.hand.known] + card_backs(side.hand)
    parts: list[Part] = [
        Counters("Standing", counts + [("Swaps left", side.swaps_left)] * bool(side.swaps_left), seat),
        CardRow("Line", [_in_line(words, spot) for spot in state.figures if spot.seat == seat], seat),
        CardRow("Hand", hand, seat),
    ]
    if side.swaps_left and side.sideboard.known:
        parts.append(CardRow("Sideboard", [_held(words, name) for name in side.sideboard.known], seat))
    if side.leaving:
        swaps = [(old, f"for {new}") for old, new in zip(side.leaving, side.entering, strict=True)]
        parts.append(Counters("Swapping", swaps, seat))
    return parts


def _held(words: Words, name: str) -> Face:
    card = words.state.cards[name]
    return Face(name, f"cost {card.cost}", text_of(card))


def _in_line(words: Words, spot: Spot) -> Face:
    state, card = words.state, words.state.card_at(spot)
    notes = [brief(state.figures[spot])]
    if spot in state.abandoned:
        notes.append("abandoned")
    elif state.counters[spot]:
        notes.append(f"struck {state.counters[spot]}")
    if spot not in state.abandoned and spot in at_risk(state.figures, state.counters):
        notes.append("at risk")
    if card.idea and spot not in state.ideas_used and state.phase is not Phase.BETWEEN_ROUNDS:
        notes.append("idea")
    return Face(words.own(spot), ", ".join(notes), text_of(card), fallen=spot in state.abandoned)


def prestige(state: State, seat: int) -> int:
    """What the seat would total if the round ended now."""
    return totals(state.sides, state.figures, at_risk(state.figures, state.counters))[seat]
