import hashlib
import hmac
from collections import Counter
from random import Random

import pytest

from match_api.v1.log_pb2 import Cause, Join, Look
from match_domain.engine.errors import MatchError
from match_domain.log.dice import commitment, dice_key, draw
from match_domain.log.signed_match import SignedMatch
from tests.support.matches import KEY, START, finish, open_match, plan_for, played

SEED = bytes(range(32))
DICE_KEY = dice_key(SEED, [b"\x01" * 16, b"\x02" * 16])


def test_the_vector_of_the_log_format_page():
    # Worked out with OpenSSL, not with this code.
    assert commitment(SEED).hex() == "839b7896e91bfd852602ec3f56f055aa965a577d8db317c96d2884aa88247a63"
    assert DICE_KEY.hex() == "599b2e671542ba40a205fdb8ff361b076fe22f871a6ed3c5298089bab3b0156a"
    assert [draw(DICE_KEY, index, 6) for index in range(8)] == [0, 1, 2, 1, 5, 3, 0, 0]


def test_a_value_past_the_last_whole_multiple_of_the_bound_is_drawn_again():
    bound = 2**31 + 1

    def attempt(index, number):
        message = b"matchctl/1/draw\0" + index.to_bytes(4) + number.to_bytes(4)
        return int.from_bytes(hmac.digest(DICE_KEY, message, hashlib.sha256)[:4])

    index = next(index for index in range(100) if attempt(index, 0) >= bound > attempt(index, 1))
    assert draw(DICE_KEY, index, bound) == attempt(index, 1)


@pytest.mark.parametrize(("bound", "critical"), [(2, 10.83), (6, 20.52), (10, 27.88), (36, 66.62)])
def test_draws_are_uniform(bound, critical):
    """Chi-squared, at p = 0.001."""
    draws = 36_000
    counts = Counter(draw(DICE_KEY, index, bound) for index in range(draws))
    assert sum((counts[face] - draws / bound) ** 2 / (draws / bound) for face in range(bound)) < critical


def test_each_draw_is_independent_of_the_one_before():
    pairs = Counter((draw(DICE_KEY, 2 * n, 6), draw(DICE_KEY, 2 * n + 1, 6)) for n in range(18_000))
    assert sum((pairs[a, b] - 500) ** 2 / 500 for a in range(6) for b in range(6)) < 66.62


def first_draws(entropies, seed=0):
    signed_match, _ = open_match(plan_for("royal-four-ces"), Random(seed))
    for seat, entropy in enumerate(entropies, 1):
        (sealed,) = signed_match.record(Cause(seat=seat, join=Join(entropy=entropy * 16)), START)
    return tuple(one.value for one in sealed.entry.draws)


def test_the_seed_and_every_seats_entropy_change_the_dice():
    assert first_draws([b"a", b"b"]) == first_draws([b"a", b"b"])
    others = [first_draws([b"x", b"b"]), first_draws([b"a", b"x"]), first_draws([b"b", b"a"])]
    assert len({first_draws([b"a", b"b"]), first_draws([b"a", b"b"], seed=1), *others}) == 5


def all_draws(entries):
    return [draw for entry in entries for draw in entry.draws]


def continued(parent, at, same_dice, between=()):
    """A fork in which the seats repeat the parent's next twenty actions, for as long as they are legal."""
    signed_match, log = SignedMatch.fork(parent, at, same_dice, "f" * 16, b"s" * 32, KEY, START)
    for cause in [*(Cause(seat=seat, join=Join(entropy=b"e" * 16)) for seat in (1, 2)), *between]:
        log += signed_match.record(cause, START)
    for entry in parent[at : at + 20]:
        cause = Cause.FromString(entry.cause.SerializeToString())
        try:
            cause.action.decision = signed_match.match.decisions[cause.seat].id
            log += signed_match.record(cause, START)
        except (MatchError, KeyError):
            break
    return all_draws(sealed.entry for sealed in log)


def test_a_same_dice_fork_repeats_its_parent_even_after_an_inserted_entry():
    parent = played("royal-four-ces")
    look = Cause(look=Look(organiser="judge"))
    assert continued(parent, 28, True, [look]) == all_draws(parent[:48])
    assert continued(parent, 28, False)[:25] != all_draws(parent)[:25]


def test_the_same_dice_cannot_be_kept_from_before_they_were_fixed():
    with pytest.raises(MatchError, match="not yet fixed at entry 2"):
        SignedMatch.fork(played("royal-four-ces"), 2, True, "f" * 16, b"s" * 32, KEY, START)


def test_a_forks_reveal_carries_the_seeds_of_all_its_ancestors():
    log, rng = played("royal-four-ces"), Random(0)
    seeds = list(log[-1].cause.reveal.seeds)
    for at, name in ((40, "a"), (50, "b")):
        seeds.append(name.encode() * 32)
        log = finish(*SignedMatch.fork(log, at, False, name * 16, seeds[-1], KEY, START), rng)
    assert log[-1].cause.reveal.seeds == seeds
