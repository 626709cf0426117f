"""Each event as a sentence. The state is as it was before the event."""

from collections.abc import Callable
from itertools import groupby

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import other
from match_domain.games.cosplay_battle.attacks import too_early
from match_domain.games.cosplay_battle.scene.words import card_list, damage_text, lasting_text, stacked
from match_domain.games.cosplay_battle.state import HAND_SIZE, TEAM_SIZE, Phase, State
from match_domain.scenes.parts import Line, Weight, counted, listed
from match_domain.scenes.wording import actor, cards_or_count

_FACES = {
    pb.DIE_FACE_HEALTH_GAIN: "1, Health Gain",
    pb.DIE_FACE_HEALTH_LOSS: "2, Health Loss",
    pb.DIE_FACE_DEFENSE_BREAK: "3, Defense Break",
    pb.DIE_FACE_DEFENSE_GAIN: "4, Defense Gain",
    pb.DIE_FACE_ATTACK_SWAP: "5, Attack Swap: this turn's only attack is the opposing basic one, free",
    pb.DIE_FACE_POWER_ATTACK: "6, Power Attack: the special attack is free this turn",
}


class Sentences:
    def __init__(self, state: State, name: Callable[[int], str]) -> None:
        self.state = state
        self.name = name
        # A play and all that it brings about are one passage. This counts the passages.
        self._passage = 0

    def _opens(self, clause: str, weight: Weight = Weight.PLAIN) -> Line:
        self._passage += 1
        return self._follows(clause, weight)

    def _follows(self, clause: str, weight: Weight = Weight.PLAIN) -> Line:
        return Line(f"{clause}.", weight, thread=f"passage {self._passage}", more=f". {clause}")

    def tell(self, event: Message) -> Line:
        seat, who = actor(event, self.name)
        match event:
            case pb.TurnBegan():
                return Line(f"Turn {event.turn}: {who}", Weight.HEADING)
            case pb.CardsDrawn():
                return self._tell_draw(who, event)
            case pb.DeckRestocked():
                return self._follows(f"{who}'s discards are shuffled into a new Action Deck")
            case pb.DrawSkipped():
                return Line(f"{who} has nothing to draw.")
            case pb.PlayerCardDrawn():
                return self._opens(f"{who} draws {event.card or 'a card'} from the Player pile")
            case pb.BenchReplaced():
                old = self.state.sides[seat].team[event.slot].card or "the face-down card"
                return self._follows(f"It replaces {old} in slot {event.slot}")
            case pb.BenchKept():
                return self._follows("It goes back into the pile")
            case pb.DiscardDue():
                return Line(f"{who} ends the turn with no attack, and must discard.", Weight.STEP)
            case pb.CardDiscarded():
                return Line(f"{who} makes no attack, and discards {event.card}.")
            case pb.TurnEnded():
                self._passage += 1
                if self.state.turn.health_loss:
                    return Line(f"{who}'s Health Loss does nothing.")
                return Line(f"{who}'s turn ends.", Weight.STEP)
            case pb.HpSettled():
                return self._tell_hp(event)
        return self._tell_play(seat, who, event)

    def _tell_draw(self, who: str, event: pb.CardsDrawn) -> Line:
        drawn = cards_or_count(stacked(event.cards), event.count)
        if self.state.phase is Phase.BETWEEN_TURNS and self.state.turn.number:
            full = len(self.state.sides[event.seat].hand) + event.count == HAND_SIZE
            return self._follows(f"{who} {'refills the hand with' if full else 'draws'} {drawn}")
        return self._follows(f"{who} draws {drawn}")

    def _tell_play(self, seat: int, who: str, event: Message) -> Line:
        state = self.state
        match event:
            case pb.CardAttached():
                text = f"{who} attaches to {self._active(seat)}: {event.card}."
                return Line(text, thread=f"attach {self._passage}", more=f", {event.card}")
            case pb.CardPlayed():
                sort = "the Event " * (state.cards[event.card].kind == pb.CARD_KIND_EVENT)
                return self._opens(f"{who} plays {sort}{event.card}")
            case pb.AbilityUsed():
                card = state.active_card(seat)
                return self._opens(f"{card.name} uses the ability {card.effect.name}")
            case pb.CostPaid():
                return self._follows(f"That uses up {card_list(event.cards)}")
            case pb.DieRolled():
                return self._follows(f"The die shows {_FACES[event.face]}")
            case pb.HpMarked():
                whom = self._card(seat, event.slots[0]) if len(event.slots) == 1 else f"{who}'s living cards"
                change = f"{'gain' if event.amount > 0 else 'lose'} {abs(event.amount)} HP"
                return self._follows(f"{whom} will {change}{' each' * (len(event.slots) > 1)}")
            case pb.DefenseChanged():
                before = state.sides[seat].defense
                if before == event.defense:
                    return self._follows(f"{self._active(seat)} has no defense to lose")
                return self._follows(f"{self._active(seat)}'s defense: {before} → {event.defense}")
            case pb.ActiveExposed():
                return self._follows(
                    f"{self._active(seat)} has no defense, so the next attack will do {event.exposure} more"
                )
            case pb.HealthLossReadied() if too_early(state):
                return self._follows(f"That makes {event.total} damage this turn")
            case pb.HealthLossReadied():
                return self._follows(f"That makes {event.total} extra damage this turn")
            case pb.HealthLossDealt():
                return Line(f"The Health Loss takes {event.amount} HP from {self._active(other(seat))}.")
            case pb.AttackBorrowed():
                basic = state.cards[event.card].basic
                lender = event.card + self._turned_up(seat, event.slot)
                return self._follows(f"{lender} lends {basic.name}, for {basic.damage}")
            case pb.CardsDetached():
                lost = f"loses the attached {card_list(event.cards)}" if event.cards else "has no attached card to lose"
                return self._follows(f"{self._active(seat)} {lost}")
            case pb.EffectBegan():
                on = event.lasting
                when = "this turn" if on.seat == on.owner else "next turn"
                return self._follows(f"{self.name(on.seat)} {lasting_text(on.effect, on.amount)} {when}")
            case pb.AttackMade():
                return self._tell_attack(event)
        return self._tell_teams(seat, who, event)

    def _tell_attack(self, event: pb.AttackMade) -> Line:
        card, attacker = self.state.cards[event.card], self.state.active_card(event.seat)
        move = f"the special attack {card.special.name}" if event.special else card.basic.name
        if self.state.turn.attack_face == pb.DIE_FACE_ATTACK_SWAP:
            move = f"a copy of its {move}"
        elif card.name != attacker.name:
            move = f"{card.name}'s {move}"
        return self._opens(
            f"{self._active(event.seat)} attacks {self._active(other(event.seat))} with {move}: {damage_text(event)}",
            Weight.KEY,
        )

    def _tell_teams(self, seat: int, who: str, event: Message) -> Line:
        state = self.state
        match event:
            case pb.DeckPresented():
                players, actions = (
                    counted(event.player_cards, "Player Card"),
                    counted(event.action_cards, "Action Card"),
                )
                return Line(f"{who}'s deck has {players} and {actions}.")
            case pb.RoundBegan():
                if state.rules.best_of == 1:
                    return Line("The Player piles and Action Decks are shuffled.", Weight.STEP)
                return Line(f"Round {event.round}", Weight.HEADING)
            case pb.TeamDealt():
                return self._opens(f"{who} is dealt {listed(event.cards) or 'four cards'}, face down")
            case pb.ActiveChosen():
                return Line(f"{who} chooses an Active in secret.", Weight.STEP)
            case pb.ActiveEntered():
                verb = "promotes" if state.turn.number else "opens with"
                return Line(f"{who} {verb} {self._entrant(event)}.")
            case pb.ActiveSwitched():
                attached = card_list(state.sides[seat].attached.known)
                return Line(
                    f"{who} spends the turn switching {state.active_card(seat).name} for {self._entrant(event)}"
                    f"{attached and f', and discards {attached}'}."
                )
            case pb.FirstPlayerDecided():
                return Line(f"{who} {'wins the toss' if event.by_coin else 'lost the last round'} and starts.")
            case pb.CardDefeated():
                fallen = TEAM_SIZE - len(state.sides[seat].living()) + 1
                card = event.card + self._turned_up(seat, event.slot)
                return Line(f"{who}'s {card} is defeated: {fallen} of {TEAM_SIZE}.", Weight.KEY)
            case pb.CardsRanOut():
                sort = "card" if state.version.player_pile_counts else "Action Card"
                return Line(f"{who} has no {sort} left to draw, recycle or play.", Weight.KEY)
            case pb.CardRevealed():
                return Line(f"{who} turns up {self._entrant(event)}.")
            case pb.RoundEnded():
                return self._tell_round(event)
        raise TypeError(event.DESCRIPTOR.name)

    def _tell_round(self, event: pb.RoundEnded) -> Line:
        single = self.state.rules.best_of == 1
        which = "the round" if single else f"round {self.state.round}"
        verdict = f"{self.name(event.winner)} takes {which}" if event.winner else f"Nobody takes {which}"
        if event.living_hp:
            limit = "The turn limit is reached. " * (event.ending == pb.ROUND_ENDING_TURN_LIMIT)
            totals = ", ".join(f"{self.name(seat)} {hp}" for seat, hp in enumerate(event.living_hp, 1))
            return Line(f"{limit}Living HP: {totals}. {verdict}.", Weight.KEY)
        if not event.winner:
            return Line(f"Both teams have fallen. {verdict}.", Weight.KEY)
        return Line(f"{verdict}.", Weight.STEP if single else Weight.KEY)

    def _entrant(self, event: pb.ActiveEntered | pb.ActiveSwitched | pb.CardRevealed) -> str:
        hp = self.state.cards[event.card].hp + self.state.sides[event.seat].team[event.slot].hp_change
        return f"{event.card} (slot {event.slot}, {hp} HP)"

    def _turned_up(self, seat: int, number: int) -> str:
        return "" if self.state.sides[seat].team[number].face_up else f", turned up in slot {number},"

    def _tell_hp(self, event: pb.HpSettled) -> Line:
        teams = [
            f"{self.name(seat)}'s HP: {', '.join(map(self._hp_change, changes))}."
            for seat, changes in groupby(event.changes, lambda change: change.seat)
        ]
        return Line(" ".join(teams))

    def _hp_change(self, change: pb.HpChange) -> str:
        slot = self.state.sides[change.seat].team[change.slot]
        if slot.card is None:
            return f"slot {change.slot} {'up' if change.amount > 0 else 'down'} {abs(change.amount)}"
        before = self.state.hp(slot)
        return f"{slot.card} {before} → {max(0, before + change.amount)}"

    def _active(self, seat: int) -> str:
        return self._card(seat, self.state.sides[seat].active)

    def _card(self, seat: int, number: int) -> str:
        """A card by its name, with its owner's if the other team has shown one of the same name."""
        card = self.state.sides[seat].team[number].card
        if card is None:
            return f"{self.name(seat)}'s slot {number}"
        twin = any(slot.card == card for slot in self.state.sides[other(seat)].team.values())
        return f"{self.name(seat)}'s {card}" if twin else card
