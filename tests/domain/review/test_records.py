"""A game's messages in the JSON of `replay` and `explain`."""

import pytest

from match_domain.log.replay import sights
from match_domain.match.envelopes import event_in
from match_domain.match.match import Match
from match_domain.review.records import message_record
from tests.domain.games.cases import log_of
from tests.support.matches import judge_of
from tests.support.processes import matchctl
from tests.support.versions import every_version


def simulated(game):
    return matchctl("simulate", game, "--seed", 1, "--json").record["id"]


def events(match_id, kind, *flags):
    lines = matchctl("replay", match_id, "--json", *flags).records
    return [event for line in lines for event in line["events"] if event["type"] == kind]


def test_a_missed_strike_says_false_and_a_tied_round_says_zero():
    strikes = events(simulated("royal-four-ces"), "StrikeSettled")
    assert {strike.get("hits") for strike in strikes} == {True, False}
    assert events(simulated("friends"), "RoundScored", "--as", "spectator")[1].get("gain") == 0


def test_a_view_says_false_and_zero_and_leaves_the_card_set_as_it_was_written():
    view = matchctl("explain", simulated("rex"), "--at", 4, "--json").record["view"]
    assert (view.get("round"), view["mats"][0].get("hand_size")) == (0, 0)
    assert 0 not in [card.get("copies") for card in view["card_set"]["cards"]]


def test_a_hidden_number_is_left_out():
    match_id = simulated("cosplay-battle")
    for flags, shown in (([], True), (["--as", "spectator"], False)):
        assert {"slot" in event for event in events(match_id, "ActiveChosen", *flags)} == {shown}


def untrue(shown, whole):
    """The values in a viewer's record that differ from the full view's. A list may be shown in part."""
    if isinstance(shown, dict):
        return [(key, wrong) for key in shown for wrong in untrue(shown[key], whole.get(key))]
    if isinstance(shown, list):
        pairs = zip(shown, whole, strict=True) if len(shown) == len(whole) else ()
        return [wrong for pair in pairs for wrong in untrue(*pair)]
    return [] if shown == whole else [shown]


@pytest.mark.slow
@every_version
def test_no_viewer_is_given_a_value_that_is_not_the_true_one(game, version):
    log = log_of(game, version, list(judge_of(game).VARIANTS[version])[-1], "random")
    opening = log[0].cause.opening

    def records(viewer):
        match = Match(opening)
        for sight in sights(log, viewer):
            match.apply(sight)
            messages = [*map(event_in, sight.events), match.game.view()]
            if "card_set" in messages[-1].DESCRIPTOR.fields_by_name:
                messages[-1].ClearField("card_set")
            yield [message_record(message, match.game, viewer) for message in messages]

    whole = list(records(None))
    for viewer in range(len(opening.players) + 1):
        assert untrue(list(records(viewer)), whole) == []
