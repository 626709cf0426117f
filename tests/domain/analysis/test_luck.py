from collections import Counter
from itertools import product
from random import Random

from match_domain.analysis.estimates import estimates
from match_domain.analysis.luck import chances_after, expected_chances
from match_domain.analysis.trials import EvenDice
from match_domain.engine.chance import Drawn, RecordedChance
from match_domain.log.replay import replay
from match_domain.match.match import Match
from tests.support.matches import played, short
from tests.support.versions import every_version


@every_version
def test_a_trial_with_the_real_dice_gives_the_real_chances(game, version):
    """With fair trials, this is why luck is zero on average."""
    entries = played(game, rules_version=version, **short(game))
    match, tried, real = Match(entries[0].cause.opening), [], []
    for entry, estimate in zip(entries, estimates(entries, luck=False, choices=False), strict=True):
        if entry.draws:
            dice = RecordedChance(Drawn(draw.purpose, draw.bound, draw.value) for draw in entry.draws)
            tried.append(chances_after(match, entry, dice))
            real.append(estimate.chances)
        match.apply(entry)
    assert tried == real != []


def test_the_rolls_of_a_trial_are_fair_and_independent():
    dice = EvenDice(Random(0))
    trials = [dice.for_trial(trial) for trial in range(2700)]
    rolls = [tuple(one.choose(purpose, range(3)) for purpose in ("hit", "hit", "card")) for one in trials]
    assert [Counter(faces) for faces in zip(*rolls, strict=True)] == [dict.fromkeys(range(3), 900)] * 3
    assert all(70 < rolls.count(faces) < 130 for faces in product(range(3), repeat=3))


def test_matches_do_not_share_the_deals_that_their_luck_is_measured_against():
    """If they did, the error of that one average would be in every match's luck, and never average out."""
    logs = [played("cosplay-battle", seed, max_turns=2) for seed in (0, 0, 1, 2)]
    averages = [expected_chances(replay(log[:2]), log[2]) for log in logs]
    assert averages[0] == averages[1]
    assert len(set(averages)) == 3
