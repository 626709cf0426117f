"""Royal Four-Ces in sentences and on the table."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase
from typing import ClassVar

from google.protobuf.message import Message

from match_api.cards.v1.playing_card_pb2 import PlayingCard
from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.playing_cards import card_of, rank_name, suit_name
from match_domain.games.royal_four_ces.board import GAP, MARK, space_name
from match_domain.games.royal_four_ces.payments import signed_values
from match_domain.games.royal_four_ces.state import ROYALS, Side, State, Unit
from match_domain.games.royal_four_ces.strikes import CRITICAL, MISS
from match_domain.games.royal_four_ces.view import STRIKE_PHASES
from match_domain.scenes.parts import (
    CardRow,
    Cell,
    Counters,
    Face,
    Grid,
    Ground,
    Line,
    Part,
    Roll,
    Weight,
    counted,
    listed,
    short,
)
from match_domain.scenes.scene import Scene
from match_domain.scenes.wording import Values, actor, card_backs, card_name, cards_or_count

_NUMERALS = {1: "I", 2: "II", 3: "III", 4: "IV"}
_LEGEND = (
    (Ground.HOME, "Symbol Mark"),
    (Ground.GOAL, "zone"),
    (Ground.TAKEN, "locked zone"),
    (Ground.GAP, "gap"),
)


def _cards(messages: Iterable[PlayingCard]) -> str:
    return listed([card_name(message) for message in messages])


def _shares(shares: Iterable[pb.Share]) -> str:
    return listed([f"{share.points} on {share.space}" for share in shares])


def _sum(values: Sequence[int]) -> str:
    return " + ".join(map(str, sorted(values, reverse=True))).replace("+ -", "- ")


class RoyalFourCesScene(Scene[State]):
    conditions: ClassVar = {
        "royals_felled": "with the fall of the last Royal",
        "zones_locked": "by locking all four zones",
        "turn_limit": "at the turn limit",
    }
    prompts: ClassVar = {
        "suit": "pick your suit",
        "place": "place a card on the grid",
        "turn": "act, or end your turn",
        "pledge": "pay for the strike with cards on the grid",
        "counter": "counter the strike, or let its roll stand",
        "aim": "aim the strike",
        "spread": "spread the strike",
        "discard": "discard a card",
    }

    # Steps of one card share a thread until another card moves.
    _walk = (0, "")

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
                return Line(f"{who} locks zone {_NUMERALS[event.zone]} on {event.space}: {count} of 4.", Weight.KEY)
            case pb.ZoneReopened():
                return Line(f"{who}'s zone {_NUMERALS[event.zone]} is open again.", Weight.KEY)
            case pb.HandRefreshed():
                return Line(f"{who} refreshes, discarding {_cards(event.cards)}.")
            case pb.DeckRestocked():
                return Line(f"{who}'s discards are shuffled into a new deck.")
            case pb.HandOverLimit():
                return Line(f"{who} must discard down to five cards.", Weight.STEP)
            case pb.CardDiscarded():
                return Line(f"{who} discards {card_name(event.card)} to keep to five cards.")
        return self._tell_strike(who, event)

    def _tell_move(self, who: str, event: pb.CardMoved) -> Line:
        card = self._unit(event.origin)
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
                return Line(f"{who} pledges {self._unit(event.space)} on {event.space}.", Weight.STEP)
            case pb.StrikePaid():
                cards = listed([card_name(term.card) + (term.space and f" from {term.space}") for term in event.terms])
                total = _sum([term.value for term in event.terms])
                return Line(f"{who} calls the {rank_name(event.striker)}'s strike with {cards} ({total}).", Weight.KEY)
            case pb.RangeStrikeRolled():
                remark = {MISS: ", a miss", CRITICAL: ", which cannot be countered"}.get(event.roll, "")
                return Line(f"{who} rolls {event.roll} on the range die{remark}.")
            case pb.CounterRolled():
                outcome = "beating" if event.stands else "which does not beat"
                standing = self.state.strike.standing_roll
                return Line(
                    f"{who} counters with {card_name(event.card)} and rolls {event.roll}, {outcome} {standing}."
                )
            case pb.CounterDeclined():
                return Line(f"{who} lets the {self.state.strike.standing_roll} stand.")
            case pb.StrikeSettled():
                return Line("The strike goes through.", Weight.STEP) if event.hits else Line("The strike fails.")
            case pb.StrikeAimed():
                return Line(f"{who} aims at {event.space}.", Weight.STEP)
            case pb.StrikeLanded():
                return Line(f"The strike lands: {_shares(event.shares)}.")
        raise TypeError(event.DESCRIPTOR.name)

    def _fighter(self, fighter: pb.Fighter) -> str:
        return f"{self.name(fighter.seat)}'s {card_name(fighter.card)} on {fighter.space}"

    def _unit(self, space: str) -> str:
        card = self.state.grid[space].card
        return short(card) if card else "a hidden card"

    def offer(self, seat: int, action: Message) -> tuple[str, str]:
        match action:
            case pb.ChooseSuit():
                return "Pick a suit", suit_name(action.suit)
            case pb.Place():
                return f"Place on {action.space}", card_name(action.card)
            case pb.Move() if action.target in self.state.grid:
                target = f"{self._unit(action.target)} on {action.target}"
                return "Attack", f"{self._unit(action.origin)} on {action.origin} against {target}"
            case pb.Move():
                return "Move", f"{self._unit(action.origin)} {action.origin} → {action.target}"
            case pb.Add():
                return "Add a card", f"{card_name(action.card)} on {action.space}"
            case pb.StrikeFromHand():
                total = _sum(signed_values(action.striker, [card_of(card).rank for card in reversed(action.cards)]))
                return "Strike", f"{rank_name(action.striker)}, paying {_cards(action.cards)} ({total})"
            case pb.StrikeFromGrid():
                return "Strike", f"{rank_name(action.striker)}, paying from the grid"
            case pb.Pledge():
                return (
                    "Pay and roll" if action.last else "Pay, then more",
                    f"{self._unit(action.space)} on {action.space}",
                )
            case pb.Counter():
                return "Counter", f"give up {card_name(action.card)}"
            case pb.Decline():
                return "Decline", f"let the {self.state.strike.standing_roll} stand"
            case pb.Aim():
                unit = self.state.grid.get(action.space)
                if unit is None:
                    return "Aim at an empty space", action.space
                return f"Aim at {self.name(unit.seat)}", f"{self._unit(action.space)} on {action.space}"
            case pb.Spread():
                return "Spread the strike", _shares(action.shares)
            case pb.Refresh():
                return "Refresh", f"discard {_cards(action.cards)}"
            case pb.Discard():
                return "Discard", card_name(action.card)
        return "End the turn", f"with {counted(self.state.actions_left, 'Field Action')} left"

    def table(self) -> list[Part]:
        state = self.state
        rows = state.board.rows
        numbers = range(len(rows), 0, -1)
        cells = [
            [self._cell(space_name(column, number), drawn) for column, drawn in enumerate(row)]
            for number, row in zip(numbers, rows, strict=True)
        ]
        parts: list[Part] = [Grid("War Grid", ascii_lowercase[: len(rows[0])], [*map(str, numbers)], cells, _LEGEND)]
        if state.turn:
            turn: Values = [("Turn", state.turn), ("Field Actions", state.actions_left)]
            parts.append(Counters(f"{self.name(state.active)}'s turn", turn))
        if state.phase in STRIKE_PHASES:
            parts.append(self._strike())
        for seat, side in state.sides.items():
            parts += self._side(seat, side)
        return parts

    def _cell(self, space: str, drawn: str) -> Cell:
        unit = self.state.grid.get(space)
        cards = [self._face(unit)] if unit else []
        if zone := self.state.board.zones.get(space):
            return Cell(Ground.TAKEN if space in self.state.locked else Ground.GOAL, _NUMERALS[zone.number], cards)
        return Cell({GAP: Ground.GAP, MARK: Ground.HOME}.get(drawn, Ground.PLAIN), "", cards)

    def _face(self, unit: Unit) -> Face:
        return Face(short(unit.card) if unit.card else "", face_down=not unit.face_up, seat=unit.seat)

    def _strike(self) -> Counters:
        strike = self.state.strike
        values: Values = [("Striker", rank_name(strike.striker))]
        if strike.pledged:
            values.append(("Pledged", " ".join(strike.pledged)))
        if strike.standing_roll is not None:
            values.append(("Standing roll", f"{strike.standing_roll} by {self.name(strike.standing_seat)}"))
        if strike.aimed_at:
            values.append(("Aimed at", strike.aimed_at))
        return Counters("Range Strike", values)

    def _side(self, seat: int, side: Side) -> list[Part]:
        hand = [Face(short(card)) for card in side.hand.known] + card_backs(side.hand)
        counts: Values = [
            ("Zones locked", self.state.zones_locked_by(seat)),
            ("Deck", len(side.deck)),
            ("Discards", len(side.discards)),
        ]
        return [
            Counters(suit_name(side.suit) if side.suit else "No suit yet", counts, seat),
            Counters(
                "Soul markers",
                [("Ten" if rank == ROYALS[0] else rank_name(rank), hp) for rank, hp in side.markers.items()],
                seat,
            ),
            CardRow("Hand", hand, seat),
        ]

    def standing(self, seat: int) -> dict[str, int]:
        markers = sum(self.state.sides[seat].markers.values())
        return {"Soul markers": markers, "Zones locked": self.state.zones_locked_by(seat)}

    def rolls(self, event: Message) -> list[Roll]:
        match event:
            case pb.FieldDieRolled():
                return [Roll(event.seat, "Field die", event.roll, 3.5)]
            case pb.RangeStrikeRolled() | pb.CounterRolled():
                return [Roll(event.seat, "Range die", event.roll, 4.5)]
        return []


SCENE = RoyalFourCesScene
