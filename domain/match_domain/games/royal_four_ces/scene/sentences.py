"""Each event as a sentence. The state is as it was before the event."""

from collections.abc import Callable

from google.protobuf.message import Message

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.playing_cards import rank_name, suit_name
from match_domain.games.royal_four_ces.scene.words import NUMERALS, card_list, card_on, shares_text, sum_text
from match_domain.games.royal_four_ces.state import ROYALS, State
from match_domain.games.royal_four_ces.strikes import CRITICAL, MISS
from match_domain.scenes.parts import Line, Weight, counted, listed
from match_domain.scenes.wording import actor, card_name, cards_or_count


class Sentences:
    def __init__(self, state: State, name: Callable[[int], str]) -> None:
        self.state = state
        self.name = name
        # Steps of one card share a thread until another card moves.
        self._walk = (0, "")

    def tell(self, event: Message) -> Line:
        seat, who = actor(event, self.name)
        match event:
            case pb.TurnBegan():
                return Line(f"Turn {event.turn}: {who}", Weight.HEADING)
            case pb.CardsDrawn():
                drawn = cards_or_count([*map(card_name, event.cards)], event.count)
                return Line(f"{who} draws {drawn}.", thread=f"draw {seat}")
            case pb.FieldDieRolled():
                rolls = f"rolls {counted(event.roll, 'Field Action')}"
                return Line(f"{who} {rolls}.", thread=f"draw {seat}", more=f" and {rolls}")
            case pb.FirstChooserDecided():
                return Line(f"{who} wins the toss and picks a suit first.")
            case pb.SuitChosen():
                return Line(f"{who} picks {suit_name(event.suit)}.")
            case pb.RoyalsDealt():
                return Line("Each takes its own four Royals, lends out four, and shuffles in the other eight.")
            case pb.CardPlaced():
                shown = event.HasField("card")
                more = f", {card_name(event.card)} on {event.space}" if shown else f", {event.space}"
                return Line(
                    f"{who} places {card_name(event.card)} on {event.space}.", thread=f"place {seat}", more=more
                )
            case pb.FirstPlayerDecided():
                return Line(f"{who} wins the toss and starts.")
            case pb.CardMoved():
                return self._tell_move(who, event)
            case pb.CardAdded():
                return Line(f"{who} adds {card_name(event.card)} on {event.space}.")
            case pb.FieldClash():
                attacker, defender = event.attacker, event.defender
                return Line(
                    f"{self._fighter(attacker)} attacks {self._fighter(defender)}:"
                    f" {attacker.value} against {defender.value}.",
                    Weight.KEY,
                )
            case pb.CardWounded():
                return Line(f"{who}'s {card_name(event.card)} on {event.space} is down to {event.hp} HP.")
            case pb.CardFell():
                weight = Weight.KEY if event.card.rank in ROYALS else Weight.PLAIN
                return Line(f"{who}'s {card_name(event.card)} on {event.space} falls.", weight)
            case pb.ZoneLocked():
                count = self.state.zones_locked_by(seat) + 1
                return Line(f"{who} locks zone {NUMERALS[event.zone]} on {event.space}: {count} of 4.", Weight.KEY)
            case pb.ZoneReopened():
                return Line(f"{who}'s zone {NUMERALS[event.zone]} is open again.", Weight.KEY)
            case pb.HandRefreshed():
                return Line(f"{who} refreshes, discarding {card_list(event.cards)}.")
            case pb.DeckRestocked():
                return Line(f"{who}'s discards are shuffled into a new deck.")
            case pb.HandOverLimit():
                return Line(f"{who} must discard down to five cards.", Weight.STEP)
            case pb.CardDiscarded():
                return Line(f"{who} discards {card_name(event.card)} to keep to five cards.")
        return self._tell_strike(who, event)

    def _tell_move(self, who: str, event: pb.CardMoved) -> Line:
        card = card_on(self.state, event.origin)
        if event.after_clash:
            return Line(f"{who}'s {card} takes {event.target}.")
        walk, reached = self._walk
        self._walk = (walk + (event.origin != reached), event.target)
        text = f"{who} moves {card} {event.origin} → {event.target}."
        return Line(text, thread=f"walk {self._walk[0]}", more=f" → {event.target}")

    def _tell_strike(self, who: str, event: Message) -> Line:
        match event:
            case pb.GridStrikeDeclared():
                return Line(f"{who} will pay for the {rank_name(event.striker)}'s strike from the grid.", Weight.STEP)
            case pb.CardPledged():
                return Line(f"{who} pledges {card_on(self.state, event.space)} on {event.space}.", Weight.STEP)
            case pb.StrikePaid():
                cards = listed([card_name(term.card) + (term.space and f" from {term.space}") for term in event.terms])
                total = sum_text([term.value for term in event.terms])
                return Line(f"{who} calls the {rank_name(event.striker)}'s strike with {cards} ({total}).", Weight.KEY)
            case pb.RangeStrikeRolled():
                remark = {MISS: ", a miss", CRITICAL: ", which cannot be countered"}.get(event.roll, "")
                return Line(f"{who} rolls {event.roll} on the range die{remark}.", Weight.KEY)
            case pb.CounterRolled():
                outcome = "beating" if event.stands else "which does not beat"
                standing = self.state.strike.standing_roll
                return Line(
                    f"{who} counters with {card_name(event.card)} and rolls {event.roll}, {outcome} {standing}.",
                    Weight.KEY,
                )
            case pb.CounterDeclined():
                return Line(f"{who} lets the {self.state.strike.standing_roll} stand.")
            case pb.StrikeSettled() if event.hits:
                return Line("The strike goes through.", Weight.STEP)
            case pb.StrikeSettled():
                return Line("The strike fails.", Weight.KEY)
            case pb.StrikeAimed():
                return Line(f"{who} aims at {event.space}.", Weight.STEP)
            case pb.StrikeLanded():
                return Line(f"The strike lands: {shares_text(event.shares)}.", Weight.KEY)
        raise TypeError(event.DESCRIPTOR.name)

    def _fighter(self, fighter: pb.Fighter) -> str:
        return f"{self.name(fighter.seat)}'s {card_name(fighter.card)} on {fighter.space}"
