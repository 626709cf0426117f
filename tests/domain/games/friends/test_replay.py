import pytest

from match_domain.engine.errors import MatchError
from match_domain.log.replay import replay
from match_domain.match.envelopes import event_in
from match_domain.match.steps import steps_of
from tests.support.matches import copied, played, snapshot


def test_what_a_replay_keeps_is_no_part_of_the_entries_that_it_was_given():
    steps_of.cache_clear()
    entries = played("friends")
    given = copied(entries)
    expected = snapshot(replay(given))
    for entry in given:
        for event in entry.events:
            event_in(event.full).Clear()
    assert snapshot(replay(entries)) == expected


def test_an_effect_on_a_friend_that_is_not_in_play_does_not_fit():
    entries = played("friends")
    applied = (event.full.friends.effect_applied for entry in entries for event in entry.events)
    next(one for one in applied if one.results).results[0].spot.position = 30
    with pytest.raises(MatchError, match="does not fit"):
        replay(entries)
