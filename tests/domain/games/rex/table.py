"""Positions set by hand, with a card set whose names say what the cards do. A, B, C and D sit clockwise."""

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.pile import Pile
from match_domain.games.rex.pieces import ARMOUR, WEAPON, Gear, Monster
from match_domain.games.rex.state import Phase
from tests.support.scenario import Scenario

A, B, C, D = SEATS = 1, 2, 3, 4
# Die faces.
MISS, BLOCK, ATTACK = 1, 3, 5
BITES, MISSES = 1, 4
PASS, DECLINE, CONFIRM = pb.PassUp(), pb.Decline(), pb.ConfirmTrade()


def card(name, kind, **figures):
    return pb.Card(name=name, kind=f"CARD_KIND_{kind.upper()}", **figures)


def effect(kind, amount=0, target="unspecified", turns=0):
    return pb.Effect(kind=f"EFFECT_KIND_{kind.upper()}", amount=amount, target=f"TARGET_{target.upper()}", turns=turns)


CARDS = pb.CardSet(
    name="Test cards",
    cards=[
        *(card(f"Sword {attack}", "weapon", attack=attack) for attack in range(4, 9)),
        *(card(f"Mail {block}", "armour", block=block) for block in range(1, 6)),
        card("Rat", "monster", hp=1, attack=1, copies=12),
        card("Ogre", "monster", hp=9, attack=5, copies=4),
        card("Gem", "upgrade", attack=1, block=2, copies=3),
        card("Edge", "upgrade", attack=2, copies=2),
        card("Épaulière", "upgrade", block=1),
        card("Bolt", "spell", effect=effect("damage", 3, "foe"), copies=2),
        card("Salve", "spell", effect=effect("heal", 4, "self")),
        card("Smite", "spell", effect=effect("instant_kill", target="monster")),
        card("Rage", "spell", effect=effect("strengthen", 3, "self")),
        card("Sap", "spell", effect=effect("weaken", 9, "monster")),
        card("Ward", "spell", effect=effect("ward", 2, "fighter")),
        card("Goad", "spell", effect=effect("force_attack", target="fighter")),
        card("Trip", "spell", effect=effect("force_miss", target="foe")),
        card("Again", "spell", effect=effect("reroll", target="fighter")),
        card("Filch", "spell", effect=effect("steal_gold", 2, "rival")),
        card("Hex", "curse", effect=effect("damage", 5), copies=2),
        card("Rot", "curse", effect=effect("damage", 2, turns=2)),
        card("Palsy", "curse", effect=effect("weaken", 9, turns=1)),
        card("Rust", "curse", effect=effect("corrode", 9, turns=2)),
        card("Hush", "curse", effect=effect("silence", turns=1)),
        card("Levy", "curse", effect=effect("lose_gold", 3)),
    ],
)


def seat(number):
    return pb.Fighter(seat=number)


def monster(number):
    return pb.Fighter(monster=number)


def cast(name, target):
    return pb.CastSpell(card=name, target=target)


class Table(Scenario):
    """A's turn in round 1, in the order A, B, C, D. Each has 20 HP, attack 4 and block 2.

    Monsters are numbered as listed. A seat that is given none has cleared its own.
    """

    def __init__(self, monsters=None, hands=None, gold=None, hp=None, pvp=False, cards=CARDS.cards, **options):
        super().__init__("rex", materials=pb.CardSet(cards=cards), start_hp=20, **options)
        self.begin()
        state = self.state
        state.phase, state.picks, state.draft, state.order = Phase.TURN, [], {}, list(state.mats)
        state.round, state.turn, state.active, state.pvp = 1, 1, A, pvp
        if pvp:
            state.pvp_round, monsters = 1, {}
        for owner, names in (dict.fromkeys(state.mats, "Ogre") if monsters is None else monsters).items():
            for name in names.split():
                state.monsters_drawn += 1
                state.monsters[state.monsters_drawn] = Monster(name, owner, state.cards[name].hp)
        for number, mat in state.mats.items():
            mat.gear = {WEAPON: Gear("Sword 4"), ARMOUR: Gear("Mail 2")}
            mat.hand = Pile((hands or {}).get(number, "").split())
            mat.gold, mat.hp = (gold or {}).get(number, 0), (hp or {}).get(number, 20)
            for name in mat.hand.known:
                if state.cards[name].kind == pb.CARD_KIND_SPELL:
                    state.spell_count = state.spell_count.after_purchase(number)
        state.cleared = [number for number in state.mats if not pvp and not state.monsters_of(number)]
        self.rearranged()

    def fight(self, number, own, theirs, **dice):
        """The seat in turn fights a monster."""
        action = pb.Fight(opponent=monster(number))
        return self.do(self.state.active, action, player_die=own, monster_die=theirs, **dice)

    def duel(self, number, own, theirs, **dice):
        return self.do(self.state.active, pb.Fight(opponent=seat(number)), player_die=[own, theirs], **dice)

    def idle(self, turns):
        """Turns in which both fighters miss and nobody casts. New laps of PvP keep the order of the seats."""
        for _ in range(turns):
            state = self.state
            opponent = self.legal(state.active, pb.Fight)[-1].opponent
            lap_ends = state.pvp and state.active == state.living[-1]
            order = {"order_die": [6, 5, 4, 3][: len(state.living)]} if lap_ends else {}
            if state.pvp:
                self.duel(opponent.seat, MISS, MISS, **order)
            else:
                self.fight(opponent.monster, MISS, MISSES)
            while "spell" in self.asked.values():
                self.do(*self.asked, DECLINE)

    def bid(self, number, gold, **dice):
        return self.do(number, pb.Bid(gold=gold), **dice)

    def hp(self, *seats):
        return tuple(self.state.mats[number].hp for number in seats)

    def gold(self, *seats):
        return tuple(self.state.mats[number].gold for number in seats)

    def hand(self, number):
        return self.state.mats[number].hand.known


def auction(lots, gold, upgrades=(), round_number=1, **options):
    """A has killed the round's last monster. `gold` counts that kill, and `upgrades` are on A's weapon."""
    table = Table({A: "Rat"}, gold=gold | {A: gold[A] - 1}, **options)
    table.state.round = round_number
    table.state.mats[A].gear[WEAPON].upgrades = list(upgrades)
    table.fight(1, ATTACK, MISSES, lot_count=len(lots.split()), lot=lots.split())
    return table
