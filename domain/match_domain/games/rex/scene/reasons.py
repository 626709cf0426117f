"""Why an event came about, from public facts alone. The state is as it was before the event."""

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex import auctions, curses, spells
from match_domain.games.rex.pieces import fighter_of
from match_domain.games.rex.scene.words import SLOTS, Words
from match_domain.games.rex.state import Phase
from match_domain.scenes.parts import counted


def reason(words: Words, event: Message) -> str:
    return _in_a_round(words, event) or _in_an_auction(words, event)


def _in_a_round(words: Words, event: Message) -> str:
    state = words.state
    match event:
        case pb.TurnOrderSet() if state.round == state.pvp_round == state.rules.max_pve_rounds + 1:
            return f"PvP begins, as the limit is {counted(state.rules.max_pve_rounds, 'monster round')}."
        case pb.TurnOrderSet() if state.round == state.pvp_round:
            return "PvP begins, as the countdown from the first complete gear has run out."
        case pb.TurnOrderSet() if state.round == 1:
            return "The highest roll starts, and play runs toward its higher neighbour."
        case pb.ExchangeSettled() if curses.silenced(state, state.active) and spells.may_hold_spell(
            state, state.active
        ):
            return f"A curse kept {words.name(state.active)} from casting."
        case pb.ExchangeBrokenOff():
            return "One of the fighters is gone."
        case pb.HpLost() if state.cards[event.card].kind == pb.CARD_KIND_CURSE:
            lost = state.body(fighter_of(event.fighter)).hp - event.hp
            return "A curse never takes the last HP." * (lost < state.cards[event.card].effect.amount)
        case pb.HpRestored() if state.phase is Phase.SPELLS:
            return "Healing stops at full HP." * (event.hp == spells.full_hp(state, fighter_of(event.fighter)))
        case pb.SeatFell() if event.killer.monster and state.mats[event.seat].hand:
            return "A monster cannot be cursed."
    return ""


def _in_an_auction(words: Words, event: Message) -> str:
    state, auction = words.state, words.state.auction
    match event:
        case pb.AuctionDieRolled() if not state.pvp:
            return f"The first to clear {'rolls' if event.seat == state.cleared[0] else 'is out, so the next rolls'}."
        case pb.AuctionDieRolled():
            return "The killer rolls." if event.seat == state.killer else "The killer is out, so the next seat rolls."
        case pb.BidPlaced() if event.seat in auction.stakes and state.version.pays_whole_bid:
            return f"{words.name(event.seat)} pays each bid in full."
        case pb.BidPassed() if event.forced:
            return f"That takes {auction.high_bid + 1} gold."
        case pb.LotSold() if all(auctions.bid_limit(state, seat) <= event.gold for seat in state.after(event.seat)):
            return "Nobody else had the gold to outbid."
        case pb.UpgradePlaced() if len(auctions.open_slots(state, event.seat, event.card)) == 1:
            card = state.cards[event.card]
            return "The other gear is complete." if card.attack and card.block else f"It fits only {_a(event.slot)}."
        case pb.UpgradeDiscarded() if event.seat in state.living:
            return "All the gear that it fits is complete."
        case pb.GearCompleted() if not state.pvp and event.pvp_round == state.pvp_round:
            return "That was already fixed."
        case pb.GearCompleted() if not state.pvp and state.rules.pvp_delay:
            return f"The first complete gear leaves {counted(state.rules.pvp_delay, 'more monster round')}."
    return ""


def _a(slot: pb.Slot.ValueType) -> str:
    return f"{'a' if slot == pb.SLOT_WEAPON else 'an'} {SLOTS[slot]}"
