"""Each legal action in words: what it does, and what it costs."""

from dataclasses import replace

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.game import other
from match_domain.engine.playing_cards import JACK, KING, QUEEN, TEN, Card, card_of
from match_domain.engine.questions import open_questions
from match_domain.games.four789 import dealing, declaring, losses
from match_domain.games.four789.lanes import FRONT, lane_of, row_of
from match_domain.games.four789.scene.odds import fight_odds, percent, redraw_odds
from match_domain.games.four789.scene.words import battlements, named, target, units_on, with_effect
from match_domain.games.four789.state import DIAMONDS, ROYALS, SEVENS, Engagement, Phase, State
from match_domain.games.four789.turns import QUESTIONS
from match_domain.scenes.parts import counted, listed, short

_DECLINING = {
    "muster": "bring no more units in this turn",
    "reinforce": "hold the commander back; it comes free with the first damage",
    "taunt": "do not taunt",
    "answer": "ignore the Taunt at no cost, and choose engagements as usual",
    "redraw": "stand on these cards",
    "smokescreen": "fire no smokescreen, and let the totals stand",
    "spy": "keep no spy",
    "commander": "leave the command as it is",
}
_TARGETS = {pb.TARGET_UNIT: "Engage a unit", pb.TARGET_LANE: "Engage a lane", pb.TARGET_ROW: "Engage a row"}
_UNITS = {
    TEN: "1 card, moves 1",
    JACK: "1 card, moves 2 and leaps",
    QUEEN: "2 cards, moves 2",
    KING: "3 cards, moves 1",
}


def offer(state: State, seat: int, action: Message) -> tuple[str, str]:
    match action:
        case pb.Muster():
            return f"Muster on {action.cell}", _new_unit(state, card_of(action.card))
        case pb.Reinforce():
            return f"Reinforce battlement {action.battlement}", _reinforcement(state, action)
        case pb.Appoint():
            return _appointment(state, seat, card_of(action.card))
        case pb.Taunt():
            return (
                "Taunt",
                f"dare the whole wall to fight these 10s: {_odds(state, seat, declaring.taunt_engagement(state))}",
            )
        case pb.AcceptTaunt():
            return "Accept the Taunt", f"{_fight(state, declaring.taunt_engagement(state))}; no other fight this turn"
        case pb.EngageUnit() | pb.EngageLane() | pb.EngageRow():
            engagement = declaring.engagement_of(state, action)
            return _TARGETS[engagement.target], _fight(state, engagement)
        case pb.Fight():
            return "Fight", f"begin, with {counted(len(state.engagements), 'engagement')} declared"
        case pb.Call():
            return "Call", f"{counted(action.count, 'card')} of the {state.sides[seat].still_due} still due"
        case pb.Redraw():
            return "Redraw", _redraw(state, seat, card_of(action.card))
        case pb.FireSmokescreen():
            return f"Smokescreen: withdraw battlement {action.battlement}", _smokescreen(state, action)
        case pb.KeepSpy():
            return "Keep a spy", _spy(state, seat, card_of(action.card))
        case pb.Move():
            return f"Move {units_on(state, [action.origin])}", _move(state, action)
        case pb.EndAdvance():
            return "End the advance", "the other units stay where they are"
    question, _ = open_questions(QUESTIONS, state)[seat]
    return "Decline", _DECLINING[question.word]


def _new_unit(state: State, card: Card) -> str:
    fate = ""
    if card.rank == KING:
        last = len(state.slain_kings) + 1 == losses.KINGS_TO_SLAY
        fate = f", leads; {'you lose if he is slain' if last else 'can command if slain'}"
    elif card.rank == TEN:
        fate = f"; {'returns' if losses.returns(state, card) else 'lost'} if beaten"
    return f"{short(card)}: {_UNITS[card.rank]}{fate}"


def _reinforcement(state: State, action: pb.Reinforce) -> str:
    units = len(state.wall[action.battlement]) + 1
    cards = counted(dealing.battlement_cards(state, units), "card")
    return f"{named(action.card)}: {cards}, and falls at {units} damage"


def _appointment(state: State, seat: int, card: Card) -> tuple[str, str]:
    side, commander = state.sides[seat], with_effect(card.shown)
    if any(spy.suit == card.suit for spy in side.spies):
        commander = f"{short(card)} (adds nothing to your spy of that suit)"
    if state.phase is Phase.REINFORCE:
        wait = ", but idle until the first damage, when it would come free" * side.commander_waits
        return "Deploy the commander", f"{commander} for one reinforcement{wait}"
    if side.commander is None:
        return "Take a commander", f"{commander}, at no cost"
    posts = [f" from battlement {lane}" for lane, stack in state.wall.items() if card in stack]
    return f"Replace commander {short(side.commander)}", commander + "".join(posts)


def _fight(state: State, engagement: Engagement) -> str:
    aim = target(state, engagement.target, engagement.cells)
    if engagement.target != pb.TARGET_UNIT:
        aim += f" ({' '.join(short(state.units[cell]) for cell in engagement.cells)})"
    besieged = losses.besieged(state, engagement)
    risk = f"; a loss damages {listed(besieged)}" if besieged else ""
    leaves = "; it leaves the row" if declaring.declared_row(state) else ""
    return f"{battlements(engagement.battlements)} against {aim}: {_odds(state, SEVENS, engagement)}{risk}{leaves}"


def _odds(state: State, seat: int, engagement: Engagement) -> str:
    """The seat's own cards and chance come first."""
    own, enemy = (dealing.cards_due(state, side, engagement) for side in (seat, other(seat)))
    own_bonus, enemy_bonus = (_bonus(state, side, engagement) for side in (seat, other(seat)))
    cards = f"{counted(own, 'card')}{own_bonus} to {enemy}{enemy_bonus}"
    odds = fight_odds(state, engagement)
    if odds is None:
        return cards
    win, lose = map(percent, odds if seat == ROYALS else reversed(odds))
    redraws = " before redraws" * any(side.has(DIAMONDS) for side in state.sides.values())
    return f"{cards}, win {win}, lose {lose}{redraws}"


def _bonus(state: State, seat: int, engagement: Engagement) -> str:
    cards = dealing.cards_due(state, seat, engagement)
    points = dealing.bonus_points(state.sides[seat], cards, len(engagement.battlements))
    return f" (+{counted(points, 'point')})" if points else ""


def _redraw(state: State, seat: int, card: Card) -> str:
    odds = redraw_odds(state, card)
    chances = f" (higher {percent(odds[0])}, lower {percent(odds[1])})" if odds else ""
    left = counted(dealing.REDRAWS - state.sides[seat].redraws, "redraw")
    return f"{short(card)} for a new card{chances}, with {left} left this turn"


def _spy(state: State, seat: int, card: Card) -> str:
    side = state.sides[seat]
    effect = f"{short(card)} (an effect that you have already)" if side.has(card.suit) else with_effect(card.shown)
    return f"{effect}, for good, as spy {len(side.spies) + 1} of {dealing.MAX_SPIES}"


def _smokescreen(state: State, action: pb.FireSmokescreen) -> str:
    lane = action.battlement
    hit = f" and hits {lane}" * bool(losses.hitting(state, state.units.keys() & {f"{lane}{FRONT}"}))
    return f"keep {_spy(state, SEVENS, card_of(action.card))}; this deal is void, and lane {lane} goes free{hit}"


def _move(state: State, action: pb.Move) -> str:
    unit, lane = state.units[action.origin], lane_of(action.target)
    units = {action.target if cell == action.origin else cell: card for cell, card in state.units.items()}
    led = dealing.strength(replace(state, units=units), action.target) > dealing.STRENGTH[unit.rank]
    move = f"to {action.target}{', with +1 card from a King' * led}"
    if row_of(action.target) != FRONT:
        return move
    if lane in state.destroyed:
        stuck = unit.rank == QUEEN and not state.version.queens_sidestep
        return f"{move}, before a ruin{', where she is stuck for good' * stuck}"
    if state.version.charge and losses.can_be_hit(state, lane):
        return f"{move}, charging battlement {lane}"
    return f"{move}, to attack battlement {lane} from the next turn"
