import pytest

from match_api.v1.log_pb2 import Setting
from match_api.v1.service_pb2 import MatchPlan
from match_domain.engine.errors import MatchError
from match_domain.match.opening import draft_opening


def draft(game="royal-four-ces", options=(), labels=(), **plan):
    options, labels = ([Setting(name=name, value=value) for name, value in pairs] for pairs in (options, labels))
    return draft_opening(MatchPlan(game=game, options=options, labels=labels, **plan))


def test_the_opening_pins_every_option_and_the_whole_board():
    setup = draft("Royal Four_Ces", options=[(" Lock", "Lifts-On-Death "), ("max-turns", "050")]).setup
    assert setup.game == "royal-four-ces"
    assert [(one.name, one.value) for one in setup.options] == [
        ("clashes_per_card", "unlimited"),
        ("lock", "lifts_on_death"),
        ("max_turns", "50"),
    ]
    assert setup.materials.royal_four_ces.rows[3] == "#..##..##..#"


def test_names_and_labels_are_tidied_and_missing_names_filled_in():
    opening = draft(players=[" Zoe\u0308 "], labels=[("Round", " 2"), ("event", "Open")])
    assert opening.players == ["Zoë", "Seat 2"]
    assert [(label.name, label.value) for label in opening.labels] == [("event", "Open"), ("round", "2")]


@pytest.mark.parametrize(
    ("plan", "complaint"),
    [
        ({"game": "royal-forces"}, "Did you mean 'royal-four-ces'"),
        ({"seats": 3}, "played by 2 seats, not 3"),
        ({"players": ["a", "b", "c"]}, "played by 2 seats, not 3"),
        ({"players": ["a", "b", "c"], "seats": 2}, "3 players are named for 2 seats"),
        ({"players": ["Ada", "ADA"]}, "Two players are called"),
        ({"players": ["Spectator"]}, "names a viewer"),
        ({"players": ["x" * 101]}, "1 to 100 characters"),
        ({"players": ["\x1b[2J"]}, "control character"),
        ({"options": [("loc", "permanent")]}, "Did you mean 'lock'.*clashes_per_card, lock, max_turns"),
        ({"options": [("lock", "yes")]}, "takes permanent or lifts_on_death, not 'yes'"),
        ({"options": [("max_turns", "0")]}, "takes 1 to 2000"),
        ({"options": [("max_turns", "9" * 5000)]}, "takes 1 to 2000"),
        ({"options": [("max_turns", "5"), ("max_turns", "6")]}, "given twice"),
        ({"labels": [("round", "1"), ("round", "2")]}, "two values"),
        ({"labels": [(f"n{n}", "1") for n in range(21)]}, "at most 20 labels"),
    ],
)
def test_a_wrong_plan_is_told_what_would_be_right(plan, complaint):
    with pytest.raises(MatchError, match=complaint):
        draft(**plan)
