"""What the search bot would play by its plan for the turn, and the actions that its trials set against that."""

from collections.abc import Sequence
from random import Random
from statistics import fmean

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.cosplay_battle.greedy import careful
from match_domain.games.cosplay_battle.lookahead.odds import ALL, EVENT, NOTHING, counted, likely_damage, worth_of
from match_domain.games.cosplay_battle.lookahead.outlook import DRAWN, Outlook
from match_domain.games.cosplay_battle.lookahead.planning import SAVED, Planner
from match_domain.games.cosplay_battle.lookahead.shortlist import shortlist
from match_domain.games.cosplay_battle.state import HAND_SIZE, Phase, State

# The share of a card's strength that it would still show if it came in later.
_LATER = 0.7


def candidates(game: Game[State], seat: int, legal: Sequence[Message], rng: Random) -> list[Message]:
    """Greedy bots play the trials, and would spend a card that the plan keeps. So most of a turn goes untried."""
    state, side = game.state, game.state.sides[seat]
    # A plan counts on a refill and a next turn, and knows nothing of winning on HP (CB22).
    if len(side.deck) + len(side.discards) < HAND_SIZE or state.turn.number + 2 > state.rules.max_turns:
        first = careful(game, seat, legal, rng)
        return [first, *(action for action in shortlist(game, seat, legal) if action != first)]
    match state.phase:
        case Phase.BETWEEN_TURNS:
            slots = sorted(side.living(), key=lambda number: -_as_active(state, seat, number))
            return [pb.ChooseActive(slot=number) for number in slots]
        case Phase.DRAWING:
            return [_pile(state, seat)]
        case Phase.REPLACING:
            assert state.turn.drawn is not None
            number = _replacing(state, seat, Outlook(state, seat, side.active), state.turn.drawn)[1]
            return [pb.Replace(slot=number) if number else pb.KeepBench()]
        case Phase.DISCARDING:
            return [_discard(state, seat)]
        case Phase.PLAYING:
            planned, greedy = Planner(state, seat).next_action(), careful(game, seat, legal, rng)
            last_card = any(len(one.living()) == 1 for one in state.sides.values())
            attacks = isinstance(planned, pb.BasicAttack | pb.SpecialAttack)
            return [planned, greedy] if last_card and attacks and greedy != planned else [planned]


def _as_active(state: State, seat: int, number: int) -> float:
    """Most cards come in sooner or later, so what counts is how much better than usual one would do at once."""
    planner = Planner(state, seat, number)
    outlook = planner.outlook
    return planner.value() - _LATER * (outlook.strength(outlook.card, outlook.hp) - outlook.hp)


def _pile(state: State, seat: int) -> Message:
    side = state.sides[seat]
    outlook = Outlook(state, seat, side.active)
    gain = fmean(_replacing(state, seat, outlook, name)[0] for name in side.player_pile.known)
    held = counted(state.cards, side.hand.known + side.attached.known)
    with_card, without = (likely_damage(outlook.card, held, draws, outlook.deck) for draws in (1, 0))
    return pb.DrawPlayerCard() if gain > DRAWN + with_card - without else pb.DrawActionCard()


def _replacing(state: State, seat: int, outlook: Outlook, name: str) -> tuple[float, int]:
    """The most that a Player Card would add, and in which slot; 0 for both if it adds nothing."""
    new, gains = state.cards[name], [(0.0, 0)]
    for number, slot in state.sides[seat].team.items():
        if not slot.face_up and new.hp + slot.hp_change > 0:
            old = outlook.strength(state.cards[slot.known], state.hp(slot))
            gains.append((outlook.strength(new, new.hp + slot.hp_change) - old, number))
    return max(gains, key=lambda gain: gain[0])


def _discard(state: State, seat: int) -> Message:
    side = state.sides[seat]
    outlook, attached = Outlook(state, seat, side.active), counted(state.cards, side.attached.known)

    def without(name: str) -> float:
        card, kept = state.cards[name], counted(state.cards, side.hand.known)
        kept[card.kind] -= 1
        kept[ALL] -= 1
        lost = max(0.0, worth_of(card.effect).in_all(*outlook.benches)) * SAVED if card.kind == EVENT else 0.0
        return outlook.value(NOTHING, attached, kept)[0] - lost

    return pb.Discard(card=max(side.hand.distinct(), key=without))
