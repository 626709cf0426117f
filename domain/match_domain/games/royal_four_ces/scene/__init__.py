"""Royal Four-Ces in sentences and on the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from google.protobuf.message import Message

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.games.royal_four_ces.scene.decisions import situation, why_no_choice
from match_domain.games.royal_four_ces.scene.offers import offer
from match_domain.games.royal_four_ces.scene.reasons import reason
from match_domain.games.royal_four_ces.scene.sentences import Sentences
from match_domain.games.royal_four_ces.scene.table import table
from match_domain.games.royal_four_ces.scene.taps import taps
from match_domain.games.royal_four_ces.state import State
from match_domain.scenes.parts import Line, Part, Roll
from match_domain.scenes.scene import Scene


class RoyalFourCesScene(Scene[State]):
    conditions: ClassVar = {
        "royals_felled": "with the fall of the last Royal",
        "zones_locked": "by locking all four zones",
        "turn_limit": "at the turn limit",
    }
    prompts: ClassVar = {
        "suit": "pick your suit",
        "place": "place a card on the grid",
        "turn": "act, or end your turn",
        "pledge": "pay for the strike with cards on the grid",
        "counter": "counter, or let the roll stand",
        "aim": "aim the strike",
        "spread": "spread the strike",
        "discard": "discard a card",
    }

    def __init__(self, state: State, names: Sequence[str]) -> None:
        super().__init__(state, names)
        self._sentences = Sentences(state, self.name)

    def tell(self, event: Message) -> Line:
        return replace(self._sentences.tell(event), reason=reason(self.state, self.name, event))

    def table(self) -> list[Part]:
        return table(self.state, self.name)

    def offer(self, seat: int, action: Message) -> tuple[str, str]:
        return offer(self.state, self.name, seat, action)

    def taps(self, seat: int, action: Message) -> tuple[str, ...]:
        return taps(self.state, seat, action)

    def situation(self, seat: int) -> str:
        return situation(self.state, seat)

    def why_no_choice(self, seat: int) -> str:
        return why_no_choice(self.state)

    def standing(self, seat: int) -> dict[str, int]:
        markers = sum(self.state.sides[seat].markers.values())
        return {"Soul markers": markers, "Zones locked": self.state.zones_locked_by(seat)}

    def rolls(self, event: Message) -> list[Roll]:
        match event:
            case pb.FieldDieRolled():
                return [Roll(event.seat, "Field die", event.roll, 6)]
            case pb.RangeStrikeRolled() | pb.CounterRolled():
                return [Roll(event.seat, "Range die", event.roll, 8)]
        return []


SCENE = RoyalFourCesScene
