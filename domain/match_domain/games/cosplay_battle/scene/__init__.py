"""The cosplay battle in sentences and on the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.games.cosplay_battle.scene.decisions import situation, why_no_choice
from match_domain.games.cosplay_battle.scene.offers import offer
from match_domain.games.cosplay_battle.scene.reasons import reason
from match_domain.games.cosplay_battle.scene.sentences import Sentences
from match_domain.games.cosplay_battle.scene.table import table
from match_domain.games.cosplay_battle.scene.taps import taps
from match_domain.games.cosplay_battle.state import TEAM_SIZE, State
from match_domain.scenes.parts import Line, Part, Roll
from match_domain.scenes.scene import Scene


class CosplayBattleScene(Scene[State]):
    conditions: ClassVar = {
        "team_defeated": "with the defeat of a whole team",
        "ran_out": "on HP, as a seat has run out of cards",
        "turn_limit": "on HP at the turn limit",
        "best_of_three": "on rounds, in a best of three",
    }
    prompts: ClassVar = {
        "active": "choose your Active",
        "promote": "choose your next Active",
        "draw": "choose a pile to draw from",
        "replace": "bench the drawn card, or shuffle it back",
        "turn": "take your turn",
        "discard": "discard a card",
    }

    def __init__(self, state: State, names: Sequence[str]) -> None:
        super().__init__(state, names)
        self._sentences = Sentences(self.state, self.name)

    def tell(self, event: Message) -> Line:
        return replace(self._sentences.tell(event), reason=reason(self.state, self.name, event))

    def table(self) -> list[Part]:
        return table(self.state, self.name)

    def offer(self, seat: int, action: Message) -> tuple[str, str]:
        return offer(self.state, seat, action)

    def taps(self, seat: int, action: Message) -> tuple[str, ...]:
        return taps(self.state, seat, action)

    def situation(self, seat: int) -> str:
        return situation(self.state, seat)

    def why_no_choice(self, seat: int) -> str:
        return why_no_choice(self.state, seat)

    def standing(self, seat: int) -> dict[str, int]:
        # A team's total HP is secret, but what it has gained and lost is not (CB19).
        state = self.state
        team = state.sides[seat].team.values()
        return {
            "HP gained or lost": sum(-state.cards[s.known].hp if s.defeated else s.hp_change for s in team),
            "Cards standing": TEAM_SIZE - sum(slot.defeated for slot in team),
            "Rounds won": state.round_winners.count(seat),
        }

    def rolls(self, event: Message) -> list[Roll]:
        return [Roll(event.seat, "Game die", event.face, 6)] if isinstance(event, pb.DieRolled) else []


SCENE = CosplayBattleScene
