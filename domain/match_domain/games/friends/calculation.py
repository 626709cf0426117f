"""Effects, strikes, abandons and totals."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.messages import shared
from match_domain.games.friends.cards import COLUMNS, ONE_OFF, TARGETS, Figures
from match_domain.games.friends.effects import ability_used, changed, reached
from match_domain.games.friends.events import recurring
from match_domain.games.friends.state import Lasting, Spot, State, shown_figures

_ENDED = recurring(pb.CalculationEnded)()
_AIMS = {target: (COLUMNS[stat], end) for target, (stat, end) in TARGETS.items()}
_total = shared(pb.Total)


def recalculate(game: Game[State]) -> None:
    """After whatever can change a figure or a counter. A draw or a pass cannot."""
    _apply_and_strike(game, final=False)
    game.emit_recurring(_ENDED)


def calculate_finally(game: Game[State]) -> pb.RoundScored:
    """Score the round: abandon Friends all at once, and give the leader its margin over the runner-up (FR13, FR14)."""
    state = game.state
    _apply_and_strike(game, final=True)
    game.emit(pb.FriendsAbandoned(friends=[spot.shown for spot in at_risk(state.figures, state.counters)]))
    sums = totals(state.playing, state.figures, state.abandoned)
    leader, runner_up = sorted(sums, key=sums.__getitem__, reverse=True)[:2]
    gain = sums[leader] - sums[runner_up]
    scores = [_total(seat=seat, prestige=prestige) for seat, prestige in sums.items()]
    scored = pb.RoundScored(totals=scores, leader=leader if gain else 0, gain=gain)
    game.emit(scored)
    return scored


def _apply_and_strike(game: Game[State], final: bool) -> None:
    """From the printed figures, apply effects newest first, then strike down the lines in turn (FR9 to FR11)."""
    state = game.state
    game.emit_recurring(_began(state.active, final))
    figures = state.figures
    for effect in state.effects:
        spots = reached(effect, figures)
        game.emit_recurring(_applied(effect, tuple(spots), *map(figures.__getitem__, spots)))
    for striker, strike, struck in strikes(figures, state.active):
        game.emit_recurring(_struck(striker, strike, struck))


# One calculation mostly repeats the steps of the one before, so the messages are kept.
@recurring
def _began(seat: int, final: bool) -> pb.CalculationBegan:
    return pb.CalculationBegan(seat=seat, final=final)


@recurring
def _applied(effect: Lasting, spots: tuple[Spot, ...], *before: Figures) -> pb.EffectApplied:
    results = [shown_figures(spot, changed(old, effect.ability)) for spot, old in zip(spots, before, strict=True)]
    return pb.EffectApplied(effect=effect.shown, results=results)


@recurring
def _struck(striker: Spot, counters: int, struck: tuple[Spot, ...]) -> pb.FriendStruck:
    return pb.FriendStruck(striker=striker.shown, counters=counters, targets=[spot.shown for spot in struck])


def strikes(figures: Mapping[Spot, Figures], first: int = 1) -> Iterator[tuple[Spot, int, tuple[Spot, ...]]]:
    """In turn, each Friend with any Strike, that Strike, and whom it hits.

    Those are all opposing Friends with the most, or least, of one figure (FR11, FR12).
    """
    for striker, opposing in _striking_order(frozenset(figures), first):
        _, strike, _, target = figures[striker]
        if strike:
            column, end = _AIMS[target]
            values = [figures[spot][column] for spot in opposing]
            wanted = end(values)
            if values.count(wanted) == 1:
                yield striker, strike, (opposing[values.index(wanted)],)
            else:
                yield striker, strike, tuple([spot for spot in opposing if figures[spot][column] == wanted])


@lru_cache(maxsize=1024)
def _striking_order(in_play: frozenset[Spot], first: int) -> list[tuple[Spot, list[Spot]]]:
    """Down the lines from the first seat, each Friend with those that oppose it."""
    order = sorted(in_play, key=lambda spot: (spot.position, spot.seat < first, spot.seat))
    return [(striker, sorted(spot for spot in in_play if spot.seat != striker.seat)) for striker in order]


def at_risk(figures: Mapping[Spot, Figures], counters: Mapping[Spot, int]) -> list[Spot]:
    """The Friends that a final calculation with these counters abandons (FR13)."""
    return sorted(spot for spot, friend in figures.items() if counters[spot] >= friend.resilience)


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
    for _, strike, struck in strikes(figures):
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
