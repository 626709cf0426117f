"""Numbers that predict the winner: the race for the zones, the Royals' HP, and the strikes that threaten it."""

from collections.abc import Mapping, Sequence

from match_domain.engine.game import other
from match_domain.engine.playing_cards import ACE, TEN
from match_domain.games.royal_four_ces.field import attack_value
from match_domain.games.royal_four_ces.lookahead.firepower import lands, payable, stands
from match_domain.games.royal_four_ces.lookahead.races import REACH, WEAK, Race, Routes, routes_of
from match_domain.games.royal_four_ces.state import HIGH_ACE, Phase, State
from match_domain.games.royal_four_ces.strikes import range_points

_IN_PLAY = 57
# A card that can answer most rolls.
_GOOD_COUNTER = 5
# And one that beats most Reserve cards.
_STRONG = 9
# So many turns before the limit, a draw begins to loom.
_LAST_TURNS = 12


def features(state: State) -> Mapping[int, Sequence[float]]:
    """One row, for the seat whose turn it is. Before the first turn, only the deal tells the seats apart."""
    if not state.turn:
        return {seat: [*[0.0] * _IN_PLAY, _deal(state, seat)] for seat in state.sides}
    routes = routes_of(state.board)
    own, enemy = _Force(state, state.active, routes), _Force(state, other(state.active), routes)
    taken = own.spaces | enemy.spaces | sum([routes.bits[space] for space in state.locked])
    ours, theirs = routes.race(own.zones, own.attacks, taken), routes.race(enemy.zones, enemy.attacks, taken)
    points, chance = _strike_under_way(state, own, enemy)
    harm = enemy.harm(points)
    unused = tuple([one for one in own.strikers if one[1] not in state.struck and not state.refreshed])
    ready = payable(own.hand, unused)
    to_come = lands(unused[0][0], enemy.counters, max(own.counters - 2, 0)) if ready else 0.0
    actions, locks_now = state.actions_left, ours.clear <= state.actions_left
    row = [
        *own.row(ours, enemy, 0.0),
        *enemy.row(theirs, own, chance * harm),
        actions,
        1 / (max(ours.steps - actions, 0) + 2),
        locks_now,
        locks_now and len(own.zones) == 1,
        not state.refreshed,
        to_come * enemy.harm(ready) / enemy.hp if ready else 0.0,
        chance * points,
        chance * (harm >= enemy.hp),
        chance * min(points, enemy.strongest_shown),
        points * (state.phase is Phase.COUNTERING),
        state.rules.lock_lifts * (len(enemy.zones) - len(own.zones)),
        max(0, 1 - (state.rules.max_turns - state.turn) / _LAST_TURNS),
        state.phase is Phase.PLEDGING,
        0.0,
    ]
    return {state.active: row}


def _deal(state: State, seat: int) -> float:
    """How far the seat's Reserve cards are above the average."""
    cards = [*state.sides[seat].hand.known, *(unit.known for unit in state.grid.values() if unit.seat == seat)]
    return sum([attack_value(card) - 6.5 for card in cards if card.rank < TEN]) / HIGH_ACE


def _strike_under_way(state: State, own: "_Force", enemy: "_Force") -> tuple[int, float]:
    """Its RP, and the chance that it lands."""
    if state.phase in (Phase.TURN, Phase.DISCARDING):
        return 0, 0.0
    points, roll = range_points(state), state.strike.standing_roll or 0
    if state.phase is Phase.PLEDGING:
        return points, lands(points, enemy.counters, own.counters)
    if state.phase is not Phase.COUNTERING:
        return points, 1.0
    ours, theirs = (sum([rank > roll or rank == ACE for rank in force.hand]) for force in (own, enemy))
    if state.strike.standing_seat == state.active:
        return points, stands(roll, points, theirs, ours)
    return points, 1 - stands(roll, points, ours, theirs)


class _Force:
    """One seat's cards."""

    def __init__(self, state: State, seat: int, routes: Routes) -> None:
        side, locked, bits = state.sides[seat], state.locked, routes.bits
        self._neighbours = state.board.neighbours
        self.zones = tuple([at for at, zone in state.board.zones.items() if zone.owner != seat and at not in locked])
        self.hand = tuple([card.rank for card in side.hand.known])
        self.counters = sum([rank >= _GOOD_COUNTER or rank == ACE for rank in self.hand])
        self.strikers = tuple(sorted([(hp, rank) for rank, hp in side.markers.items() if hp], reverse=True))
        self.hp = sum(side.markers.values())
        # The cards that lock no zone: their ranks, what they count when attacking, and where the Royals are.
        self.ranks: dict[str, int] = {}
        self.attacks: dict[str, int] = {}
        self.royals: list[str] = []
        # The HP of each Royal that is face up.
        self.shown: list[int] = []
        self.spaces = self.face_down = self.locking_hp = 0
        for space, unit in state.grid.items():
            if unit.seat == seat:
                rank = unit.known.rank
                if not unit.face_up:
                    self.face_down += 1
                elif rank >= TEN:
                    self.shown.append(side.markers[rank])
                if space not in locked:
                    self.spaces |= bits[space]
                    self.ranks[space], self.attacks[space] = rank, HIGH_ACE if rank == ACE else rank
                    if rank >= TEN:
                        self.royals.append(space)
                elif rank >= TEN:
                    self.locking_hp += side.markers[rank]
        self.strongest_shown = max(self.shown, default=0)
        # The chance that a face-down card is a Royal.
        self.hidden_share = (len(self.strikers) - len(self.shown)) / (self.face_down or 1)

    def harm(self, points: float) -> float:
        """The HP that a strike can expect to take from these Royals."""
        aimed = min(points, self.strongest_shown)
        return min(aimed + (points - aimed) * self.hidden_share * (0.3 if aimed else 0.8), self.hp)

    def row(self, race: Race, enemy: "_Force", harm: float) -> list[float]:
        """`harm` is what these Royals can expect to lose to a strike under way."""
        hp, needed = self.hp - harm, len(self.zones)
        strongest = self.strikers[0][0]
        ready, attacks = payable(self.hand, self.strikers), sorted(self.attacks.values())
        return [
            needed,
            race.steps,
            1 / (race.steps + race.weakness * WEAK + 2),
            race.weakness,
            race.clear,
            (needed == 1) * (REACH + 1 - race.clear),
            len(attacks),
            sum([attack >= _STRONG for attack in attacks]),
            hp,
            len(self.strikers),
            strongest,
            sum(self.shown) - min(harm, self.strongest_shown),
            self.locking_hp,
            len(self.hand),
            self.counters,
            ready,
            enemy.harm(max(ready, strongest / 2)) / enemy.hp,
            enemy.royals_at_risk(self),
            sum(attacks[-needed:]) / needed,
            self.runners_at_risk(race, enemy),
            min(len(attacks) - needed, 2),
            1 / (hp + 1),
        ]

    def royals_at_risk(self, enemy: "_Force") -> int:
        """How many stand beside a card that would beat them."""
        beside, attacks = self._neighbours, enemy.attacks
        return len({at for at in self.royals for one in beside[at] if one in attacks and attacks[one] > self.ranks[at]})

    def runners_at_risk(self, race: Race, enemy: "_Force") -> int:
        """How many cards beside the runners would beat them, or fall with them."""
        beside, attacks = self._neighbours, enemy.attacks
        return sum([attacks[one] >= self.ranks[at] for at in race.runners for one in beside[at] if one in attacks])
