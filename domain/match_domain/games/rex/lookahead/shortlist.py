"""The actions that are worth trying."""

from collections.abc import Sequence

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.rex import auctions, exchanges, spells
from match_domain.games.rex.pieces import Fighter, fighter_of
from match_domain.games.rex.state import Phase, State

_PASS, _DECLINE = pb.PassUp(), pb.Decline()
_MONSTERS_TRIED = 2


def shortlist(game: Game[State], seat: int, legal: Sequence[Message]) -> Sequence[Message]:
    """It opens no trade and haggles in none: what a partner would accept cannot be told by looking ahead."""
    state = game.state
    match state.phase:
        case Phase.DRAFT:
            return []
        case Phase.TURN:
            return _turns(state, seat, legal)
        case Phase.TRADE:
            return [action for action in legal if isinstance(action, pb.Decline | pb.ConfirmTrade)]
        case Phase.SPELLS:
            return [one for one in legal if not isinstance(one, pb.CastSpell) or _may_help(state, seat, one)]
        case Phase.AUCTION if not state.auction.buyer:
            return _bids(state, seat)
    # A seat that may curse has lost already.
    return legal if seat in state.living else []


def _turns(state: State, seat: int, legal: Sequence[Message]) -> list[Message]:
    fights = [action for action in legal if isinstance(action, pb.Fight)]
    if state.pvp:
        return list(fights)
    attack = exchanges.attack_of(state, Fighter(seat))

    def danger(fight: pb.Fight) -> tuple[int, int]:
        monster = state.monsters[fight.opponent.monster]
        return -(-monster.hp // attack), state.cards[monster.card].attack

    easiest = sorted(fights, key=danger)
    return [_PASS, *easiest[:1]] if seat in state.cleared else [*easiest[:_MONSTERS_TRIED]]


def _bids(state: State, seat: int) -> list[Message]:
    """The least bid, those that shut a rival out, and the lower ones between."""
    lot, least = state.auction.lot, state.auction.high_bid + 1
    if state.cards[lot].kind == pb.CARD_KIND_CURSE:
        return [_PASS]
    rivals = sorted((auctions.bid_limit(state, other) for other in state.after(seat)), reverse=True)
    most = min(auctions.bid_limit(state, seat), max(least, *rivals))
    amounts = dict.fromkeys((least, most, *rivals, *range(least, most)))
    return [_PASS, *(pb.Bid(gold=gold) for gold in amounts if least <= gold <= most)]


def _may_help(state: State, seat: int, cast: pb.CastSpell) -> bool:
    """Whether the spell could change what the exchange comes to."""
    effect, target, sides = state.cards[cast.card].effect, fighter_of(cast.target), state.exchange.sides
    match effect.kind:
        case pb.EFFECT_KIND_DAMAGE | pb.EFFECT_KIND_INSTANT_KILL:
            return target.seat != seat
        case pb.EFFECT_KIND_HEAL:
            return state.body(target).hp < spells.full_hp(state, target)
        case pb.EFFECT_KIND_STEAL_GOLD:
            return state.mats[target.seat].gold > 0
    now = [(blow.target, blow.hp) for blow in exchanges.blows(state, sides)]
    return any(
        [(blow.target, blow.hp) for blow in exchanges.blows(state, {**sides, target: side})] != now
        for side in spells.turned(effect, target, sides[target])
    )
