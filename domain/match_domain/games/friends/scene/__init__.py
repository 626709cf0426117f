"""Friends in sentences and on the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.scene.decisions import situation, why_no_choice
from match_domain.games.friends.scene.offers import offer
from match_domain.games.friends.scene.reasons import reason
from match_domain.games.friends.scene.sentences import Sentences
from match_domain.games.friends.scene.table import prestige, table
from match_domain.games.friends.scene.taps import taps
from match_domain.games.friends.scene.words import Words
from match_domain.games.friends.state import State
from match_domain.scenes.parts import Line, Part, Roll
from match_domain.scenes.scene import Scene


class FriendsScene(Scene[State]):
    conditions: ClassVar = {
        "lasting_prestige": "with the most Lasting Prestige",
        "round_limit": "after three extra rounds",
    }
    prompts: ClassVar = {
        "turn": "take your turn",
        "choose": "choose a Friend for your first card's action",
        "swap": "swap cards with your sideboard, or finish",
    }
    mild_actions = (pb.DrawCard,)

    def __init__(self, state: State, names: Sequence[str]) -> None:
        super().__init__(state, names)
        self._words = Words(state, self.name)
        self._sentences = Sentences(self._words)

    def tell(self, event: Message) -> Line:
        return replace(self._sentences.tell(event), reason=reason(self.state, event))

    def table(self) -> list[Part]:
        return table(self._words)

    def offer(self, seat: int, action: Message) -> tuple[str, str]:
        return offer(self._words, seat, action)

    def taps(self, seat: int, action: Message) -> tuple[str, ...]:
        return taps(self.state, seat, action)

    def situation(self, seat: int) -> str:
        return situation(self.state, seat)

    def why_no_choice(self, seat: int) -> str:
        return why_no_choice(self.state)

    def standing(self, seat: int) -> dict[str, int]:
        return {"Lasting Prestige": self.state.sides[seat].lasting_prestige, "Prestige": prestige(self.state, seat)}

    def rolls(self, event: Message) -> list[Roll]:
        """Friends has no dice."""
        return []


SCENE = FriendsScene
