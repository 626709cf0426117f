"""Positions on the test cards."""

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.pile import Pile
from match_domain.games.cosplay_battle.state import Phase, Side, Slot, Turn
from tests.domain.games.cosplay_battle.cards import POWER, TEST_CARDS
from tests.support.matches import of_kind
from tests.support.scenario import Scenario

BASIC, SPECIAL, ABILITY, END = pb.BasicAttack(), pb.SpecialAttack(), pb.UseAbility(), pb.EndTurn()


class Table(Scenario):
    """Seat 1's turn, after its draw. Each team's first card is Active, and the others are face down.

    The Action Decks hold Power Attacks only and the Player piles are empty, so no seat is asked what to draw.
    """

    def __init__(
        self,
        hand=(),
        enemy_hand=(),
        own="Knight Witch Robot Knight",
        enemy="Knight Witch Robot Knight",
        attached=(),
        turn=1,
        **options,
    ):
        super().__init__("cosplay-battle", materials=TEST_CARDS, **options)
        self.begin()
        self.state.phase, self.state.turn = Phase.PLAYING, Turn(turn, 1)
        for seat, names, held in ((1, own, hand), (2, enemy, enemy_hand)):
            team = {number: Slot(name, face_up=number == 1) for number, name in enumerate(names.split(), 1)}
            self.state.sides[seat] = Side(deck=Pile([POWER] * 30), hand=Pile(held), team=team, active=1)
        self.own.attached = Pile(attached)
        self.rearranged()

    @property
    def own(self):
        return self.state.sides[1]

    @property
    def enemy(self):
        return self.state.sides[2]

    def hp(self, seat):
        return [self.state.hp(slot) for slot in self.state.sides[seat].team.values()]

    def set_hp(self, seat, *values):
        """From slot 1 on. A card at 0 is defeated."""
        for slot, hp in zip(self.state.sides[seat].team.values(), values, strict=False):
            slot.hp_change = hp - self.state.cards[slot.card].hp
            slot.defeated, slot.face_up = not hp, slot.face_up or not hp
        return self.rearranged()

    def plays(self, *cards, **dice):
        """The seat whose turn it is plays cards. Returns what followed from the last."""
        for card in cards:
            events = self.do(self.state.turn.seat, pb.Play(card=card), **dice)
        return events

    def attaches(self, *cards):
        for card in cards:
            self.do(self.state.turn.seat, pb.Attach(card=card))

    def rolls(self, face):
        return self.plays("Dice Roll", game_die=face)

    def damage(self, attack=BASIC):
        return of_kind(self.do(self.state.turn.seat, attack), pb.AttackMade)[0].damage

    def passes(self):
        """End the turn with no attack, discarding if asked."""
        seat = self.state.turn.seat
        events = self.do(seat, END)
        if self.asked == {seat: "discard"}:
            events += self.do(seat, self.legal(seat)[-1])
        return events

    def draws_player(self, card):
        """Put seat 1 back to its draw, and have it take this card from the Player pile."""
        self.own.player_pile.add(card)
        self.state.phase = Phase.DRAWING
        return self.rearranged().do(1, pb.DrawPlayerCard(), player_card=card)


def second(*hands, turn=3, **more):
    """A table under version 2, by default past the turn that has no attack."""
    return Table(*hands, turn=turn, rules_version=2, **more)
