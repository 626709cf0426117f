"""Friends in sentences and on the table."""

from collections.abc import Iterable
from typing import ClassVar

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.calculation import doomed, totals
from match_domain.games.friends.card_text import STAT_NAMES, ability_text, target_name, text_of
from match_domain.games.friends.cards import TARGETS, Ability, Figures
from match_domain.games.friends.state import Lasting, Phase, Spot, State, figures_of, spot_if_given, spot_of
from match_domain.scenes.parts import CardRow, Counters, Face, Line, Part, Roll, Weight, counted, listed
from match_domain.scenes.scene import Scene
from match_domain.scenes.wording import Values, actor, card_backs, cards_or_count

# What an action comes to, its effect and its payment are told in one sentence.
_ACTION = "action"


def _brief(figures: Figures) -> str:
    stat, end = TARGETS[figures.target]
    target = ("↑" if end is max else "↓") + STAT_NAMES[stat][0]
    return f"P{figures.prestige} S{figures.strike} R{figures.resilience} {target}"


class FriendsScene(Scene[State]):
    conditions: ClassVar = {
        "lasting_prestige": "with the most Lasting Prestige",
        "round_limit": "after three extra rounds",
    }
    prompts: ClassVar = {
        "turn": "take your turn",
        "choose": "choose a Friend for your first card's action",
        "swap": "swap cards with your sideboard, or finish",
    }

    # Only the final calculation is told in full in the short story.
    _calculating = Weight.STEP
    # Whether an on-play action is told between the latest action and its payment.
    _effect_first = True

    def tell(self, event: Message) -> Line:
        state = self.state
        seat, who = actor(event, self.name)
        match event:
            case pb.TurnBegan():
                return Line(f"It is {who}'s turn, with stacks of {self._stacks()}.", Weight.STEP)
            case pb.FriendPlayed():
                card = state.cards[event.card]
                friend = f"{card.name} ({_brief(card.printed)}, cost {card.cost})"
                self._effect_first = event.opener or card.on_play is not None
                if event.opener:
                    return Line(f"{who} turns up {friend}.")
                return Line(f"{who} plays {friend}.", thread=f"{_ACTION} {seat}")
            case pb.IdeaImplemented():
                name, self._effect_first = self._own(Spot(seat, event.position)), False
                return Line(f"{who} implements the idea of {name}.", thread=f"{_ACTION} {seat}")
            case pb.EffectListed():
                effect = state.lasting_of(event.effect)
                text, thread = self._effect(effect), f"{_ACTION} {effect.source.seat}"
                return Line(f"{self._source(effect)}: {text}.", thread=thread, more=f". Effect: {text}")
            case pb.CardsDrawn():
                return self._tell_draw(who, event)
            case pb.CardsReturned() if event.count:
                cards = cards_or_count(event.cards, event.count)
                return self._tell_one_off(seat, f"shuffles {cards} from the hand back into the stack")
            case pb.CardsReturned():
                return self._tell_one_off(seat, "has no card in hand to return")
            case pb.Passed():
                return Line(f"{who} {'can only pass' if event.forced else 'passes'}.")
        return self._tell_calculation(who, event) or self._tell_around_turns(who, event)

    def _tell_draw(self, who: str, event: pb.CardsDrawn) -> Line:
        cards = cards_or_count(event.cards, event.count)
        left = f"({len(self.state.sides[event.seat].stack) - event.count} left)"
        match event.reason:
            case pb.DRAW_REASON_COST:
                pays = f"pays by drawing {cards} {left}" if event.count else "has no card left to pay with"
                more = f". {who} {pays}" if self._effect_first else f" and {pays}"
                return Line(f"{who} {pays}.", thread=f"{_ACTION} {event.seat}", more=more)
            case pb.DRAW_REASON_FORCED:
                return Line(f"{who} can only draw, and takes {cards} {left}.")
            case pb.DRAW_REASON_EFFECT:
                draws = f"is made to draw {cards} {left}" if event.count else "has no card left to draw"
                return self._tell_one_off(event.seat, draws)
        return Line(f"{who} draws {cards} {left}.")

    def _tell_one_off(self, seat: int, outcome: str) -> Line:
        state = self.state
        text = f"{self.name(seat)} {outcome}"
        if state.phase is Phase.OPENING:
            text = f"Thanks to {self._friend(Spot(state.active, 1))}, {text}"
        return Line(f"{text}.", thread=f"{_ACTION} {state.active}", more=f". {text}")

    def _tell_calculation(self, who: str, event: Message) -> Line | None:
        state = self.state
        match event:
            case pb.CalculationBegan() if event.final:
                self._calculating = Weight.PLAIN
                return Line(f"Round {state.round}: final calculation", Weight.HEADING)
            case pb.CalculationBegan():
                self._calculating = Weight.STEP
                return Line(f"The table is calculated afresh, with {who} to strike first.", Weight.STEP)
            case pb.EffectApplied():
                return Line(self._applied(event), self._calculating)
            case pb.FriendStruck():
                striker = spot_of(event.striker)
                struck = [self._struck(spot_of(target), event.counters) for target in event.targets]
                target = target_name(state.figures[striker].target)
                text = f"{self._friend(striker)} strikes the {target} for {event.counters}: {listed(struck)}."
                return Line(text, self._calculating)
            case pb.CalculationEnded():
                lost = doomed(state.figures, state.counters)
                sums = self._scores(totals(state.playing, state.figures, lost).items())
                risk = f" At risk: {listed([self._among(spot) for spot in lost])}." if lost else ""
                return Line(f"As it stands, {sums}.{risk}")
            case pb.FriendsAbandoned() if event.friends:
                friends = [self._friend(spot_of(friend)) for friend in event.friends]
                return Line(f"{listed(friends)} {'is' if len(friends) == 1 else 'are'} abandoned.", Weight.KEY)
            case pb.FriendsAbandoned():
                return Line("No Friend is abandoned.")
            case pb.RoundScored():
                return Line(self._scored(event), Weight.KEY)
        return None

    def _applied(self, event: pb.EffectApplied) -> str:
        effect = self.state.lasting_of(event.effect)
        changes = []
        for result in event.results:
            spot = spot_of(result.spot)
            before, after = (_brief(one).split() for one in (self.state.figures[spot], figures_of(result)))
            moved = [f"{old} → {new}" for old, new in zip(before, after, strict=True) if old != new]
            changes.append(f"{self._among(spot)} {' and '.join(moved) or 'stays as it is'}")
        return f"{self._source(effect)}: {', '.join(changes) or 'it has no neighbour'}."

    def _source(self, effect: Lasting) -> str:
        return f"{'Idea' if effect.idea else 'On-play action'} of {self._friend(effect.source)}"

    def _struck(self, spot: Spot, counters: int) -> str:
        total = self.state.counters[spot] + counters
        return f"{self._among(spot)} ({total} against R{self.state.figures[spot].resilience})"

    def _scored(self, event: pb.RoundScored) -> str:
        text = f"Prestige: {self._scores((total.seat, total.prestige) for total in event.totals)}."
        if not event.leader:
            return f"{text} With the lead tied, nobody gains."
        total = self.state.sides[event.leader].lasting_prestige + event.gain
        return f"{text} {self.name(event.leader)} gains {event.gain} Lasting Prestige, for a total of {total}."

    def _tell_around_turns(self, who: str, event: Message) -> Line:
        state = self.state
        match event:
            case pb.DeckTaken() if event.cards:
                deck = f"the deck {event.name}" if event.name else "a deck"
                spare = f"Sideboard: {listed(event.sideboard) or 'none'}"
                return Line(f"{who} has {deck}: {listed(event.cards)}. {spare}.")
            case pb.DeckTaken():
                spare = f"a sideboard of {event.sideboard_size}" if event.sideboard_size else "no sideboard"
                return Line(f"{who} has a deck of 9 cards and {spare}.")
            case pb.RoundBegan():
                extra = event.round > state.rounds
                title = f"Round {event.round}" + (", to break the tie" if extra else f" of {state.rounds}")
                return Line(title, Weight.HEADING)
            case pb.OpenerCalled():
                return Line(f"{self._friend(Spot(event.seat, 1))} is next to take effect.", Weight.STEP)
            case pb.FirstPlayerDecided():
                why = "wins the toss among the largest stacks" if event.by_coin else "has the largest stack"
                return Line(f"{who} {why} and starts.")
            case pb.SwapsOffered():
                return Line(f"{who} may swap up to {counted(event.limit, 'card')}.")
            case pb.SwapChosen():
                swap = f"{event.swap.leaving} for {event.swap.entering}" if event.HasField("swap") else "a card"
                return Line(f"{who} will swap {swap}.", Weight.STEP)
            case pb.SwapsConfirmed():
                return Line(f"{who} is ready for the next round.", Weight.STEP)
            case pb.CardsGathered():
                return Line("All cards go back into their stacks.", Weight.STEP)
            case pb.CardsSwapped() if event.count:
                pairs = [f"{old} for {new}" for old, new in zip(event.leaving, event.entering, strict=True)]
                return Line(f"{who} swaps {cards_or_count(pairs, event.count)}.")
            case pb.CardsSwapped():
                return Line(f"{who} keeps the same deck.")
        raise TypeError(event.DESCRIPTOR.name)

    def _own(self, spot: Spot) -> str:
        """A Friend's name, with its place if its line has another of that name."""
        card = self.state.card_at(spot)
        return card.name + f" #{spot.position}" * (self.state.sides[spot.seat].line.count(card) > 1)

    def _friend(self, spot: Spot) -> str:
        return f"{self.name(spot.seat)}'s {self._own(spot)}"

    def _among(self, spot: Spot) -> str:
        """A Friend's name, with its owner's if another line has one of that name."""
        card = self.state.card_at(spot)
        shared = any(card in side.line for seat, side in self.state.sides.items() if seat != spot.seat)
        return self._friend(spot) if shared else self._own(spot)

    def _effect(self, effect: Lasting) -> str:
        return self._ability(effect.source, effect.ability, effect.chosen)

    def _ability(self, source: Spot, ability: Ability, chosen: Spot | None) -> str:
        if chosen:
            return ability_text(ability, "itself" if chosen == source else self._friend(chosen))
        whole_line = f"all of {self.name(source.seat)}'s Friends"
        return ability_text(ability, whole_line if ability.whom == pb.WHOM_ALL_OWN else "")

    def _scores(self, scores: Iterable[tuple[int, int]]) -> str:
        return listed([f"{prestige} for {self.name(seat)}" for seat, prestige in scores])

    def _stacks(self) -> str:
        return listed([str(len(self.state.sides[seat].stack)) for seat in self.state.playing])

    def offer(self, seat: int, action: Message) -> tuple[str, str]:
        state = self.state
        match action:
            case pb.PlayFriend():
                chosen = spot_if_given(action.chosen)
                return "Play a Friend", self._described(action.card, state.next_spot(seat), chosen)
            case pb.ImplementIdea():
                spot = Spot(seat, action.position)
                idea = state.card_at(spot).idea
                assert idea is not None
                does = self._ability(spot, idea, spot_if_given(action.chosen))
                return "Implement an idea", f"{self._own(spot)}, cost {idea.cost}: {does}"
            case pb.ChooseFriend():
                opener = state.card_at(Spot(seat, 1))
                assert opener.on_play is not None
                does = self._ability(Spot(seat, 1), opener.on_play, spot_of(action.chosen))
                return f"Choose a Friend for {opener.name}", does
            case pb.DrawCard():
                return "Draw a card", f"leaving {len(state.sides[seat].stack) - 1} in the stack"
            case pb.Swap():
                return (
                    f"Swap out {action.leaving}",
                    f"for {self._described(action.entering, Spot(seat, 0), None)}",
                )
            case pb.ConfirmSwaps():
                chosen_swaps = len(state.sides[seat].leaving)
                return (
                    "Finish swapping",
                    f"make {counted(chosen_swaps, 'swap')}" if chosen_swaps else "keep the deck",
                )
        return "Pass", "and end the round" if state.passes == len(state.playing) - 1 else "do nothing this turn"

    def _described(self, name: str, spot: Spot, chosen: Spot | None) -> str:
        card = self.state.cards[name]
        text = f"{name} ({_brief(card.printed)}, cost {card.cost})"
        if card.on_play:
            text += f"; on play: {self._ability(spot, card.on_play, chosen)}"
        if card.idea:
            text += f"; idea for {card.idea.cost}: {ability_text(card.idea)}"
        return text

    def table(self) -> list[Part]:
        state = self.state
        parts: list[Part] = []
        if state.round:
            values: Values = [("Round", f"{state.round} of {max(state.round, state.rounds)}")]
            if state.active:
                values.append(("To act", self.name(state.active)))
            if state.passes:
                values.append(("Passes in a row", state.passes))
            parts.append(Counters("Match", values))
        if state.effects:
            parts.append(CardRow("Effects, newest first", [*map(self._listed, state.effects)]))
        for seat in state.sides:
            parts += self._side(seat)
        return parts

    def _listed(self, effect: Lasting) -> Face:
        text = text_of(self.state.card_at(effect.source))
        return Face(self._own(effect.source), self._effect(effect), text, seat=effect.source.seat)

    def _side(self, seat: int) -> list[Part]:
        state, side = self.state, self.state.sides[seat]
        counts: Values = [("Lasting Prestige", side.lasting_prestige)]
        if seat not in state.playing:
            return [Counters("Resigned", counts, seat)]
        counts += [("Prestige", self._prestige(seat)), ("Stack", len(side.stack))]
        hand = [*map(self._held, side.hand.known), *card_backs(side.hand)]
        parts: list[Part] = [
            Counters("Standing", counts + [("Swaps left", side.swaps_left)] * bool(side.swaps_left), seat),
            CardRow("Line", [self._in_line(spot) for spot in state.figures if spot.seat == seat], seat),
            CardRow("Hand", hand, seat),
        ]
        if side.swaps_left and side.sideboard.known:
            parts.append(CardRow("Sideboard", [*map(self._held, side.sideboard.known)], seat))
        if side.leaving:
            swaps = [(old, f"for {new}") for old, new in zip(side.leaving, side.entering, strict=True)]
            parts.append(Counters("Swapping", swaps, seat))
        return parts

    def _held(self, name: str) -> Face:
        card = self.state.cards[name]
        return Face(name, f"cost {card.cost}", text_of(card))

    def _in_line(self, spot: Spot) -> Face:
        state, card = self.state, self.state.card_at(spot)
        notes = [_brief(state.figures[spot])]
        if spot in state.abandoned:
            notes.append("abandoned")
        elif state.counters[spot]:
            notes.append(f"struck {state.counters[spot]}")
        if card.idea and spot not in state.ideas_used and state.phase is not Phase.BETWEEN_ROUNDS:
            notes.append("idea")
        return Face(self._own(spot), ", ".join(notes), text_of(card), fallen=spot in state.abandoned)

    def _prestige(self, seat: int) -> int:
        """What the seat would total if the round ended now."""
        state = self.state
        return totals(state.sides, state.figures, doomed(state.figures, state.counters))[seat]

    def standing(self, seat: int) -> dict[str, int]:
        return {"Lasting Prestige": self.state.sides[seat].lasting_prestige, "Prestige": self._prestige(seat)}

    def rolls(self, event: Message) -> list[Roll]:
        """Friends has no dice, and no card of it is simply luckier than another."""
        return []


SCENE = FriendsScene
