"""Why an event came about, where its sentence does not say. The state is as it was before the event."""

from collections.abc import Callable

from google.protobuf.message import Message

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.game import other
from match_domain.engine.playing_cards import ACE, rank_name
from match_domain.games.royal_four_ces.state import HIGH_ACE, ROYALS, State
from match_domain.games.royal_four_ces.strikes import CRITICAL, MISS, counters, range_points
from match_domain.scenes.parts import listed
from match_domain.scenes.wording import card_name


def reason(state: State, name: Callable[[int], str], event: Message) -> str:
    match event:
        case pb.FieldClash():
            return _clash(event)
        case pb.StrikePaid():
            aces = [
                f"{card_name(term.card)} counts {abs(term.value)}." for term in event.terms if term.card.rank == ACE
            ]
            paid = [card_name(term.card) for term in event.terms if term.space and term.card.rank in ROYALS]
            return " ".join(aces + [f"A Royal paid from the grid falls: {listed(paid)}."] * bool(paid))
        case pb.RangeStrikeRolled() if event.roll not in (MISS, CRITICAL):
            return _unanswerable(state, name, other(event.seat))
        case pb.CounterRolled():
            return _counter(state, name, event)
        case pb.CounterDeclined() if _known_to_have_no_counter(state, event.seat):
            return f"No counter was possible, with no card above {state.strike.standing_roll} in hand."
        case pb.StrikeSettled() if not event.hits and state.strike.standing_roll != MISS:
            return f"{name(state.strike.standing_seat)}'s counter has the highest roll."
        case pb.StrikeLanded():
            return f"The {rank_name(state.strike.striker)} deals as much as it has HP: {range_points(state)}."
        case pb.DeckRestocked():
            return "A card was due, and the deck was empty."
    return ""


def _clash(event: pb.FieldClash) -> str:
    reasons = [f"An Ace counts {HIGH_ACE} when it attacks."] * (event.attacker.card.rank == ACE)
    reasons += ["An Ace counts 1 when it is attacked."] * (event.defender.card.rank == ACE)
    reasons += ["On a tie, both lose 1 HP."] * (event.attacker.value == event.defender.value)
    return " ".join(reasons)


def _counter(state: State, name: Callable[[int], str], event: pb.CounterRolled) -> str:
    reasons = [f"An Ace counts {HIGH_ACE} in a counter."] * (event.card.rank == ACE)
    if event.roll == CRITICAL:
        reasons.append(f"A {CRITICAL} cannot be countered.")
    elif event.stands:
        reasons.append(_unanswerable(state, name, other(event.seat)))
    elif len(state.sides[event.seat].hand) == 1:
        reasons.append(f"That was {name(event.seat)}'s last card, so no further counter is possible.")
    return " ".join(filter(None, reasons))


def _unanswerable(state: State, name: Callable[[int], str], seat: int) -> str:
    return "" if state.sides[seat].hand else f"No counter is possible, as {name(seat)}'s hand is empty."


def _known_to_have_no_counter(state: State, seat: int) -> bool:
    """Only a viewer who sees the whole hand can tell. To others, it may have been a choice (G4)."""
    return not state.sides[seat].hand.unknown and len(counters(state, seat)) == 1
