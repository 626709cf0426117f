"""What each seat can expect to bring to PvP: its HP after the monsters, and its gear after the auctions."""

from dataclasses import dataclass
from functools import lru_cache
from math import exp
from typing import NamedTuple

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex import auctions, exchanges
from match_domain.games.rex.cards import AUCTION_KINDS, Catalogue
from match_domain.games.rex.pieces import ARMOUR, WEAPON
from match_domain.games.rex.state import Phase, State

# The mean of a d4: the monsters that a seat draws, and the lots of an auction.
_DRAWN = 2.5
# A bid that a rival could top stands about so often.
_BID_STANDS = 0.6
# An auction in PvP comes when much of the fighting is over.
_LATE_AUCTION = 0.4


@dataclass(slots=True)
class Prospect:
    """The gear and HP are as they stand, but for blows and curses that are about to take effect."""

    hp: float
    attack: int
    block: int
    gold: float
    # The upgrades that its weapon still takes.
    room: float
    # The HP that its monsters on the table will cost it, and all the monsters until PvP.
    wounds_now: float = 0
    wounds: float = 0
    monsters: float = 0
    # What it should yet gain at auctions, less what curses take.
    more_attack: float = 0
    more_block: float = 0
    # What its spells come to: in HP, in damage, and in blows that are dealt or spared.
    spell_hp: float = 0
    spell_damage: float = 0
    spell_blows: float = 0


class _Figures(NamedTuple):
    """A card set's numbers, which are slow to read from its messages."""

    attack: dict[str, int]
    block: dict[str, int]
    # Of the auction deck: the share that adds to a weapon, and what such a card adds on average.
    upgrade_share: float
    upgrade_attack: float
    upgrade_block: float


@lru_cache(maxsize=64)
def _figures(cards: Catalogue) -> _Figures:
    attack = {name: card.attack for name, card in cards.by_name.items()}
    block = {name: card.block for name, card in cards.by_name.items()}
    lots = cards.deck(*AUCTION_KINDS)
    count = sum(attack[name] > 0 for name in lots)
    means = (sum(added[name] for name in lots) / max(count, 1) for added in (attack, block))
    return _Figures(attack, block, count / len(lots), *means)


def prospects(state: State) -> tuple[dict[int, Prospect], float]:
    """For each living seat; and the monster rounds that are still to come."""
    figures = _figures(state.cards)
    seats = {seat: _as_it_stands(state, seat, figures) for seat in state.living}
    if state.phase is Phase.DRAFT:
        _finish_draft(state, seats, figures)
    elif state.phase is Phase.SPELLS:
        _land_blows(state, seats)
    elif state.auction.buyer or state.auction.stakes:
        _sell_lot(state, seats)
    rounds = 0.0
    if not state.pvp:
        rounds = _rounds_left(state, seats, figures)
        _fight_monsters(state, seats, rounds, figures)
    _hold_auctions(state, seats, rounds, figures)
    return seats, rounds


def _as_it_stands(state: State, seat: int, figures: _Figures) -> Prospect:
    mat = state.mats[seat]
    own = Prospect(mat.hp, 0, 0, mat.gold, state.rules.upgrades_to_complete)
    if weapon := mat.gear.get(WEAPON):
        own.attack = sum(map(figures.attack.__getitem__, weapon.upgrades), figures.attack[weapon.card])
        own.room -= len(weapon.upgrades)
    if armour := mat.gear.get(ARMOUR):
        own.block = sum(map(figures.block.__getitem__, armour.upgrades), figures.block[armour.card])
    for name in mat.hand.known:
        _hold(own, state.cards[name], state.pvp)
    for curse in mat.curses:
        _bear(own, state.cards[curse.card].effect, curse.turns_left)
    if state.departing:
        for dead, killer in state.departing.items():
            for name in state.mats[dead].hand.known if killer == seat else ():
                if (card := state.cards[name]).kind == pb.CARD_KIND_CURSE:
                    _bear(own, card.effect, card.effect.turns or 1)
    return own


def _hold(own: Prospect, card: pb.Card, pvp: bool, share: float = 1) -> None:
    if card.kind != pb.CARD_KIND_SPELL:
        return
    effect = card.effect
    if effect.target == pb.TARGET_MONSTER:
        own.gold += share * (not pvp) / 2
        return
    match effect.kind:
        case pb.EFFECT_KIND_HEAL:
            own.spell_hp += share * effect.amount
        case pb.EFFECT_KIND_WARD | pb.EFFECT_KIND_WEAKEN:
            own.spell_hp += share * min(effect.amount, own.attack)
        case pb.EFFECT_KIND_DAMAGE | pb.EFFECT_KIND_STRENGTHEN:
            own.spell_damage += share * effect.amount
        case pb.EFFECT_KIND_FORCE_ATTACK | pb.EFFECT_KIND_FORCE_MISS:
            own.spell_blows += share
        case pb.EFFECT_KIND_REROLL:
            own.spell_blows += share * 2 / 3
        case pb.EFFECT_KIND_STEAL_GOLD:
            own.gold += share * min(effect.amount, 2) / 2


def _bear(own: Prospect, effect: pb.Effect, turns: int) -> None:
    """Between two turns of its own, a seat is in about two exchanges."""
    match effect.kind:
        case pb.EFFECT_KIND_DAMAGE:
            own.hp = max(1, own.hp - effect.amount * turns)
        case pb.EFFECT_KIND_WEAKEN:
            own.spell_damage -= min(effect.amount, own.attack) * turns * 2 / 3
        case pb.EFFECT_KIND_CORRODE:
            own.spell_hp -= min(effect.amount, own.block) * turns * 2 / 9


def _finish_draft(state: State, seats: dict[int, Prospect], figures: _Figures) -> None:
    """Each seat takes the best that is left."""
    weapons = sorted(figures.attack[name] for name in state.draft[WEAPON])
    armours = sorted(figures.block[name] for name in state.draft[ARMOUR])
    for seat, slot in state.picks:
        if slot == WEAPON:
            seats[seat].attack = weapons.pop()
        else:
            seats[seat].block = armours.pop()


def _land_blows(state: State, seats: dict[int, Prospect]) -> None:
    for blow in exchanges.blows(state, state.exchange.sides) if exchanges.both_stand(state) else ():
        if blow.target.seat:
            seats[blow.target.seat].hp -= blow.damage
        elif not blow.hp:
            seats[blow.striker.seat].gold += exchanges.BOUNTY / 2


def _sell_lot(state: State, seats: dict[int, Prospect]) -> None:
    auction = state.auction
    buyer, card = auction.buyer or auction.high_bidder, state.cards[auction.lot]
    if buyer not in seats:
        return
    contested = any(auctions.bid_limit(state, rival) > auction.high_bid for rival in auction.bidders)
    own, share = seats[buyer], _BID_STANDS if contested else 1
    if state.rules.refund_losing_bids:
        for seat, gold in auction.outbid_gold().items():
            seats[seat].gold += gold
    _hold(own, card, state.pvp, share)
    if card.attack and own.room:
        own.more_attack += share * card.attack
        own.room -= share
    elif card.block and auctions.open_slots(state, buyer, auction.lot):
        own.more_block += share * card.block


def _rounds_left(state: State, seats: dict[int, Prospect], figures: _Figures) -> float:
    """After this one. Until the countdown starts, it goes by the weapon that is nearest to complete (RX19)."""
    rooms = sorted(own.room for own in seats.values())
    auctions_needed = (rooms[0] + rooms[1]) / 2 / max(figures.upgrade_share, 0.05) * 0.7
    this_round = state.round > 0 and state.phase is not Phase.AUCTION
    guess = auctions_needed - this_round + state.rules.pvp_delay
    return max(0, min(state.pvp_round - state.round - 1, guess if rooms[0] else state.rules.pvp_delay))


def _fight_monsters(state: State, seats: dict[int, Prospect], rounds: float, figures: _Figures) -> None:
    for monster in state.monsters.values():
        if own := seats.get(monster.owner):
            own.monsters += 1
            own.wounds_now += _wounds(monster.hp, figures.attack[monster.card], own.attack, own.block)
    fighting = state.phase not in (Phase.DRAFT, Phase.AUCTION)
    for seat, own in seats.items():
        usual = _DRAWN * _usual_wounds(state.cards, own.attack, own.block)
        if fighting and not own.monsters and seat not in state.cleared:
            own.monsters, own.wounds_now = _DRAWN, usual
        own.wounds = own.wounds_now + rounds * usual
        if state.rules.heal_between_rounds and own.hp > own.wounds_now:
            own.hp, own.wounds = state.rules.start_hp, 0


def _wounds(hp: int, threat: int, attack: int, block: int) -> float:
    """To kill a monster. A hit takes three exchanges, in which it lands one blow and a half (RX6)."""
    return -(-hp // attack) * 1.5 * (threat - min(threat, block) / 3)


@lru_cache(maxsize=4096)
def _usual_wounds(cards: Catalogue, attack: int, block: int) -> float:
    monsters = [cards[name] for name in cards.deck(pb.CARD_KIND_MONSTER)]
    return sum(_wounds(card.hp, card.attack, attack, block) for card in monsters) / len(monsters)


def _hold_auctions(state: State, seats: dict[int, Prospect], rounds: float, figures: _Figures) -> None:
    """The upgrades to come are shared out by gold, as far as each weapon has room for them."""
    to_come = rounds + _LATE_AUCTION * (len(seats) - 2)
    if state.phase is Phase.AUCTION:
        unsold = state.auction.waiting if state.auction.stakes or state.auction.buyer else _unsold(state)
        on_sale = [figures.attack[name] for name in unsold if figures.attack.get(name)]
    else:
        on_sale, to_come = [], to_come + (not state.pvp and state.round > 0)
    later = to_come * _DRAWN * figures.upgrade_share
    count = later + len(on_sale)
    if not count:
        return
    bonus = (later * figures.upgrade_attack + sum(on_sale)) / count
    purses = [own.gold + own.monsters * 0.7 + rounds * _DRAWN for own in seats.values()]
    # With little gold at the table, lots go unsold.
    lots_a_gold = count / (sum(purses) + count / 2)
    for own, purse in zip(seats.values(), purses, strict=True):
        bought = purse * lots_a_gold
        fitted = own.room * (1 - exp(-bought / own.room)) if own.room else 0
        own.more_attack += bonus * fitted
        own.more_block += figures.upgrade_block * min(bought - fitted, state.rules.upgrades_to_complete) / 2


def _unsold(state: State) -> list[str]:
    return [state.auction.lot, *state.auction.waiting]
