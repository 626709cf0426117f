"""New units: the Royals' face-down muster, the Sevens' blind answer, and the reveal."""

from collections.abc import Sequence
from functools import cache

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.events import Emitted, partly_secret
from match_domain.engine.game import Game
from match_domain.engine.playing_cards import JACK, KING, QUEEN, SUITS, TEN, Card, card_of, naming_a_card
from match_domain.games.four789.declining import DECLINE, optional
from match_domain.games.four789.events import recurring
from match_domain.games.four789.lanes import row_cells
from match_domain.games.four789.state import EIGHT, HEARTS, NINE, ROYALS, SEVEN, SEVENS, State

FIRST_TURN = {TEN: 1, JACK: 2, QUEEN: 3, KING: 4}
LINE = 3
# In each of turns 1 and 2.
OPENING_REINFORCEMENTS = 2

appointing = naming_a_card(pb.Appoint)


@cache
def _muster(card: Card, cell: str) -> pb.Muster:
    return pb.Muster(card=card.shown, cell=cell)


@cache
def _reinforce(card: Card, battlement: str) -> pb.Reinforce:
    return pb.Reinforce(card=card.shown, battlement=battlement)


def ready_units(state: State) -> list[Card]:
    """The part of the Royals' supply that may appear by this turn (SV7). Face-down units are still in it."""
    return [card for card in state.sides[ROYALS].supply.known if FIRST_TURN[card.rank] <= state.turn]


def units_available(ready: Sequence[Card]) -> int:
    """The most that could come in one turn, with its one King (SV7)."""
    return len(ready) - max(0, [card.rank for card in ready].count(KING) - 1)


def units_owed(state: State, ready: Sequence[Card]) -> int:
    """After how many units the Royals may stop, though there is room for more (SV7).

    It is counted in the supply, which everyone sees, so stopping says nothing of what lies face down (G4).
    """
    return sum(card.rank != KING for card in ready) if state.version.kings_optional else len(ready)


def muster_cells(state: State, ready: Sequence[Card]) -> list[str]:
    """Where the next unit may go, from public facts only (SV7, SV27). The line fills from lane a on (G5)."""
    available = units_available(ready)
    depth, placed = state.rules.depth, len(state.mustered)
    entry = [cell for cell in row_cells(depth) if cell not in state.units]
    line = min(LINE if state.turn > 1 else 1, len(entry), available)
    if placed < line:
        last = max(state.mustered, default="")
        # Leave room for the units that have to follow this one.
        following = max(0, min(line, units_owed(state, ready)) - placed - 1)
        return [cell for cell in entry[: len(entry) - following] if cell > last]
    if placed == line < available and state.sides[ROYALS].has(HEARTS):
        return [cell for cell in row_cells(depth - 1) if cell not in state.units]
    return []


def may_muster(state: State) -> bool:
    return bool(muster_cells(state, ready_units(state)))


def king_mustered(state: State) -> bool:
    return any(card and card.rank == KING for card in state.mustered.values())


def musters(state: State, seat: int) -> list[Message]:
    ready = ready_units(state)
    cells = muster_cells(state, ready)
    placed, barred = state.mustered.values(), KING if king_mustered(state) else None
    ways = [_muster(card, cell) for cell in cells for card in ready if card.rank != barred and card not in placed]
    return [DECLINE, *ways] if ways and len(placed) >= units_owed(state, ready) else [*ways]


def last_unit_in_supply(state: State) -> bool:
    """Whether everyone can tell that one unit is left. Being left with one by a hidden King is a secret (G4)."""
    return len(ready_units(state)) == len(state.mustered) + 1


def muster(game: Game[State], action: pb.Muster) -> None:
    """Place a unit face down (SV6)."""
    game.emit_recurring(_mustered(card_of(action.card), action.cell))


@recurring
def _mustered(card: Card, cell: str) -> Emitted:
    return partly_secret(pb.UnitMustered(cell=cell), pb.UnitMustered(card=card.shown), [ROYALS])


def reinforcements_left(state: State) -> int:
    """How many more the Sevens get in this turn (SV8, SV27). Hearts count as soon as they have effect (SV24)."""
    usual = OPENING_REINFORCEMENTS if state.turn <= 2 else state.rules.sevens_per_turn
    return usual + state.sides[SEVENS].has(HEARTS) - state.reinforced


def unmanned(state: State) -> list[str]:
    return [lane for lane, stack in state.wall.items() if not stack and lane not in state.destroyed]


def reinforcements(state: State, seat: int) -> list[Message]:
    """The Sevens' ways to reinforce (SV3 to SV5, SV8, SV9, SV24).

    They place 7s while a battlement is unmanned, and then upgrades or the commander.
    """
    if not reinforcements_left(state):
        return []
    supply = state.sides[SEVENS].supply.known
    sevens = [card for card in supply if card.rank == SEVEN]
    if empty := unmanned(state):
        return [_reinforce(card, lane) for lane in empty for card in sevens]
    upgrades: list[Message] = []
    for lane in state.manned:
        present = [card.rank for card in state.wall[lane]]
        upgrades += [
            _reinforce(card, lane)
            for card in supply
            if card.rank not in present and (card.rank != NINE or state.nines_allowed)
        ]
    deployments = [appointing(card) for card in sevens]
    if upgrades:
        return [*upgrades, *deployments]
    return optional(state, SEVENS, pb.OFFER_COMMANDER, deployments)


def reinforce(game: Game[State], action: pb.Reinforce) -> None:
    game.emit(pb.BattlementReinforced(battlement=action.battlement, card=action.card))
    check_nines(game)


def check_nines(game: Game[State]) -> None:
    """Allow 9s once every standing battlement has an 8, or all 8s are lost (SV9)."""
    state = game.state
    if state.nines_allowed:
        return
    if all_upgraded(state) or sum(card.rank == EIGHT for card in state.sides[SEVENS].lost.known) == len(SUITS):
        game.emit(pb.NinesAllowed())


def all_upgraded(state: State) -> bool:
    standing = [stack for lane, stack in state.wall.items() if lane not in state.destroyed]
    return all(any(card.rank == EIGHT for card in stack) for stack in standing)


def reveal(game: Game[State]) -> None:
    """Turn the mustered units up (SV6)."""
    units = [pb.Unit(cell=cell, card=card.shown) for cell, card in game.state.mustered.items() if card]
    game.emit(pb.UnitsRevealed(units=units))
