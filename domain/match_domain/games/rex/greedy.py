"""A bot for each version. It takes what gains most at once: quick kills, upgrades, and spells that turn an exchange."""

from collections.abc import Mapping, Sequence
from math import ceil
from random import Random

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.bots import best_of
from match_domain.engine.game import Game
from match_domain.games.rex import auctions, exchanges, spells
from match_domain.games.rex.pieces import WEAPON, Fighter, Side, fighter_of
from match_domain.games.rex.state import State

# Scores are in the bot's own HP. Passing or declining is worth 0.
_GOLD = 3.0
_LIFE = 30.0
_SPELL_KEPT = 2.5
_ONLOOKER = 0.4
# What it will pay for a card, in gold.
_PRICES = {pb.CARD_KIND_UPGRADE: 8, pb.CARD_KIND_SPELL: 2, pb.CARD_KIND_CURSE: 1}
_RICH = 3
_CHANCE_TO_SELL = 0.2

# For version 2: what a card is worth, in gold. A weapon counts on every attack, an armour only when a block meets one.
_POINT_OF_ATTACK = 3.0
_POINT_OF_BLOCK = 0.75
_WORTH = {pb.CARD_KIND_SPELL: 4.0, pb.CARD_KIND_CURSE: 1.5}
# How readily a rival that has the gold is expected to outbid.
_RIVALRY = 0.5
# These gain nothing by waiting.
_CAST_EARLY = (pb.EFFECT_KIND_INSTANT_KILL, pb.EFFECT_KIND_HEAL, pb.EFFECT_KIND_STEAL_GOLD)


def greedy(game: Game[State], seat: int, legal: Sequence[Message], rng: Random) -> Message:
    scorer = _Scorer(game.state, seat, keen_to_sell=rng.random() < _CHANCE_TO_SELL)
    return best_of(legal, scorer.score, rng, noise=0.01)


def greedy_v2(game: Game[State], seat: int, legal: Sequence[Message], rng: Random) -> Message:
    scorer = _ScorerV2(game.state, seat, keen_to_sell=rng.random() < _CHANCE_TO_SELL)
    return best_of(legal, scorer.score, rng, noise=0.01)


class _Scorer:
    def __init__(self, state: State, seat: int, keen_to_sell: bool) -> None:
        self.state = state
        self.seat = seat
        self.me = Fighter(seat)
        self.mat = state.mats[seat]
        self.keen_to_sell = keen_to_sell

    def score(self, action: Message) -> float:
        match action:
            case pb.Fight():
                return self._fight(fighter_of(action.opponent))
            case pb.ProposeTrade():
                return _LIFE if self.keen_to_sell and self._could_sell_to(action.partner) else -_LIFE * 100
            case pb.CastSpell():
                effect = self.state.cards[action.card].effect
                return self._spell(effect, fighter_of(action.target)) - self._kept(effect)
            case pb.Bid():
                return self._bid(action.gold)
            case pb.OfferCards():
                wares = self._curses()[:1] if self._selling() and not self.state.trade.chosen else []
                return 1 if list(action.cards) == wares else -1
            case pb.StateTerms():
                return self._terms(action.gold)
            case pb.ConfirmTrade():
                return self.state.trade.offers[self.state.trade.partner].gold - 0.5
            case pb.PickGear():
                return self.state.cards[action.card].attack + self.state.cards[action.card].block
            case pb.PlaceUpgrade():
                card = self.state.cards[self.state.auction.lot]
                # A weapon counts on every attack, an armour only when a block meets one.
                return 4 * card.attack if action.slot == WEAPON else card.block
            case pb.PlayCurse():
                return 1
        return 0

    def _fight(self, opponent: Fighter) -> float:
        state = self.state
        hits = ceil(state.body(opponent).hp / exchanges.attack_of(state, self.me))
        threat = exchanges.attack_of(state, opponent)
        if self.seat not in state.cleared:
            return threat / 100 - hits
        # A hit takes three exchanges on average, and a monster lands about one blow in that time.
        return 1.5 * _GOLD - hits * threat * state.rules.start_hp / (2 * self.mat.hp)

    def _kept(self, effect: pb.Effect) -> float:
        """What a spell is worth if it stays in the hand."""
        return _SPELL_KEPT

    def _spell(self, effect: pb.Effect, target: Fighter) -> float:
        state = self.state
        sides, hp = state.exchange.sides, state.body(target).hp
        now = self._outcome(sides)
        match effect.kind:
            case pb.EFFECT_KIND_HEAL:
                healed = min(effect.amount, spells.full_hp(state, target) - hp)
                return healed if target == self.me and healed == effect.amount else 0
            case pb.EFFECT_KIND_STEAL_GOLD:
                return _GOLD * min(effect.amount, state.mats[target.seat].gold)
            case pb.EFFECT_KIND_DAMAGE if effect.amount < hp:
                return self._harm(target, effect.amount, self.me)
            case pb.EFFECT_KIND_DAMAGE | pb.EFFECT_KIND_INSTANT_KILL:
                return self._harm(target, hp, self.me) - now
        futures = [self._outcome({**sides, target: side}) for side in spells.turned(effect, target, sides[target])]
        return sum(futures) / len(futures) - now

    def _outcome(self, sides: Mapping[Fighter, Side]) -> float:
        return sum(
            self._harm(fighter_of(blow.target), blow.damage, fighter_of(blow.striker))
            for blow in exchanges.blows(self.state, sides)
        )

    def _harm(self, target: Fighter, damage: int, striker: Fighter) -> float:
        fatal = damage >= self.state.body(target).hp
        if target == self.me:
            return -damage - _LIFE * 10 * fatal
        if target.monster:
            return _GOLD * fatal if striker == self.me else 0
        share = 1 if self.me in self.state.exchange.sides else _ONLOOKER
        return share * (damage + _LIFE * fatal)

    def _bid(self, gold: int) -> float:
        """Outbid gold is lost, so it bids once: enough to shut the others out, or all that the card is worth."""
        state = self.state
        card = state.cards[state.auction.lot]
        if card.kind == pb.CARD_KIND_UPGRADE and not auctions.open_slots(state, self.seat, card.name):
            return -1
        rivals = max(auctions.bid_limit(state, other) for other in state.after(self.seat))
        price = _PRICES[card.kind]
        saving = any(state.cards[name].kind == pb.CARD_KIND_UPGRADE for name in state.auction.waiting)
        if gold > price or (saving and card.kind != pb.CARD_KIND_UPGRADE):
            return -1
        return 1 / (1 + abs(gold - min(price, rivals)))

    # It trades in one way: a curse, which is no use to the living, for a gold from a seat that has plenty.

    def _curses(self) -> list[str]:
        return [name for name in self.mat.hand.known if self.state.cards[name].kind == pb.CARD_KIND_CURSE]

    def _could_sell_to(self, partner: int) -> bool:
        state = self.state
        needy = self.mat.gold <= 1 and not state.offers_made
        return needy and state.mats[partner].gold >= _RICH and bool(self._curses())

    def _selling(self) -> bool:
        return self.state.trade.seat == self.seat

    def _terms(self, gold: int) -> float:
        trade = self.state.trade
        if self._selling():
            return 1 if gold == 0 else -1
        offer = trade.offers[trade.seat]
        worth = offer.gold + sum(_PRICES[self.state.cards[name].kind] for name in offer.cards)
        return 1 if worth and gold == min(len(offer.cards), self.mat.gold) else -1


class _ScorerV2(_Scorer):
    """It weighs each bid's chance of standing, and saves its spells for PvP."""

    def _fight(self, opponent: Fighter) -> float:
        """In PvP both may hit, so it picks the seat that hits most lightly, and among those the weakest."""
        if opponent.monster:
            return super()._fight(opponent)
        return -exchanges.attack_of(self.state, opponent) - self.state.body(opponent).hp / self.state.rules.start_hp

    def _bid(self, gold: int) -> float:
        """The gain to expect from a bid. Earlier bids are spent, so it bids again whenever that alone is worth it."""
        state, worth = self.state, self._lot_worth()
        if gold >= worth:
            return -1
        rivals = sum(auctions.bid_limit(state, other) > gold for other in state.after(self.seat))
        stands: float = min(1, (gold + 1) / worth) ** (_RIVALRY * rivals)
        return stands * (worth - gold) if state.rules.refund_losing_bids else stands * worth - gold

    def _lot_worth(self) -> float:
        card = self.state.cards[self.state.auction.lot]
        if card.kind != pb.CARD_KIND_UPGRADE:
            return _WORTH[card.kind]
        slots = auctions.open_slots(self.state, self.seat, card.name)
        return max(
            (_POINT_OF_ATTACK * card.attack if slot == WEAPON else _POINT_OF_BLOCK * card.block for slot in slots),
            default=0,
        )

    def _kept(self, effect: pb.Effect) -> float:
        """In a monster round, as much as a rival's blow. In PvP there may be few chances left to cast it."""
        state = self.state
        if effect.kind in _CAST_EARLY or state.pvp:
            return super()._kept(effect)
        return max(exchanges.attack_of(state, Fighter(other)) for other in state.after(self.seat))
