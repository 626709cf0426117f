"""Each legal action in words."""

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex.exchanges import attack_of, block_of
from match_domain.games.rex.pieces import WEAPON, Fighter, fighter_of
from match_domain.games.rex.scene.words import SLOTS, Words, goods
from match_domain.games.rex.state import Phase
from match_domain.scenes.parts import counted, listed

_DECLINES = {
    Phase.SPELLS: "cast no spell",
    Phase.TRADE: "walk away from this trade",
    Phase.AFTERMATH: "curse no more, and discard the hand",
}


def offer(words: Words, seat: int, action: Message) -> tuple[str, str]:
    state = words.state
    match action:
        case pb.PickGear():
            return f"Pick your {words.kind(action.card)}", words.explained(action.card)
        case pb.Fight():
            return _fight(words, seat, fighter_of(action.opponent))
        case pb.PassUp() if state.phase is Phase.TURN:
            return "Pass", "invade nobody in this turn"
        case pb.PassUp():
            return "Pass", f"make no bid on {state.auction.lot} for now"
        case pb.CastSpell():
            return f"Cast {words.explained(action.card)}", f"on {words.fighter(action.target)}"
        case pb.ProposeTrade():
            mat = state.mats[action.partner]
            holds = f"{mat.gold} gold and {counted(len(mat.hand), 'card')}"
            return "Propose a trade", f"to {words.name(action.partner)}, who has {holds}"
        case pb.OfferCards():
            return f"Cards for {words.name(state.trade.other(seat))}", listed(action.cards) or "none of these"
        case pb.StateTerms():
            return "Offer, with a promise if you like", goods(action.gold, state.trade.chosen)
        case pb.ConfirmTrade():
            given, got = (goods(side.gold, side.cards) for side in state.trade.offers.values())
            return "Confirm the trade", f"give {given}, and get {got}"
        case pb.Bid():
            paid = action.gold - state.auction.stakes.get(seat, 0)
            fate = "refunded" if state.rules.refund_losing_bids else "lost"
            more = f", paying {paid} more" if paid < action.gold else ""
            return f"Bid on {state.auction.lot} ({fate} if outbid)", f"{action.gold} gold{more}"
        case pb.PlaceUpgrade():
            card, gear = state.cards[state.auction.lot], state.mats[seat].gear[action.slot]
            bonus = f"+{card.attack} attack" if action.slot == WEAPON else f"+{card.block} block"
            progress = f"upgrade {len(gear.upgrades) + 1} of {state.rules.upgrades_to_complete}"
            return f"Place {card.name}", f"on the {SLOTS[action.slot]}: {bonus}, {progress}"
        case pb.PlayCurse():
            return f"Curse {words.name(state.departing[seat])}", words.explained(action.card)
    return "Decline", _DECLINES[state.phase]


def _fight(words: Words, seat: int, opponent: Fighter) -> tuple[str, str]:
    state = words.state
    figures = f"{state.body(opponent).hp} HP, attack {attack_of(state, opponent)}"
    if opponent.seat:
        return "Fight", f"{words.fighter(opponent)} ({figures}, block {block_of(state, opponent.seat)})"
    owner = state.monsters[opponent.monster].owner
    return (
        "Fight" if owner == seat else f"Invade {words.name(owner)}",
        f"{words.fighter(opponent)} ({figures})",
    )
