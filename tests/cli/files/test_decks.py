"""Deck lists as players type them."""

import json

import pytest

from match_domain.engine.decks import spelled_out
from match_domain.engine.errors import MatchError, did_you_mean
from match_domain.games import all_games, find_game
from matchctl.files.decks import read_deck
from tests.support.processes import matchctl, spawn

FRIENDS = find_game("friends")
NAMES = ["Zoë", "3 Wishes", "Agent 47", "Pim's #1 Fan", "2 Left Feet", "Left Feet", "X-Ray"]
CARD_SET = type(FRIENDS.materials.house())(cards=[{"name": name} for name in NAMES])
DECK = {"Zoë": 3, "3 Wishes": 1, "Agent 47": 2, "Pim's #1 Fan": 3}, {"X-Ray": 2}
CLEAN = "3 Zoë\n1 3 Wishes\n2 Agent 47\n3 Pim's #1 Fan\nSideboard\n2 X-Ray\n"
every_game = pytest.mark.parametrize("spec", [spec for spec in all_games() if spec.decks], ids=lambda spec: spec.id)


@pytest.fixture
def read(tmp_path):
    def read(saved):
        path = tmp_path / "deck.txt"
        path.write_bytes(saved.encode() if isinstance(saved, str) else saved)
        deck = read_deck(path, FRIENDS, CARD_SET)
        return tuple({line.card: line.count for line in lines} for lines in (deck.cards, deck.sideboard))

    return read


def listed(deck):
    lines = [[f"{line.count}x {line.card}" for line in part] for part in (deck.cards, deck.sideboard)]
    return "\n".join([*lines[0], "Sideboard:", *lines[1]])


SAVED = {
    "clean": CLEAN,
    "3x": "3x Zoë\n1X 3 Wishes\n2 x Agent 47\n3\xd7 Pim's #1 Fan\n[SIDEBOARD]\n2x X-Ray",
    "x3": "Zoë x3\n3 Wishes x1\nAgent 47 X 2\nPim's #1 Fan (3)\nSide board (2):\nX-Ray (x2)",
    "bare and repeated": "Zoë\n3 Wishes\nAgent 47\nAgent 47\n2 Zoë\n3 Pim's #1 Fan\nSB: X-Ray\nSB: 1 X-Ray",
    "comments": "# mine\n// v2\n" + CLEAN.replace("Zoë", "Zoë  # best").replace("Sideboard", "\n// Sideboard"),
    "title and groups": "Spring Open list\n\nMain deck (9)\nHosts:\n" + CLEAN.replace("Sideboard", "----\nSideboard"),
    "word processor": CLEAN.replace("'", "\u2019").replace("\n2", "\n•\xa02").replace("ë", "e\u0308"),
    "capitals in UTF-16": CLEAN.upper().replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "spreadsheet": 'Count,Card\n3.0,Zoë\n"1","3 Wishes"\nAgent 47;2\nPim\'s #1 Fan\t3\nSideboard,\n2,X-Ray',
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_list_reads_the_same_however_it_was_typed(read, saved):
    assert read(saved) == DECK


def test_every_problem_is_told_at_once_with_its_line(read):
    with pytest.raises(MatchError) as refused:
        read("Zoe\n0 X-Ray\n2 Left Feet\n9999 Zoë\nSidebord:\n2 Gandalf\n")
    assert str(refused.value).splitlines()[1:] == [
        "line 1: The card set has no card 'Zoe'. Did you mean 'Zoë'?",
        "line 2: A line has 1 to 200 copies, not 0.",
        "line 3: This line can be read in two ways. Write '1x 2 Left Feet' or '2x Left Feet'.",
        "line 4: A line has 1 to 200 copies, not 9,999.",
        "line 5: The card set has no card 'Sidebord:'. Did you mean 'Sideboard'?",
        "line 6: The card set has no card 'Gandalf'. If this is a remark, put # before it.",
    ]
    assert read("1x 2 Left Feet\n8x Left Feet") == ({"2 Left Feet": 1, "Left Feet": 8}, {})


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        ("8 Zoë\nSideboard\n10 X-Ray", r"(?s)2 problems.*not 8.*not 10"),
        ("Zoe\n9 X-Ray", "Did you mean 'Zoë'"),
        ("# nothing yet\n", "lists no cards"),
        ("Zoë\n" * 201, "at most 200 cards"),
        ("{\\rtf1 9 Zoë}", "save a copy as plain text"),
        ("x" * 100_001, "limit of 0.1 MB"),
    ],
    ids=["sizes", "not a title", "empty", "lines", "rich text", "bytes"],
)
def test_an_illegal_or_unreadable_list_is_refused(read, saved, told):
    with pytest.raises(MatchError, match=told):
        read(saved)


@every_game
def test_each_ready_deck_can_be_typed_as_a_list(spec, tmp_path):
    card_set, path = spec.materials.house(), tmp_path / "deck.txt"
    for ready in card_set.decks:
        path.write_text(listed(ready), encoding="utf-8")
        deck = read_deck(path, spec, card_set)
        assert spelled_out(deck.cards) == spelled_out(ready.cards)
        assert spelled_out(deck.sideboard) == spelled_out(ready.sideboard)


@every_game
def test_a_refused_deck_keeps_the_seat_open_and_a_legal_one_is_played(spec, tmp_path):
    ready, path = spec.materials.house().decks[-1], tmp_path / "deck.txt"
    made = matchctl("new", spec.id, "--json").record
    first, *others = made["tickets"]
    path.write_text(f"1 {ready.cards[0].card}", encoding="utf-8")
    assert spec.decks.rule in matchctl("play", first, "--bot", "greedy", "--deck", path, code=2).err
    path.write_text(listed(ready), encoding="utf-8")
    rivals = [spawn("play", ticket, "--bot", "greedy") for ticket in others]
    try:
        matchctl("play", first, "--bot", "greedy", "--deck", path)
        assert [rival.wait(60) for rival in rivals] == [0] * len(rivals)
    finally:
        for rival in rivals:
            rival.kill()
            rival.communicate()
    causes = [json.loads(line)["cause"] for line in matchctl("export", made["id"]).out.splitlines()[1:]]
    (brought,) = [cause["join"]["deck"] for cause in causes if "deck" in cause.get("join", {})]
    assert {line["card"]: line["count"] for line in brought["cards"]} == {one.card: one.count for one in ready.cards}
    matchctl("audit", made["id"])


def test_a_game_without_decks_says_so():
    assert "bring no deck" in matchctl("cards", "check", "--game", "rex", "--deck", "deck.txt", code=2).err


@pytest.mark.parametrize("comment", ["# Sideboard (1 card)", "# my sideboard", "// Side board (vs Rex)"])
def test_a_comment_that_may_start_the_sideboard_is_not_passed_over(tmp_path, comment):
    (path := tmp_path / "deck.txt").write_text(f"4 Neon Moth\n36 Power Attack\n{comment}\n1 Dice Roll\n")
    said = matchctl("cards", "check", "--game", "cosplay-battle", "--deck", path, code=2).err
    assert "line 3" in said
    assert "may be a heading" in said


def test_a_name_typed_without_its_accents_gets_a_suggestion():
    assert did_you_mean("Zoe l'Ete", ["Zoë l'Été", "Zorro"]) == ' Did you mean "Zoë l\'Été"?'
