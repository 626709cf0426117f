"""The lasting effects, and each seat's line, hand and standing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from match_domain.games.friends.calculation import at_risk, totals
from match_domain.games.friends.card_text import STAT_NAMES, text_of
from match_domain.games.friends.scene.taps import deck_piece, friend_piece, hand_piece, sideboard_piece
from match_domain.games.friends.scene.words import Words, brief
from match_domain.games.friends.state import Lasting, Phase, Spot, State
from match_domain.scenes.parts import CardRow, Counters, Face, Legend, Part
from match_domain.scenes.wording import Values, card_backs

_LEGEND = Legend(
    "Marks",
    [
        *((f"{name[0]}:", name) for name in STAT_NAMES.values()),
        ("↑S:", "targets the highest Strike"),
        ("↓R:", "targets the lowest Resilience"),
        ("struck:", "Strike taken"),
        ("at risk:", "would be abandoned and score nothing"),
        ("idea:", "its idea is unused"),
    ],
)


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
    return [*parts, _LEGEND]


def _compact(state: State) -> bool:
    """More than two seats fit a screen only if nothing takes more room than it must."""
    return len(state.sides) > 2


def _listed(words: Words, effect: Lasting) -> Face:
    note, text = words.effect(effect), text_of(words.state.card_at(effect.source))
    if _compact(words.state):
        note, text = words.brief_effect(effect), f"In effect: {note}. {text}"
    return Face(words.own(effect.source), note, text, seat=effect.source.seat)


def _side(words: Words, seat: int) -> list[Part]:
    state, side = words.state, words.state.sides[seat]
    counts: Values = [("Lasting Prestige", side.lasting_prestige)]
    if seat not in state.playing:
        return [Counters("Resigned", counts, seat)]
    counts += [("Prestige", prestige(state, seat)), ("Stack", len(side.stack))]
    rows = [CardRow("Line", [_in_line(words, spot) for spot in state.figures if spot.seat == seat], seat)]
    if side.swaps_left and side.sideboard.known:
        rows += _swappable(state, seat)
    elif side.hand.known or not _compact(state):
        rows.append(CardRow("Hand", _held(state, seat, side.hand.known, hand_piece) + card_backs(side.hand), seat))
    else:
        counts.append(("Hand", len(side.hand)))
    parts: list[Part] = [Counters("Standing", counts + [("Swaps left", side.swaps_left)] * bool(side.swaps_left), seat)]
    parts += [row for row in rows if row.cards or not _compact(state)]
    if side.leaving:
        swaps = [(old, f"for {new}") for old, new in zip(side.leaving, side.entering, strict=True)]
        parts.append(Counters("Swapping", swaps, seat))
    return parts


def _swappable(state: State, seat: int) -> Iterator[CardRow]:
    """The cards that have yet to be swapped. Any of the deck may go, so all of it takes the place of the hand."""
    side = state.sides[seat]
    deck = Counter([*side.stack.known, *side.hand.known, *(card.name for card in side.line)]) - Counter(side.leaving)
    sideboard = Counter(side.sideboard.known) - Counter(side.entering)
    yield CardRow("Deck", _held(state, seat, sorted(deck.elements()), deck_piece), seat)
    yield CardRow("Sideboard", _held(state, seat, sideboard.elements(), sideboard_piece), seat)


def _held(state: State, seat: int, names: Iterable[str], piece: Callable[[int, str], str]) -> list[Face]:
    cards = [state.cards[name] for name in names]
    return [Face(card.name, f"cost {card.cost}", text_of(card), piece=piece(seat, card.name)) for card in cards]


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
    fallen = spot in state.abandoned
    return Face(words.own(spot), ", ".join(notes), text_of(card), fallen=fallen, piece=friend_piece(spot))


def prestige(state: State, seat: int) -> int:
    """What the seat would total if the round ended now."""
    return totals(state.sides, state.figures, at_risk(state.figures, state.counters))[seat]
