"""Files in the layouts of real programs, through the commands. `samples/expected.json` has each one's right result."""

import json
from hashlib import sha256
from pathlib import Path

import pytest

from tests.support.processes import matchctl

SAMPLES = Path(__file__).with_name("samples")
FILES = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
IN_DOUBT = [name for name, file in FILES.items() if file["encoding"] in ("cp1250", "mac_roman")]
LISTS = [name for name, file in FILES.items() if file["expected"] == "refused"]
SHEETS = [name for name, file in FILES.items() if file["kind"] == "pairings" and name not in LISTS]
# An empty line is also how players group cards, so the last block of this one is counted, with a note.
MTGO = "deck-mtgo.txt"
DECKS = [name for name, file in FILES.items() if file["kind"] == "deck" and name != MTGO]


@pytest.fixture
def new(tmp_path):
    def new(name, *flags, **options):
        flags = ("--tickets", tmp_path / "tickets", "--json", *flags)
        return matchctl("new", "royal-four-ces", "--from", SAMPLES / name, *flags, **options)

    return new


def check(name):
    return matchctl("cards", "check", "--game", "cosplay-battle", "--deck", SAMPLES / name, "--json")


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_gives_its_matches_and_each_bye_its_points(new, name):
    expected, flags = FILES[name]["expected"], ["--encoding", FILES[name]["encoding"]] * (name in IN_DOUBT)
    made = new(name, *flags)
    assert [one["players"] for one in made.records if "bye" not in one["labels"]] == expected["matches"]
    points = {one["player"]: one["points"] for one in matchctl("results", "--json").records if "points" in one}
    playing = {player: 0 for match in expected["matches"] for player in match}
    assert points == playing | {bye["player"]: bye["points"] for bye in expected["byes"]}
    assert all(player in " ".join(made.err.split()) for player in expected["not_paired"])
    assert all(one["existed"] for one in new(name, *flags).records)


def test_a_match_is_not_made_again_when_its_players_scores_change(new, tmp_path):
    new("aetherhub.csv")
    (later := tmp_path / "later.csv").write_text((SAMPLES / "aetherhub.csv").read_text().replace("(6 ", "(9 "))
    assert [one["existed"] for one in new(later).records] == [True] * 4


def test_a_stored_match_with_scores_in_its_names_is_not_made_again(new, server):
    players = ["Marlo Denquist (6 Points)", "Yara Okonvale (6 Points)"]
    # The first release gave this row this command id.
    identity = json.dumps(["royal-four-ces", [], players]).casefold()
    command_id = sha256(identity.encode()).hexdigest()
    server.organiser.create_match(
        "royal-four-ces", players=players, seats=2, labels={"table": "1"}, command_id=command_id
    )
    made = new("aetherhub.csv", env=server.env).records
    assert (made[0]["players"], [one["existed"] for one in made]) == (players, [True, False, False, False])


@pytest.mark.parametrize("name", LISTS)
def test_a_list_of_players_is_refused(new, name):
    assert "a list of players" in " ".join(new(name, code=2).err.split())


@pytest.mark.parametrize("name", IN_DOUBT)
def test_an_encoding_in_doubt_is_refused_with_the_flag_that_spells_a_name_right(new, name):
    (line,) = [line for line in new(name, code=2).err.splitlines() if f"--encoding {FILES[name]['encoding']}" in line]
    assert any(player in line for match in FILES[name]["expected"]["matches"] for player in match)


@pytest.mark.parametrize("name", DECKS)
def test_a_deck_list_gives_its_cards(name):
    expected, checked = FILES[name]["expected"], check(name)
    assert checked.record["deck"] == {"name": "", "cards": expected["cards"], "sideboard": {}}
    assert ("6 cards" in " ".join(checked.err.split())) if "not_counted" in expected else not checked.err


def test_a_last_block_that_may_be_a_sideboard_is_pointed_out():
    expected, checked = FILES[MTGO]["expected"], check(MTGO)
    assert checked.record["deck"]["cards"] == expected["cards"] | expected["sideboard"]
    assert "the 7 cards after the empty line 8" in " ".join(checked.err.split())
