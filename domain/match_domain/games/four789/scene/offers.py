"""Each legal action in words."""

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.playing_cards import card_of
from match_domain.engine.questions import open_questions
from match_domain.games.four789 import dealing, declaring
from match_domain.games.four789.lanes import FRONT, lane_of, row_of
from match_domain.games.four789.scene.words import battlements, named, target, units_on, with_effect
from match_domain.games.four789.state import ROYALS, SEVENS, Engagement, Phase, State
from match_domain.games.four789.turns import QUESTIONS
from match_domain.scenes.parts import counted, short

_DECLINING = {
    "reinforce": "hold the commander back",
    "taunt": "do not taunt",
    "answer": "ignore the Taunt, and choose engagements as usual",
    "redraw": "stand on these cards",
    "smokescreen": "fire no smokescreen",
    "spy": "keep no spy",
    "commander": "leave the command as it is",
}
_TARGETS = {pb.TARGET_UNIT: "Engage a unit", pb.TARGET_LANE: "Engage a lane", pb.TARGET_ROW: "Engage a row"}


def offer(state: State, seat: int, action: Message) -> tuple[str, str]:
    match action:
        case pb.Muster():
            return f"Muster on {action.cell}", named(action.card)
        case pb.Reinforce():
            return f"Reinforce battlement {action.battlement}", named(action.card)
        case pb.Appoint():
            return _appointment(state, seat, action)
        case pb.Taunt():
            return "Taunt", "dare the whole wall to fight these three 10s"
        case pb.AcceptTaunt():
            return "Accept the Taunt", _fight(state, declaring.taunt_engagement(state))
        case pb.EngageUnit() | pb.EngageLane() | pb.EngageRow():
            engagement = declaring.engagement_of(state, action)
            return _TARGETS[engagement.target], _fight(state, engagement)
        case pb.Fight():
            return "Fight", f"begin, with {counted(len(state.engagements), 'engagement')} declared"
        case pb.Call():
            return "Call", f"{counted(action.count, 'card')} of the {state.sides[seat].still_due} still due"
        case pb.Redraw():
            left = counted(dealing.REDRAWS - state.sides[seat].redraws, "redraw")
            return "Redraw", f"{named(action.card)}, with {left} left and {_score(state, seat)}"
        case pb.FireSmokescreen():
            lane = action.battlement
            return f"Smokescreen: withdraw battlement {lane}", f"gain the spy {with_effect(action.card)}"
        case pb.KeepSpy():
            return "Keep a spy", with_effect(action.card)
        case pb.Move():
            lane = lane_of(action.target)
            charges = row_of(action.target) == FRONT and bool(state.wall[lane]) and lane not in state.damaged
            charge = f", charging battlement {lane}" * charges
            return f"Move {units_on(state, [action.origin])}", f"to {action.target}{charge}"
        case pb.EndAdvance():
            return "End the advance", "the other units stay where they are"
    question, _ = open_questions(QUESTIONS, state)[seat]
    score = f", with {_score(state, seat)}" if state.phase is Phase.DEAL else ""
    return "Decline", _DECLINING[question.word] + score


def _fight(state: State, engagement: Engagement) -> str:
    sevens, royals = (dealing.cards_due(state, seat, engagement) for seat in (SEVENS, ROYALS))
    aim = target(state, engagement.target, engagement.cells)
    return f"{battlements(engagement.battlements)} against {aim}: {counted(sevens, 'card')} to {royals}"


def _score(state: State, seat: int) -> str:
    own, enemy = (
        dealing.total(state.sides[side], state.engagements[0]).points for side in (seat, ROYALS + SEVENS - seat)
    )
    return f"{counted(own, 'point')} against {enemy}"


def _appointment(state: State, seat: int, action: pb.Appoint) -> tuple[str, str]:
    former = state.sides[seat].commander
    if former is None:
        return "Deploy the commander" if state.phase is Phase.REINFORCE else "Take a commander", with_effect(
            action.card
        )
    posts = [f" from battlement {lane}" for lane, stack in state.wall.items() if card_of(action.card) in stack]
    return f"Replace commander {short(former)}", with_effect(action.card) + "".join(posts)
