"""A round robin for two seats, by the circle method."""

from collections.abc import Collection, Sequence

from match_domain.engine.errors import bad_request
from match_domain.tournament.pairing.entrants import Pairing, check_enough
from match_domain.tournament.pairing.lots import by_lot


def round_robin_rounds(players: int) -> int:
    check_enough(players, 2)
    return players if players % 2 else players - 1


def pair_round_robin(numbers: Sequence[int], present: Collection[int], round: int, key: bytes) -> Pairing:
    """`numbers` and `key` are those of round 1, so the schedule stays as it is when players leave."""
    here = set(present)
    check_enough(len(here), 2)
    if late := here.difference(numbers):
        raise bad_request(f"Player {min(late)} has no place in the round robin's schedule. Pair by hand.")
    rounds = round_robin_rounds(len(numbers))
    if not 1 <= round <= rounds:
        raise bad_request(f"A round robin of {len(numbers)} players ends with round {rounds}: it has no round {round}.")
    drawn, turn = by_lot(numbers, key), round - 1
    # In an even field one player stays outside the circle, and meets the one who would have had the bye.
    scheduled = [(drawn[turn], *drawn[rounds:])[:: 1 if round % 2 else -1]]
    for step in range(1, rounds // 2 + 1):
        scheduled.append((drawn[(turn + step) % rounds], drawn[(turn - step) % rounds])[:: 1 if step % 2 else -1])
    tables = [tuple(number for number in table if number in here) for table in scheduled]
    return Pairing(tuple(one for one in tables if len(one) == 2), tuple(one[0] for one in tables if len(one) == 1))
