"""The actions that are worth trying: the attacks, and then the others in the greedy bot's order."""

from collections.abc import Hashable, Sequence

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.cosplay_battle.careful_scoring import CarefulScorer
from match_domain.games.cosplay_battle.state import State


def shortlist(game: Game[State], seat: int, legal: Sequence[Message]) -> list[Message]:
    state = game.state
    attacks: list[Message] = [action for action in legal if isinstance(action, pb.BasicAttack | pb.SpecialAttack)]
    # An attack is free once it can be made, unless it uses up its cost (CB5).
    passes = not attacks or state.rules.costs_consumed
    different: dict[Hashable, Message] = {}
    for action in (*reversed(attacks), *sorted(legal, key=CarefulScorer(state, seat).score, reverse=True)):
        if passes or not isinstance(action, pb.EndTurn):
            different.setdefault(_what_it_does(state, action), action)
    return list(different.values())


def _what_it_does(state: State, action: Message) -> Hashable:
    """Cards of one kind differ in name only, unless they are Events."""
    card = state.cards.by_name.get(getattr(action, "card", ""))
    same_as = card and (card.name if card.kind == pb.CARD_KIND_EVENT else card.kind)
    return type(action).__name__, same_as, getattr(action, "slot", 0)
