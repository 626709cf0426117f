"""Why an event came about, where its sentence does not say. The state is as it was before the event."""

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.plays import may_play_or_draw
from match_domain.games.friends.state import State, spot_of
from match_domain.scenes.parts import listed


def reason(state: State, event: Message) -> str:
    match event:
        case pb.Passed() if event.forced and may_play_or_draw(state, event.seat):
            return "Stack and hand are empty, and no free idea is left."
        case pb.Passed() if event.forced:
            return "The smallest stack may not play or draw, and has no idea left that it can pay for."
        case pb.CardsDrawn() if event.reason == pb.DRAW_REASON_FORCED:
            return "The largest stack may not pass, the hand is empty, and no idea can be used."
        case pb.FriendStruck() if len(event.targets) > 1:
            return "They tie as its target, so each takes it all."
        case pb.FriendsAbandoned() if event.friends:
            spots = map(spot_of, event.friends)
            struck = [f"{state.counters[spot]} against {state.figures[spot].resilience}" for spot in spots]
            return f"Strikes have reached {'its' if len(struck) == 1 else 'their'} Resilience: {listed(struck)}."
        case pb.RoundScored() if event.leader:
            best, second, *_ = sorted((total.prestige for total in event.totals), reverse=True)
            return f"The gain is the lead: {best} - {second}."
        case pb.SwapsOffered():
            whole = event.limit == len(state.sides[event.seat].sideboard)
            return "That is the whole sideboard." if whole else "That is one for each point of the lead."
    return ""
