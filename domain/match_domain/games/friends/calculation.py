"""Effects, strikes, abandons and totals."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import starmap
from operator import itemgetter

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.events import Recurring
from match_domain.engine.game import Game
from match_domain.engine.messages import shared
from match_domain.games.friends.cards import COLUMNS, ONE_OFF, TARGETS, Ability, Figures
from match_domain.games.friends.effects import ability_used, changed, reached
from match_domain.games.friends.events import HANDLERS, recurring
from match_domain.games.friends.state import Lasting, Spot, State

StrikingOrder = list[tuple[Spot, list[Spot]]]
# A Friend that strikes, its Strike, and whom it hits.
Strike = tuple[Spot, int, tuple[Spot, ...]]

_ENDED = recurring(pb.CalculationEnded)()
# The figure that a target compares, and the sign that makes the one to strike the greatest.
_AIMS = {target: (COLUMNS[stat], end(1, -1)) for target, (stat, end) in TARGETS.items()}
_total = shared(pb.Total)
# Equal sets become one object, which later look-ups need not compare.
_shared_set = shared(lambda spots: spots)


def recalculate(game: Game[State]) -> None:
    """After whatever can change a figure or a counter. A draw or a pass cannot."""
    game.emit_recurring(*_steps(game.state, final=False), _ENDED)


def calculate_finally(game: Game[State]) -> tuple[int, int]:
    """Score the round: abandon Friends all at once, and give the leader its margin over the runner-up (FR13, FR14).

    Returns the leader, or 0 for a tie, and that margin.
    """
    state = game.state
    game.emit_recurring(*_steps(state, final=True))
    game.emit_recurring(_abandoned(*at_risk(state.figures, state.counters)))
    scored = _scored(*totals(state.playing, state.figures, state.abandoned).items())
    game.emit_recurring(scored)
    leader, gain = scored.reading
    return leader, gain


@recurring
def _abandoned(*spots: Spot) -> pb.FriendsAbandoned:
    return pb.FriendsAbandoned(friends=[spot.shown for spot in spots])


@recurring
def _scored(*sums: tuple[int, int]) -> pb.RoundScored:
    (leader, best), (_, second) = sorted(sums, key=itemgetter(1), reverse=True)[:2]
    scores = [_total(seat=seat, prestige=prestige) for seat, prestige in sums]
    return pb.RoundScored(totals=scores, leader=leader if best > second else 0, gain=best - second)


def _steps(state: State, final: bool) -> list[Recurring]:
    """From the printed figures, apply effects newest first, then strike down the lines in turn (FR9 to FR11)."""
    figures, steps = state.printed(), [_began(state.active, final)]
    in_play = _shared_set(frozenset(figures))
    for effect in state.effects:
        spots = reached(effect, in_play)
        applied = _applied(effect, spots, *map(figures.__getitem__, spots))
        steps.append(applied)
        figures |= applied.reading
    steps += starmap(_struck, strikes(figures, _striking_order(in_play, state.active)))
    return steps


# One calculation mostly repeats the steps of the one before, so the messages are kept.
@recurring
def _began(seat: int, final: bool) -> pb.CalculationBegan:
    return pb.CalculationBegan(seat=seat, final=final)


@shared
def _applied(effect: Lasting, spots: tuple[Spot, ...], *before: Figures) -> Recurring:
    """Its reading is the figures that it leaves. Parsing its parts' bytes is quicker than copying each part in."""
    encoded, results = _encoded_effect(effect), {}
    for place, spot in enumerate(spots):
        results[spot], result = _result(spot, before[place], effect.ability)
        encoded += result
    return HANDLERS.already_read(pb.EffectApplied.FromString(encoded), results)


@shared
def _encoded_effect(effect: Lasting) -> bytes:
    return pb.EffectApplied(effect=effect.shown).SerializeToString()


@shared
def _result(spot: Spot, before: Figures, ability: Ability) -> tuple[Figures, bytes]:
    after = changed(before, ability)
    return after, _encoded_result(spot, after)


@shared
def _encoded_result(spot: Spot, figures: Figures) -> bytes:
    event, (prestige, strike, resilience, target) = pb.EffectApplied(), figures
    result = event.results.add(prestige=prestige, strike=strike, resilience=resilience, target=target)
    result.spot.seat, result.spot.position = spot
    return event.SerializeToString()


@recurring
def _struck(striker: Spot, counters: int, struck: tuple[Spot, ...]) -> pb.FriendStruck:
    return pb.FriendStruck(striker=striker.shown, counters=counters, targets=[spot.shown for spot in struck])


def strikes(figures: Mapping[Spot, Figures], order: StrikingOrder) -> list[Strike]:
    """In turn, each Friend with any Strike, that Strike, and whom it hits.

    Those are all opposing Friends with the most, or least, of one figure (FR11, FR12).
    """
    found = []
    for striker, opposing in order:
        friend = figures[striker]
        if strike := friend.strike:
            column, sign = _AIMS[friend.target]
            struck: tuple[Spot, ...] = ()
            most = 0
            for spot in opposing:
                value = figures[spot][column] * sign
                if value > most or not struck:
                    most, struck = value, (spot,)
                elif value == most:
                    struck += (spot,)
            found.append((striker, strike, struck))
    return found


@lru_cache(maxsize=1024)
def _striking_order(in_play: frozenset[Spot], first: int) -> StrikingOrder:
    """Down the lines from the first seat, each Friend with those that oppose it."""
    order = sorted(in_play, key=lambda spot: (spot.position, spot.seat < first, spot.seat))
    return [(striker, sorted(spot for spot in in_play if spot.seat != striker.seat)) for striker in order]


def at_risk(figures: Mapping[Spot, Figures], counters: Mapping[Spot, int]) -> list[Spot]:
    """The Friends that a final calculation with these counters abandons (FR13)."""
    return sorted([spot for spot, friend in figures.items() if counters[spot] >= friend.resilience])


def totals(seats: Iterable[int], figures: Mapping[Spot, Figures], lost: Collection[Spot]) -> dict[int, int]:
    sums = dict.fromkeys(seats, 0)
    for spot, friend in figures.items():
        if spot not in lost:
            sums[spot.seat] += friend.prestige
    return sums


def forecast(
    printed: Mapping[Spot, Figures], effects: Iterable[Lasting]
) -> tuple[dict[Spot, Figures], dict[Spot, int]]:
    """The figures and counters that a calculation would come to, without its events."""
    figures = dict(printed)
    for effect in effects:
        for spot in reached(effect, figures):
            figures[spot] = changed(figures[spot], effect.ability)
    counters = dict.fromkeys(figures, 0)
    for _, strike, struck in strikes(figures, _striking_order(frozenset(figures), 1)):
        for spot in struck:
            counters[spot] += strike
    return figures, counters


def forecast_after(state: State, seat: int, action: Message) -> tuple[dict[Spot, Figures], dict[Spot, int]]:
    """The figures and counters once a seat has taken an action. No hidden card bears on them."""
    printed, effects = state.printed(), state.effects
    if use := ability_used(state, seat, action):
        effects = effects if use.ability.effect in ONE_OFF else [use, *effects]
    if isinstance(action, pb.PlayFriend):
        printed[state.next_spot(seat)] = state.cards[action.card].printed
    return forecast(printed, effects)


def prestige_after(state: State, seat: int, action: Message) -> dict[int, int]:
    """Each seat's total, if the round ended after this action."""
    figures, counters = forecast_after(state, seat, action)
    return totals(state.playing, figures, at_risk(figures, counters))
