from collections import Counter
from random import Random

import pytest

from match_domain.engine.pile import Pile


def test_taking_an_unknown_card_forgets_one_copy_of_each_known_one():
    pile = Pile("aab", unknown=1)
    pile.take(None)
    assert (len(pile), pile.known) == (3, ["a"])


def test_taking_a_card_that_was_not_known_keeps_the_known_ones():
    pile = Pile("ab", unknown=1)
    pile.take("z")
    assert pile == Pile("ab")


def test_an_empty_pile_gives_nothing():
    with pytest.raises(ValueError, match="empty"):
        Pile().take(None)


def test_a_viewer_who_sees_only_some_moves_never_believes_anything_false():
    rng = Random(0)
    truth, belief = [Pile("aabbcdef"), Pile()], [Pile("aabbcdef"), Pile()]
    for _ in range(2000):
        source = rng.choice([index for index in (0, 1) if truth[index]])
        card = rng.choice(truth[source].known)
        truth[source].give(truth[1 - source], card)
        belief[source].give(belief[1 - source], card if rng.random() < 0.7 else None)
        for real, believed in zip(truth, belief, strict=True):
            assert len(real) == len(believed)
            assert not Counter(believed.known) - Counter(real.known)
