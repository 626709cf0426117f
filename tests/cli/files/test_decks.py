"""Deck lists as players type them."""

import json

import pytest

from match_domain.engine.decks import spelled_out
from match_domain.engine.errors import MatchError, did_you_mean
from match_domain.games import find_game
from matchctl.files.decks import read_deck
from tests.support.processes import matchctl, spawn
from tests.support.versions import every_spec

FRIENDS = find_game("friends")
NAMES = ["Zoë", "3 Wishes", "Agent 47", "Pim's #1 Fan", "2 Left Feet", "Left Feet", "X-Ray"]
CARD_SET = type(FRIENDS.materials.house())(cards=[{"name": name} for name in NAMES])
DECK = {"Zoë": 3, "3 Wishes": 1, "Agent 47": 2, "Pim's #1 Fan": 3}, {"X-Ray": 2}
CLEAN = "3 Zoë\n1 3 Wishes\n2 Agent 47\n3 Pim's #1 Fan\nSideboard\n2 X-Ray\n"
every_game = every_spec(lambda spec: spec.decks)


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
    "Arena": "About\nName Mine\n\nCompanion\n1 X-Ray (A1) 9\n\nMazo\n3 Zoë (A1) 8\n1 3 Wishes (A1) 2\n"
    "2 Agent 47 (A1) 47\n3 Pim's #1 Fan (A1) 1\n\nBanquillo\n2 X-Ray (A1) 9",
    "Archidekt": "3x Zoë (cnf) 8 *F* [Hosts] ^Have,#37d67a^\n2x X-Ray (cnf) 9 [Sideboard]\n1x 3 Wishes [Fun]\n"
    "2x Agent 47 (cnf)\n4x Gandalf (ltr) 1 [Maybeboard{noDeck}]\n3x Pim's #1 Fan (cnf) 1",
    "Deckstats": "//Main\n3 [CNF#8] Zoë #!Foil\n1 [CNF] 3 Wishes\n2 Agent 47\n3 Pim's #1 Fan\n\n"
    "//Maybeboard\n1 Gandalf\n//Sideboard\nSB: 2 [CNF#9] X-Ray",
    "groups": "Hosts (4)\n3x Zoë (Core Set) ●●\n1x 3 Wishes\nGuests: 5\n2 Agent 47 CNF 4\n3 Pim's #1 Fan\n"
    "Sideboard (2)\n2 X-Ray\n9 cards (min 9)\nDeck built on https://example.org.",
    "MTGO": '<Deck>\n<Cards Quantity="2" Sideboard="true" Name="X-Ray"/>\n'
    + "".join(f'<Cards Quantity="{count}" Sideboard="false" Name="{name}"/>\n' for name, count in DECK[0].items())
    + "</Deck>",
    "Cockatrice": '<cockatrice_deck><zone name="side"><card number="2" name="X-Ray"/></zone><zone name="main">'
    + "".join(f'<card number="{count}" name="{name}"/>' for name, count in DECK[0].items())
    + "</zone></cockatrice_deck>",
    "table": "Card Name,Quantity,Set,Sideboard\nX-Ray,2,CNF,Yes\n"
    + "".join(f'"{name}",{count},CNF,No\n' for name, count in DECK[0].items()),
    "one column": "".join(f'"{line}",,\n' for line in CLEAN.splitlines()),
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
        ("8 Zoë\n1 Zoey (CNF) 8", "line 2: The card set has no card 'Zoey'. Did you mean 'Zoë'"),
        ("9 Zoë\nGandalf (2)\n3 X-Ray", "line 2: The card set has no card 'Gandalf'"),
        ("9 Zoë\nLeft Fet (2)\n2 X-Ray", "Did you mean 'Left Feet'"),
        ("9 Zoë\nSidebord (2)\n2 X-Ray", "Did you mean 'Sideboard'"),
        ('<Deck>\n<Cards Quantity="9" Name="Zoë">\n</Deck>', "line 3: The file is XML, and is damaged"),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><Deck/>', "no DOCTYPE"),
        ('<?xml version="1.0"?><deck/>', "not a deck from MTGO"),
        ("# nothing yet\n", "lists no cards"),
        ("Zoë\n" * 201, "at most 200 cards"),
        ("{\\rtf1 9 Zoë}", "save a copy as plain text"),
        ("x" * 100_001, "limit of 0.1 MB"),
    ],
    ids=lambda value: value[:24],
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
@pytest.mark.sweep
def test_a_refused_deck_keeps_the_seat_open_and_a_legal_one_is_played(spec, tmp_path):
    ready, path = spec.materials.house().decks[-1], tmp_path / "deck.txt"
    made = matchctl("new", spec.id, "--rules-version", spec.rules_version, "--json").record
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


@pytest.mark.parametrize(
    ("saved", "noted"),
    [
        ("7 Zoë\n\n2 X-Ray\n\n", True),
        ("\n7 Zoë\n2 X-Ray\n\n", False),
        ("6 Zoë\n\n1 Agent 47\n\n2 X-Ray", False),
        ("7 Zoë\n\nGadgets:\n2 X-Ray", False),
        ("9 Zoë\n\nSB: 2 X-Ray", False),
    ],
)
def test_only_a_last_block_with_no_heading_may_be_a_sideboard(tmp_path, saved, noted):
    (path := tmp_path / "deck.txt").write_text(saved, encoding="utf-8")
    notes = []
    read_deck(path, FRIENDS, CARD_SET, note=notes.append)
    assert ["write Sideboard on that line" in note for note in notes] == [True] * noted


def test_a_last_block_is_the_sideboard_if_the_deck_is_legal_only_so(read):
    assert read(CLEAN.replace("Sideboard", "")) == DECK


def test_a_player_who_joins_is_told_what_was_left_out(tmp_path):
    ready = FRIENDS.materials.house().decks[0]
    (path := tmp_path / "deck.txt").write_text(listed(ready) + "\nMaybeboard\n2 Gandalf", encoding="utf-8")
    first, second = matchctl("new", "friends", "--json").record["tickets"]
    with spawn("play", second, "--bot", "greedy") as rival:
        try:
            told = matchctl("play", first, "--bot", "greedy", "--deck", path).err
        finally:
            rival.kill()
    assert "left out 2 cards" in " ".join(told.split())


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
