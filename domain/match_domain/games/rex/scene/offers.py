"""Each legal action in words: what it does and costs, and its odds."""

from collections import Counter
from fractions import Fraction

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex import spells
from match_domain.games.rex.auctions import bid_limit, credit, pvp_round_if_completed
from match_domain.games.rex.exchanges import BOUNTY, faces
from match_domain.games.rex.pieces import WEAPON, Fighter, fighter_of
from match_domain.games.rex.scene.odds import Risk, percent, risk
from match_domain.games.rex.scene.words import SLOTS, STANCES, Words, goods
from match_domain.games.rex.state import Phase
from match_domain.scenes.parts import counted, listed

_DECLINES = {
    Phase.SPELLS: "cast no spell, and keep your cards",
    Phase.TRADE: "walk away from this trade, and nothing moves",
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
            return "Pass", "invade nobody in this turn, for no risk and no gold"
        case pb.PassUp():
            return "Pass", f"keep your gold; you may still bid on {state.auction.lot} if another seat does"
        case pb.CastSpell():
            return _cast(words, seat, action.card, fighter_of(action.target))
        case pb.ProposeTrade():
            mat = state.mats[action.partner]
            holds = f"{mat.gold} gold, {counted(len(mat.hand), 'card')}"
            return "Propose a trade (costs no turn)", f"to {words.name(action.partner)} ({holds})"
        case pb.OfferCards():
            return f"Cards for {words.name(state.trade.other(seat))}", listed(action.cards) or "none of these"
        case pb.StateTerms():
            return "Offer, with a promise if you like", goods(action.gold, state.trade.chosen)
        case pb.ConfirmTrade():
            given, got = (goods(side.gold, side.cards) for side in state.trade.offers.values())
            return "Confirm the trade", f"give {given}, and get {got}"
        case pb.Bid():
            return _bid(words, seat, action.gold)
        case pb.PlaceUpgrade():
            return _place(words, seat, action.slot)
        case pb.PlayCurse():
            return f"Curse {words.name(state.departing[seat])}", words.explained(action.card)
    return "Decline", _DECLINES[state.phase]


def _fight(words: Words, seat: int, opponent: Fighter) -> tuple[str, str]:
    state = words.state
    theirs, own = risk(state, opponent, Fighter(seat)), risk(state, Fighter(seat), opponent)
    odds = f"{_odds(theirs, 'deal {}', 'kill')}; {_odds(own, 'lose {} HP', 'die')}"
    phrase = f"{words.fighter(opponent)} ({state.body(opponent).hp} HP): {odds}"
    if opponent.seat:
        return "Fight", phrase
    owner = state.monsters[opponent.monster].owner
    return f"{'Fight' if owner == seat else f'Invade {words.name(owner)}'} (a kill pays {BOUNTY} gold)", phrase


def _odds(chances: Risk, wound: str, death: str) -> str:
    fatal = f"{percent(chances.killed)} to {death}"
    if chances.killed == chances.hurt:
        return fatal
    amount = f"{chances.least} or {chances.most}" if chances.least < chances.most else chances.most
    return f"{percent(chances.hurt)} to {wound.format(amount)}" + f" ({fatal})" * bool(chances.killed)


def _cast(words: Words, seat: int, card: str, target: Fighter) -> tuple[str, str]:
    whom = "yourself" if target == Fighter(seat) else words.fighter(target)
    result = _spell_result(words, seat, words.state.cards[card].effect, target)
    return f"Use up {words.explained(card)}", f"on {whom}: {result}"


def _spell_result(words: Words, seat: int, effect: pb.Effect, target: Fighter) -> str:
    state, hp = words.state, words.state.body(target).hp
    match effect.kind:
        case pb.EFFECT_KIND_DAMAGE if effect.amount < hp:
            return f"from {hp} HP to {hp - effect.amount}, before the blows"
        case pb.EFFECT_KIND_DAMAGE | pb.EFFECT_KIND_INSTANT_KILL:
            return f"a kill{f' for {BOUNTY} gold' * bool(target.monster)}, and no blow lands"
        case pb.EFFECT_KIND_HEAL:
            return f"from {hp} HP to {min(spells.full_hp(state, target), hp + effect.amount)}, before the blows"
        case pb.EFFECT_KIND_STEAL_GOLD:
            return f"you get {min(effect.amount, state.mats[target.seat].gold)} gold"
        case pb.EFFECT_KIND_REROLL:
            die = faces(target)
            return ", ".join(f"{percent(Fraction(n, len(die)))} to {STANCES[face]}" for face, n in Counter(die).items())
    sides = state.exchange.sides
    (side,) = spells.turned(effect, target, sides[target])
    return f"then {words.outcome(seat, {**sides, target: side})}"


def _bid(words: Words, seat: int, gold: int) -> tuple[str, str]:
    state = words.state
    paid = gold - credit(state, seat)
    fate = "refunded" if state.rules.refund_losing_bids else "lost"
    more = f", paying {paid} more" if paid < gold else ""
    rivals = [words.name(other) for other in state.after(seat) if bid_limit(state, other) > gold]
    return (
        f"Bid on {state.auction.lot} (paid now, {fate} if outbid)",
        f"{gold} gold{more}, leaving {state.mats[seat].gold - paid}; {listed(rivals) or 'nobody'} can outbid",
    )


def _place(words: Words, seat: int, slot: pb.Slot.ValueType) -> tuple[str, str]:
    state = words.state
    card, count = state.cards[state.auction.lot], len(state.mats[seat].gear[slot].upgrades) + 1
    bonus = f"+{card.attack} attack" if slot == WEAPON else f"+{card.block} block"
    progress = f"upgrade {count} of {state.rules.upgrades_to_complete}"
    if count == state.rules.upgrades_to_complete and pvp_round_if_completed(state) < state.pvp_round:
        progress += f", which brings PvP in round {pvp_round_if_completed(state)}"
    return f"Place {card.name}", f"on the {SLOTS[slot]}: {bonus}, {progress}"
