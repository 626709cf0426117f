"""Effects, strikes, abandons and totals."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.friends.cards import COLUMNS, ONE_OFF, TARGETS, Figures
from match_domain.games.friends.effects import ability_used, changed, reached
from match_domain.games.friends.state import Lasting, Spot, State, shown_figures

_ENDED = pb.CalculationEnded()


def recalculate(game: Game[State]) -> None:
    """After whatever can change a figure or a counter. A draw or a pass cannot."""
    _apply_and_strike(game, final=False)
    game.emit(_ENDED)


def calculate_finally(game: Game[State]) -> pb.RoundScored:
    """Score the round: abandon Friends all at once, and give the leader its margin over the runner-up (FR13, FR14)."""
    state = game.state
    _apply_and_strike(game, final=True)
    game.emit(pb.FriendsAbandoned(friends=[spot.shown for spot in at_risk(state.figures, state.counters)]))
    sums = totals(state.playing, state.figures, state.abandoned)
    leader, runner_up = sorted(sums, key=sums.__getitem__, reverse=True)[:2]
    gain = sums[leader] - sums[runner_up]
    scores = [pb.Total(seat=seat, prestige=prestige) for seat, prestige in sums.items()]
    scored = pb.RoundScored(totals=scores, leader=leader if gain else 0, gain=gain)
    game.emit(scored)
    return scored


def _apply_and_strike(game: Game[State], final: bool) -> None:
    """From the printed figures, apply effects newest first, then strike down the lines in turn (FR9 to FR11)."""
    state = game.state
    game.emit(pb.CalculationBegan(seat=state.active, final=final))
    figures, first = state.figures, state.active
    for effect in state.effects:
        game.emit(_applied(effect, tuple([(spot, figures[spot]) for spot in reached(effect, figures)])))
    struck = targets(figures)
    for striker in sorted(struck, key=lambda spot: (spot.position, spot.seat < first, spot.seat)):
        game.emit(_struck(striker, figures[striker].strike, struck[striker]))


# One calculation mostly repeats the steps of the one before, so the messages are kept.
@lru_cache(maxsize=4096)
def _applied(effect: Lasting, before: tuple[tuple[Spot, Figures], ...]) -> pb.EffectApplied:
    results = [shown_figures(spot, changed(figures, effect.ability)) for spot, figures in before]
    return pb.EffectApplied(effect=effect.shown, results=results)


@lru_cache(maxsize=4096)
def _struck(striker: Spot, counters: int, struck: tuple[Spot, ...]) -> pb.FriendStruck:
    return pb.FriendStruck(striker=striker.shown, counters=counters, targets=[spot.shown for spot in struck])


def targets(figures: Mapping[Spot, Figures]) -> dict[Spot, tuple[Spot, ...]]:
    """Whom each Friend with any Strike hits: all opposing ones with the most, or least, of one figure (FR11, FR12)."""
    table = sorted(figures.items())
    struck = {}
    # Friends of one seat with the same target strike the same Friends.
    found: dict[tuple[int, int], tuple[Spot, ...]] = {}
    for striker, friend in table:
        if friend.strike:
            seat, target = striker.seat, friend.target
            if (seat, target) not in found:
                stat, end = TARGETS[target]
                column = COLUMNS[stat]
                opposing = [(other[column], spot) for spot, other in table if spot.seat != seat]
                wanted, _ = end(opposing)
                found[seat, target] = tuple([spot for value, spot in opposing if value == wanted])
            struck[striker] = found[seat, target]
    return struck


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
    for striker, struck in targets(figures).items():
        for spot in struck:
            counters[spot] += figures[striker].strike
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
