"""4789 in sentences and on the table."""

from dataclasses import replace
from typing import ClassVar

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.games.four789.scene.decisions import situation
from match_domain.games.four789.scene.offers import offer
from match_domain.games.four789.scene.reasons import reason
from match_domain.games.four789.scene.sentences import tell
from match_domain.games.four789.scene.table import table
from match_domain.games.four789.scene.taps import taps
from match_domain.games.four789.state import SEVENS, State
from match_domain.scenes.parts import Line, Part, Roll
from match_domain.scenes.scene import Scene


class Four789Scene(Scene[State]):
    conditions: ClassVar = {
        "kings_slain": "with three Kings slain",
        "battlements_destroyed": "with two battlements destroyed",
        "wall_held": "by holding the wall to the turn limit",
    }
    prompts: ClassVar = {
        "muster": "place a new unit",
        "reinforce": "reinforce the wall",
        "taunt": "taunt, or decline",
        "answer": "accept or decline the taunt",
        "engage": "declare an engagement",
        "call": "call the cards that are due",
        "redraw": "redraw your lowest card, or decline",
        "smokescreen": "fire a smokescreen, or decline",
        "spy": "keep a 6 as a spy, or decline",
        "commander": "settle who commands",
        "advance": "move your units",
    }

    def tell(self, event: Message) -> Line:
        line = tell(self.state, {seat: self.name(seat) for seat in self.state.sides}, event)
        return replace(line, reason=reason(self.state, event))

    def table(self) -> list[Part]:
        return table(self.state)

    def offer(self, seat: int, action: Message) -> tuple[str, str]:
        return offer(self.state, seat, action)

    def taps(self, seat: int, action: Message) -> tuple[str, ...]:
        return taps(self.state, seat, action)

    def situation(self, seat: int) -> str:
        return situation(self.state, seat)

    def standing(self, seat: int) -> dict[str, int]:
        state = self.state
        if seat == SEVENS:
            return {
                "Units": sum(map(len, state.wall.values())),
                "Kings or battlements taken": len(state.slain_kings),
            }
        return {"Units": len(state.units), "Kings or battlements taken": len(state.destroyed)}

    def rolls(self, event: Message) -> list[Roll]:
        if not isinstance(event, pb.CardsDealt):
            return []
        return [Roll(event.seat, "Dice card", card.rank, 6) for card in event.cards]


SCENE = Four789Scene
