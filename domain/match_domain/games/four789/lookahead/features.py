"""Numbers that predict the winner, from the Royals' side. Most are of the table as this turn is likely to leave it."""

from collections.abc import Iterable, Sequence
from math import exp, inf, log

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.playing_cards import ACE, JACK, KING, QUEEN, TEN
from match_domain.games.four789.dealing import MAX_SPIES, STRENGTH, possible_spies
from match_domain.games.four789.lanes import FRONT, row_cells
from match_domain.games.four789.lookahead.fights import Effects, with_best
from match_domain.games.four789.lookahead.forecast import AFTER_FIGHTS, BEFORE_REVEAL, Forecast
from match_domain.games.four789.losses import BATTLEMENTS_TO_DESTROY, KINGS_TO_SLAY
from match_domain.games.four789.reinforcing import ready_units
from match_domain.games.four789.scoring import EFFECTS, PACE
from match_domain.games.four789.state import ROYALS, SEVENS, Phase, State

# A little over 1, so that a certain win has a logarithm.
_SURE = 1.01


def features(state: State) -> dict[int, list[float]]:
    """The first two are each side's chance of winning in this turn, on a scale that adds to a score."""
    forecast = Forecast(state)
    wall = [height - hit for height, hit in zip(forecast.heights, forecast.hits, strict=True)]
    (wall_falls, *of_wall), (kings_fall, *of_kings) = _wall(forecast, wall), _kings(forecast)
    row = [
        -log(_SURE - wall_falls),
        -log(_SURE - kings_fall),
        *_time(state, wall),
        *of_wall,
        *of_kings,
        *_army(forecast),
        *_siege(forecast, wall),
        *_effects(forecast),
    ]
    return {ROYALS: row}


def bounded(row: Sequence[float], score: float) -> float:
    """A side has at least its chance of winning in this turn, however badly it stands otherwise.

    The fit does not learn this, as a side that is about to win is nearly always ahead as well.
    """
    royals, sevens = _SURE - exp(-row[0]), _SURE - exp(-row[1])
    return min(max(score, _log_odds(royals * (1 - sevens))), -_log_odds(sevens * (1 - royals)))


def _log_odds(chance: float) -> float:
    return log(chance / (_SURE - chance)) if chance > _SURE - 1 else -inf


def _time(state: State, wall: Sequence[float]) -> list[float]:
    """The options, the point in the turn and in the match, and whether there is time to break the wall (SV31)."""
    rules, left = state.rules, state.rules.max_turns - state.turn
    return [
        rules.depth,
        rules.sevens_per_turn,
        rules.any_range,
        state.phase in BEFORE_REVEAL,
        state.phase in AFTER_FIGHTS,
        max(0, 4 - state.turn),
        min(state.turn, 16),
        max(0, 8 - left) / 8,
        max(0.0, 2 * sorted(wall)[1] + 1 - left),
    ]


def _wall(forecast: Forecast, wall: Sequence[float]) -> list[float]:
    """The chance that it falls in this turn, what is left of it, and what is left to mend it with."""
    ruins, lowest = len(forecast.state.destroyed), sorted(wall)
    lanes = list(zip(forecast.heights, forecast.hits, strict=True))
    falls = [hit for height, hit in lanes if height == 1]
    reserve = forecast.eights + forecast.nines * (forecast.nines_allowed or forecast.eights > 0)
    return [
        _at_least(BATTLEMENTS_TO_DESTROY - ruins, [(1, fall) for fall in falls]),
        *lowest,
        ruins + sum(falls),
        sum([hit if height == 2 else 1 - hit for height, hit in lanes if height in (1, 2)]),
        min(1.0, wall[1]),
        forecast.eights,
        reserve,
        forecast.nines_allowed,
        log(0.5 + lowest[0] + lowest[1] + reserve / 2),
    ]


def _kings(forecast: Forecast) -> list[float]:
    """The chance that the third is slain in this turn, how many are slain, and how many stand where they could be."""
    at_risk = [
        (kings, fight.odds.sevens)
        for fight in forecast.fights
        if (kings := sum([unit.rank == KING for unit in fight.units]))
    ]
    to_slay = KINGS_TO_SLAY - forecast.slain
    fielded = sum([unit.alive for unit in forecast.units if unit.rank == KING])
    slain = forecast.slain + sum([kings * chance for kings, chance in at_risk])
    one_to_go = _at_least(to_slay - 1, at_risk)
    return [_at_least(to_slay, at_risk), slain, one_to_go, fielded, one_to_go * min(1.0, fielded)]


def _army(forecast: Forecast) -> list[float]:
    """The Royals' units by rank, and their strength by how soon it can reach the wall."""
    state = forecast.state
    supply = [card.rank for card in state.sides[ROYALS].supply.known if card not in state.mustered.values()]
    fielded = dict.fromkeys(STRENGTH, 0.0)
    near = far = stranded = 0.0
    for unit in forecast.units:
        strength = unit.alive * unit.strength
        if unit.row == FRONT and not forecast.heights[unit.lane]:
            stranded += strength
            if unit.rank == QUEEN and not state.version.queens_sidestep:
                continue
        elif unit.row - PACE[unit.rank] * (1 + (unit.free > 0)) <= FRONT:
            near += strength
        else:
            far += strength
        fielded[unit.rank] += unit.alive
    jacks, queens = fielded[JACK] + supply.count(JACK), fielded[QUEEN] + supply.count(QUEEN)
    return [
        jacks,
        queens,
        fielded[TEN],
        fielded[JACK],
        fielded[QUEEN],
        near,
        far,
        stranded,
        log(1 + jacks + 2 * queens + 3 * fielded[KING] + 2 * supply.count(KING)),
        _still_to_muster(state),
    ]


def _still_to_muster(state: State) -> float:
    """The strength that the rest of this turn's line can have."""
    if state.phase is not Phase.MUSTER:
        return 0.0
    last = max(state.mustered, default="")
    room = sum([cell > last and cell not in state.units for cell in row_cells(state.rules.depth)])
    # The supply is in order of rank. Only one King can come, so each counts for no more than a Queen.
    ready = [min(2, STRENGTH[card.rank]) for card in ready_units(state) if card not in state.mustered.values()]
    return sum(ready[::-1][:room])


def _siege(forecast: Forecast, wall: Sequence[float]) -> list[float]:
    """The next turn's threat from the units at the wall, if each is fought alone and if they are fought as a row."""
    heights = [max(1, round(height)) for height in wall]
    threats, present, cards = [], 0.0, 0.0
    for height, front in zip(heights, forecast.front, strict=True):
        threat = 0.0
        for chance, unit in front:
            threat += chance * forecast.odds(unit.strength, (height,)).royals
            present += chance
            cards += chance * unit.strength
        threats.append(threat)
    standing = [height for height, now in zip(heights, forecast.heights, strict=True) if now] or [1]
    whole, part = divmod(cards, 1)
    weaker, stronger = (forecast.odds(int(whole) + more, standing).royals for more in (0, 1))
    urgent = sorted([threat / max(1.0, height) for threat, height in zip(threats, wall, strict=True)])
    return [
        present,
        cards,
        sum(threats),
        min(sum(threats), present * (weaker + part * (stronger - weaker))),
        urgent[2],
        urgent[1],
        forecast.odds(STRENGTH[QUEEN], (max(standing),)).royals,
        forecast.odds(2 * STRENGTH[QUEEN] + STRENGTH[KING], standing).royals,
    ]


def _effects(forecast: Forecast) -> list[float]:
    """Those that each side has, and those that it may soon get."""
    state = forecast.state
    royals, sevens = state.sides[ROYALS], state.sides[SEVENS]
    # Sooner or later the Sevens have a commander, and may pick its suit (SV24, SV26).
    waits = not sevens.lost and (sevens.commander is None or sevens.commander_waits)
    lasting = Effects.of(with_best(forecast.seven_suits, EFFECTS)) if waits else forecast.sevens
    commanding = EFFECTS[royals.commander.suit] if royals.commander else 0.0
    # A King that is slain may take command (SV25).
    heirs = [
        (EFFECTS[unit.suit] - commanding, unit.alive)
        for unit in forecast.units
        if unit.rank == KING and unit.suit not in forecast.royal_suits
    ]
    return [
        log(forecast.royals.points(2, 1)),
        forecast.royals.hearts,
        log(lasting.points(1 + state.version.card_for_each_unit, 1)),
        lasting.hearts,
        lasting.diamonds,
        waits * (1 - max(forecast.hits)),
        MAX_SPIES - len(sevens.spies),
        _spy_in_hand(forecast),
        max([0.0, *(gain * alive for gain, alive in heirs)]),
        max([0.0, *(gain * (1 - alive) for gain, alive in heirs)]),
    ]


def _spy_in_hand(forecast: Forecast) -> float:
    """The worth of an Ace that the Sevens hold in a fight that they would not be sorry to leave (SV29)."""
    state = forecast.state
    if state.phase is not Phase.DEAL or (SEVENS, pb.OFFER_SMOKESCREEN) in state.closed:
        return 0.0
    aces = [ace.suit for ace in possible_spies(state.sides[SEVENS], ACE) if ace.suit not in forecast.seven_suits]
    return max([EFFECTS[suit] for suit in aces], default=0.0) * (1 - forecast.fights[0].odds.sevens * 0.7)


def _at_least(wanted: int, gains: Iterable[tuple[int, float]]) -> float:
    """The chance of so many in all, from independent gains that each have a size and a chance."""
    totals = [(0, 1.0)]
    for size, chance in gains:
        totals = [one for got, p in totals for one in ((got + size, p * chance), (got, p * (1 - chance)))]
    return sum([p for got, p in totals if got >= wanted])
