from match_domain.analysis.luck import expected_chances
from match_domain.log.replay import replay
from tests.support.matches import played


def test_matches_do_not_share_the_deals_that_their_luck_is_measured_against():
    """If they did, the error of that one average would be in every match's luck, and never average out."""
    logs = [played("cosplay-battle", seed, max_turns=2) for seed in (0, 0, 1, 2)]
    averages = [expected_chances(replay(log[:2]), log[2]) for log in logs]
    assert averages[0] == averages[1]
    assert len(set(averages)) == 3
