"""Says which rule stands against an action that is not legal. It reads nothing that the seat cannot see."""

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.errors import MatchError, illegal, quoted
from match_domain.engine.playing_cards import ACE, JACK, KING, QUEEN, TEN, card_if_shown, card_of, rank_name
from match_domain.engine.text import either
from match_domain.games.four789 import advancing, dealing, declaring, losses, reinforcing
from match_domain.games.four789.lanes import FRONT, LANES, lane_of, row_of
from match_domain.games.four789.state import NINE, ROYALS, SEVEN, SEVENS, SIX, Phase, State

_EXPECTED: dict[str, tuple[tuple[type[Message], ...], str, str]] = {
    "muster": ((pb.Muster,), "SV7", "The Royals must place their new units first."),
    "reinforce": (
        (pb.Reinforce, pb.Appoint),
        "SV8",
        "The Sevens must reinforce first. They may stop early only when no unit fits on the wall.",
    ),
    "taunt": ((), "SV20", "The Royals must taunt or decline to first."),
    "answer": ((), "SV20", "The Taunt must be accepted or declined first."),
    "engage": (
        (pb.EngageUnit, pb.EngageLane, pb.EngageRow),
        "SV10",
        "The Sevens must declare their engagements first, and at least one.",
    ),
    "call": ((pb.Call,), "SV14", "The cards that are due must be called first."),
    "redraw": ((pb.Redraw,), "SV27", "This side must redraw its lowest card or decline to first."),
    "smokescreen": ((pb.FireSmokescreen,), "SV29", "The Sevens must fire a smokescreen or decline to first."),
    "spy": ((pb.KeepSpy,), "SV29", "The Royals must keep a 6 as a spy or decline to first."),
    "commander": ((pb.Appoint,), "SV26", "After its loss, this side must settle who commands first."),
    "advance": ((pb.Move, pb.EndAdvance), "SV21", "The Royals must move their units first."),
}
_WAYS = {
    TEN: "A 10 takes one step forward, to an empty cell.",
    JACK: "A Jack goes one or two cells in a straight line to an empty cell, and leaps only along its lane.",
    QUEEN: "A Queen takes one or two steps forward or diagonally forward, through empty cells.",
    KING: "A King takes one step in any direction, to an empty cell.",
}


def objection(state: State, seat: int, question: str, action: Message) -> MatchError:
    kinds, rule, reminder = _EXPECTED[question]
    match action:
        case _ if not isinstance(action, kinds):
            pass
        case pb.Muster():
            return _against_muster(state, action)
        case pb.Reinforce():
            return _against_reinforcing(state, action)
        case pb.Appoint():
            return _against_appointing(state, seat)
        case pb.EngageUnit() | pb.EngageLane():
            return _against_battlement(state, action)
        case pb.EngageRow():
            return _against_row(state, action.row)
        case pb.Call():
            most = min(dealing.MAX_CALL, state.sides[seat].still_due)
            return illegal("SV14", f"This side may call 1 to {most} cards now, not {action.count}.")
        case pb.Redraw():
            lowest = either(dealing.lowest_cards(state.sides[seat]))
            return illegal("SV27", f"Only the lowest card can be redrawn: the {lowest}.")
        case pb.FireSmokescreen():
            aces = either(dealing.possible_spies(state.sides[seat], ACE))
            engaged = either(state.engagements[0].battlements)
            return illegal("SV29", f"A smokescreen needs the {aces}, and is fired from battlement {engaged}.")
        case pb.KeepSpy():
            sixes = either(dealing.possible_spies(state.sides[seat], SIX))
            return illegal("SV29", f"The spy must be a 6 just dealt to the Royals: the {sixes}.")
        case pb.Move():
            return _against_move(state, action)
        case pb.EndAdvance():
            bound = [cell for cell in advancing.free_units(state) if _nearer_targets(state, cell)]
            return illegal("SV21", f"The unit on {bound[0]} can get nearer the wall, so it must move.")
    return illegal(rule, reminder)


def _against_muster(state: State, action: pb.Muster) -> MatchError:
    card = card_if_shown(action.card)
    if card is None or card not in state.sides[ROYALS].supply.known or card in state.mustered.values():
        return illegal("SV3", "A new unit must be a card that is still in the Royals' supply.")
    first = reinforcing.FIRST_TURN[card.rank]
    if state.turn < first:
        return illegal("SV7", f"No {rank_name(card.rank)} may enter before turn {first}.")
    if card.rank == KING and reinforcing.king_mustered(state):
        return illegal("SV7", "Only one King may enter in a turn.")
    cells = either(reinforcing.muster_cells(state, reinforcing.ready_units(state)))
    return illegal("SV2", f"The next unit enters on {cells}, not on {quoted(action.cell)}.")


def _against_reinforcing(state: State, action: pb.Reinforce) -> MatchError:
    card, lane = card_if_shown(action.card), action.battlement
    if card is None or card not in state.sides[SEVENS].supply.known:
        return illegal("SV3", "A new unit must be a card that is still in the Sevens' supply.")
    if lane not in LANES:
        return _no_battlement(lane)
    if lane in state.destroyed:
        return illegal("SV5", f"Battlement {lane} is destroyed, and cannot be rebuilt.")
    if any(unit.rank == card.rank for unit in state.wall[lane]):
        return illegal("SV4", f"A battlement holds one unit of each rank, and {lane} has its {card.rank}.")
    if card.rank == NINE and not state.nines_allowed:
        return illegal("SV9", "9s must wait until every standing battlement has an 8, or all 8s are lost.")
    return _seven_first(state)


def _seven_first(state: State) -> MatchError:
    return illegal("SV8", f"A 7 must go on battlement {either(reinforcing.unmanned(state))} first.")


def _no_battlement(lane: str) -> MatchError:
    return illegal("SV2", f"The battlements are a, b and c. There is no {quoted(lane)}.")


def _against_appointing(state: State, seat: int) -> MatchError:
    side = state.sides[seat]
    if state.phase is Phase.REINFORCE and reinforcing.unmanned(state):
        return _seven_first(state)
    if state.phase is Phase.REINFORCE and side.commander:
        return illegal("SV26", "The Sevens can change their commander only after a battlement is damaged.")
    if seat == SEVENS and side.commander is None:
        spare = either(card for card in side.supply.known if card.rank == SEVEN)
        return illegal("SV24", f"The commander comes from the supply: the {spare}.")
    choices = (losses.royal_commanders if seat == ROYALS else losses.seven_commanders)(state, seat)
    cards = either(card_of(choice.card) for choice in choices if isinstance(choice, pb.Appoint))
    return illegal("SV25" if seat == ROYALS else "SV26", f"The new commander can only be the {cards}.")


def _against_battlement(state: State, action: pb.EngageUnit | pb.EngageLane) -> MatchError:
    lane = action.battlement
    if lane not in LANES:
        return _no_battlement(lane)
    if not state.wall[lane]:
        return illegal("SV11", f"Battlement {lane} has no unit to fight with.")
    if isinstance(action, pb.EngageLane) and action.lane != lane:
        return illegal("SV11", f"The only lane that battlement {lane} can engage is its own.")
    cells = declaring.units_in_lane(state, lane)
    if not cells:
        return illegal("SV11", f"Lane {lane} is empty, so its battlement can only fight a row.")
    if isinstance(action, pb.EngageUnit) and action.cell != cells[0]:
        return illegal("SV11", f"Battlement {lane} can single out only its lane's foremost unit, on {cells[0]}.")
    free = declaring.free_battlements(state)
    if lane not in free:
        return illegal("SV10", f"Battlement {lane} is already engaged.")
    if free == [lane] and declaring.declared_row(state):
        return illegal("SV10", f"Battlement {lane} is the last one left to fight the declared row.")
    return _already_engaged(state, cells)


def _against_row(state: State, row: int) -> MatchError:
    if not FRONT <= row <= state.rules.depth:
        return illegal("SV2", f"The rows are {FRONT} to {state.rules.depth}. There is no row {row}.")
    if declaring.declared_row(state):
        return illegal("SV11", "Only one row can be engaged in a turn.")
    cells = declaring.units_in_row(state, row)
    return _already_engaged(state, cells) if cells else illegal("SV11", f"Row {row} has no unit to engage.")


def _already_engaged(state: State, cells: list[str]) -> MatchError:
    engaged = next(cell for one in state.engagements for cell in one.cells if cell in cells)
    return illegal("SV10", f"The unit on {engaged} is already engaged, and no unit fights twice in a turn.")


def _nearer_targets(state: State, cell: str) -> list[str]:
    return advancing.nearer_targets(state, cell, advancing.reach(state, cell))


def _against_move(state: State, action: pb.Move) -> MatchError:
    origin, unit = action.origin, state.units.get(action.origin)
    if unit is None:
        return illegal("SV21", f"The Royals have no unit on {quoted(origin)}.")
    if origin in state.held:
        return illegal("SV18", f"A draw holds the unit on {origin} in place this turn.")
    if origin in state.moved:
        return illegal("SV21", f"The unit on {origin} has made its move this turn.")
    if action.target in advancing.reach(state, origin):
        nearer = either(_nearer_targets(state, origin))
        leap = "".join(f", unless it leaps back to {cell}" for cell in advancing.leaps_back(state, origin))
        return illegal("SV21", f"The unit on {origin} can get nearer the wall, so it must go to {nearer}{leap}.")
    if row_of(origin) == FRONT and unit.rank == QUEEN and not state.version.queens_sidestep:
        return illegal("SV22", "A Queen only goes forward, so one that has reached the wall stays where she is.")
    if row_of(origin) == FRONT and unit.rank in (TEN, QUEEN):
        ruin = "" if lane_of(origin) in state.destroyed else ", and only before a destroyed battlement"
        return illegal("SV23", f"At the wall, that unit can only step sideways to an empty cell{ruin}.")
    return illegal("SV22", _WAYS[unit.rank])
