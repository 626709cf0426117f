"""Each event as a sentence. The state is as it was before the event."""

from collections.abc import Iterable

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.calculation import at_risk, totals
from match_domain.games.friends.card_text import target_name
from match_domain.games.friends.scene.words import Words, brief
from match_domain.games.friends.state import Lasting, Phase, Spot, figures_of, spot_of
from match_domain.scenes.parts import Line, Weight, counted, listed
from match_domain.scenes.wording import actor, cards_or_count

# What an action comes to, its effect and its payment are told in one sentence.
_ACTION = "action"


class Sentences:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.state, self.name = words
        # Only the final calculation is told in full in the short story.
        self._calculating = Weight.STEP
        # Whether an on-play action is told between the latest action and its payment.
        self._effect_first = True

    def tell(self, event: Message) -> Line:
        state = self.state
        seat, who = actor(event, self.name)
        match event:
            case pb.TurnBegan():
                return Line(f"It is {who}'s turn, with stacks of {self._stacks()}.", Weight.STEP)
            case pb.FriendPlayed():
                card = state.cards[event.card]
                friend = f"{card.name} ({brief(card.printed)}, cost {card.cost})"
                self._effect_first = event.opener or card.on_play is not None
                if event.opener:
                    return Line(f"{who} turns up {friend}.")
                return Line(f"{who} plays {friend}.", thread=f"{_ACTION} {seat}")
            case pb.IdeaImplemented():
                name, self._effect_first = self.words.own(Spot(seat, event.position)), False
                return Line(f"{who} implements the idea of {name}.", thread=f"{_ACTION} {seat}")
            case pb.EffectListed():
                effect = state.lasting_of(event.effect)
                text, thread = self.words.effect(effect), f"{_ACTION} {effect.source.seat}"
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
            text = f"Thanks to {self.words.friend(Spot(state.active, 1))}, {text}"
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
                text = f"{self.words.friend(striker)} strikes the {target} for {event.counters}: {listed(struck)}."
                return Line(text, self._calculating)
            case pb.CalculationEnded():
                lost = at_risk(state.figures, state.counters)
                sums = self._scores(totals(state.playing, state.figures, lost).items())
                risk = f" At risk: {listed([self.words.among(spot) for spot in lost])}." if lost else ""
                return Line(f"As it stands, {sums}.{risk}")
            case pb.FriendsAbandoned() if event.friends:
                friends = [self.words.friend(spot_of(friend)) for friend in event.friends]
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
            before, after = (brief(one).split() for one in (self.state.figures[spot], figures_of(result)))
            moved = [f"{old} → {new}" for old, new in zip(before, after, strict=True) if old != new]
            changes.append(f"{self.words.among(spot)} {' and '.join(moved) or 'stays as it is'}")
        return f"{self._source(effect)}: {', '.join(changes) or 'it has no neighbour'}."

    def _source(self, effect: Lasting) -> str:
        return f"{'Idea' if effect.idea else 'On-play action'} of {self.words.friend(effect.source)}"

    def _struck(self, spot: Spot, counters: int) -> str:
        total = self.state.counters[spot] + counters
        return f"{self.words.among(spot)} ({total} against R{self.state.figures[spot].resilience})"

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
                return Line(f"{self.words.friend(Spot(event.seat, 1))} is next to take effect.", Weight.STEP)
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

    def _scores(self, scores: Iterable[tuple[int, int]]) -> str:
        return listed([f"{prestige} for {self.name(seat)}" for seat, prestige in scores])

    def _stacks(self) -> str:
        return listed([str(len(self.state.sides[seat].stack)) for seat in self.state.playing])
