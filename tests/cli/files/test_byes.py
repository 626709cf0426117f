"""Byes, and players who are not paired."""

import pytest

from match_domain.engine.errors import MatchError
from matchctl.files.pairings import read_pairings
from tests.support.processes import matchctl

HEADER = "White;Result;Black\nAda;;Bo\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "round.csv"


@pytest.fixture
def read(path):
    def read(saved):
        path.write_text(saved, encoding="utf-8")
        return read_pairings(path)

    return read


SCORES = {
    1: ";BYE|1;bye|2-0;BYE|0-0;BYE|3;BYE|;Bye 2|;Bye (3 points)|;Full-point bye|;Freilos|;EXEMPT|;wolny los|1;absent",
    0.5: "½;bye|0,5;BYE|5.00E-01;BYE|.5;|1/2;-|½ - ½;BYE|;Half-point bye|;½ bye"
    "|;1/2-pt. BYE|;bye (0.5)|½;non apparié|½;Requested bye",
    0: "0;BYE|0.0;spielfrei|;Zero-point bye|;0-point bye|0;Bye (0)",
}


@pytest.mark.parametrize(("points", "row"), [(key, row) for key, rows in SCORES.items() for row in rows.split("|")])
def test_a_bye_scores_what_its_words_or_its_result_say(read, points, row):
    _, bye = read(f"{HEADER}Eve;{row}\n").pairings
    assert (bye.players, bye.bye, bye.points) == (("Eve",), True, points)


@pytest.mark.parametrize("row", [";Not paired", "0;nicht ausgelost", "0;no emparejado", ";NON APPARIE", ";(withdrawn)"])
def test_a_player_who_is_not_paired_gets_no_match(read, row):
    sheet = read(f"{HEADER}Eve;{row}\n")
    assert ([one.players for one in sheet.pairings], sheet.not_paired) == ([("Ada", "Bo")], ["Eve"])


@pytest.mark.parametrize("name", ["Anna Bye", "Bye, Anna", "Half Pint", "Zero", "Frei", "Wolny"])
def test_a_name_is_no_bye(read, name):
    assert read(f"{HEADER}Eve;;{name}\n").pairings[1].players == ("Eve", name)


def test_a_word_that_is_also_a_name_is_a_bye_in_a_sheet_of_another_language(read):
    assert read("Weiß;Schwarz\nAda;Bo\nEve;frei\n").pairings[1].bye


def test_a_running_score_and_a_column_of_zeros_say_nothing_of_a_bye(read):
    assert read("White;Pts;Result;Black\nAda;1;0;Bo\nEve;½;0;BYE\n").pairings[1].points == 1


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        (f"{HEADER}Eve;1;Half-point bye\n", "line 3, column 3: .* disagree"),
        (f"{HEADER}Eve;;Requested bye\n", "does not say what the bye scores"),
        (f"{HEADER}Ada;0;not paired\n", "'Ada' is already paired"),
        ("White;Rtg;Result;Black;Rtg\nAda;1900;;Bo;1800\nEve;1700;0;ei paritettu;\n", "could be a player, or say"),
    ],
)
def test_an_unclear_bye_is_refused(read, saved, told):
    with pytest.raises(MatchError, match=told):
        read(saved)


def test_results_say_what_each_bye_scored_and_its_log_is_clean(path):
    path.write_text(f"{HEADER}Cy;1;BYE\nDi;½;BYE\nEve;0;BYE\n", encoding="utf-8")
    made = matchctl("new", "royal-four-ces", "--from", path, "--json").records
    assert [(one["winners"], one["drawn"], one["voided"]) for one in made[1:]] == [
        ([1], [], [2]),
        ([], [1], [2]),
        ([], [], [2]),
    ]
    told = [line.partition("(bye)")[2].strip() for line in matchctl("results").out.splitlines() if "(bye)" in line]
    assert told == ["bye", "half-point bye", "zero-point bye"]
    matchctl("audit", *(one["id"] for one in made[1:]))
    printed = matchctl("new", "royal-four-ces", "--from", path).out
    assert [line.partition("(bye)")[2].strip() for line in printed.splitlines() if "(bye)" in line] == [
        "",
        ", a half-point bye",
        ", a zero-point bye",
    ]


def test_a_bye_that_was_made_with_other_points_is_not_made_again_and_is_pointed_out(path):
    path.write_text(f"{HEADER}Eve;1;BYE\n", encoding="utf-8")
    matchctl("new", "royal-four-ces", "--from", path)
    path.write_text(f"{HEADER}Eve;½;BYE\n", encoding="utf-8")
    again = matchctl("new", "royal-four-ces", "--from", path, "--json")
    assert [one["existed"] for one in again.records] == [True, True]
    advice = " ".join(again.err.split()).partition("To follow the sheet: matchctl ")[2].partition(" --reason")[0]
    matchctl(*advice.split(), "--reason", "Asked for")
    assert [one["points"] for one in matchctl("results", "--json").records if one.get("player") == "Eve"] == [0.5]
    assert "To follow" not in matchctl("new", "royal-four-ces", "--from", path).err
