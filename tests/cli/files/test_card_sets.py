"""Card sets as TOML and CSV, for every game that has one."""

import csv
import io
import re
import tomllib
from random import Random

import pytest

from match_domain.engine.errors import MatchError
from match_domain.games import find_game
from match_domain.match.envelopes import unwrap
from matchctl.files.card_sets import Format, card_set_text, read_card_set
from matchctl.files.materials import takes_cards
from matchctl.files.toml_places import places_in
from tests.support.paths import ROOT
from tests.support.processes import matchctl
from tests.support.versions import every_spec

GUIDE = ROOT / "docs" / "card-sets.md"
every_game = every_spec(takes_cards)
both_formats = pytest.mark.parametrize("form", Format)


def in_set_order(card_set):
    """A deck has no order, and a file's decks are read in the order of the set."""
    names = [card.name for card in card_set.cards]
    for deck in getattr(card_set, "decks", ()):
        for lines in (deck.cards, deck.sideboard):
            lines.sort(key=lambda line: names.index(line.card))
    return card_set


def named(spec):
    return spec.id, "--rules-version", spec.rules_version


def sheet(spec):
    return list(csv.reader(io.StringIO(card_set_text(spec, spec.materials.house(), Format.CSV).lstrip("\ufeff"))))


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(spec, content, name="set.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return unwrap(read_card_set(path, spec))

    return read


@pytest.fixture
def problems(read):
    def problems(game, content, name="set.txt"):
        with pytest.raises(MatchError) as refused:
            read(find_game(game), content, name)
        return str(refused.value).splitlines()[1:]

    return problems


def assert_told(told, *expected):
    assert len(told) == len(expected), told
    for line, pattern in zip(told, expected, strict=True):
        assert re.match(pattern, line), line


@every_game
@both_formats
def test_an_exported_set_reads_back_equal(spec, form, read):
    card_set = in_set_order(spec.materials.house())
    assert read(spec, card_set_text(spec, card_set, form)) == card_set


@every_game
@both_formats
def test_awkward_names_survive(spec, form, read):
    card_set = in_set_order(spec.materials.house())
    card_set.name = '=Été; "draft" #2'
    awkward = ["=1+1", "-", "@Zoë, 3", 'A "B" \\ C', "# 1", "007", "name", "[[cards]]", "名前 🎲"]
    renamed = {card.name: name for card, name in zip(card_set.cards, awkward, strict=False)}
    for card in card_set.cards:
        card.name = renamed.get(card.name, card.name)
    for number, deck in enumerate(getattr(card_set, "decks", ())):
        deck.name = f"Deck: Über{'!' * number}"
        for line in (*deck.cards, *deck.sideboard):
            line.card = renamed.get(line.card, line.card)
    assert read(spec, card_set_text(spec, card_set, form)) == card_set


@every_game
def test_a_sheet_reads_the_same_after_a_spreadsheet_has_had_it(spec, read):
    header, *rows = sheet(spec)

    def retyped(heading, cell):
        if heading.endswith("name") or heading in ("bio", "handle", "photo") or not cell:
            return f" {cell}\xa0"
        return f"{cell},0" if cell.isdigit() else cell.replace("_", "-").title()

    table = [[heading if ":" in heading else heading.replace("_", " ").upper() for heading in header]]
    table += [[retyped(*pair) for pair in zip(header, row, strict=True)] for row in rows]
    decks = [index for index, heading in enumerate(header) if heading.startswith("deck:")]
    order = [index for index in range(len(header)) if index not in decks]
    Random(1).shuffle(order)
    table = [["", *(row[index] for index in decks + order)] for row in table]
    text = saved([["My cards, second draft"], [], *table[:5], [""] * 9, *table[5:]], delimiter=";")
    assert read(spec, text.encode("utf-16")) == in_set_order(spec.materials.house())


def test_toml_may_be_laid_out_in_any_of_its_ways(read):
    pim = 'name = "Pim", prestige = 1, resilience = 2, target = "lowest_strike"'
    idea = 'effect = "draw", amount = 1, whom = "you"'
    lines, idea_lines = pim.replace(", ", "\n"), idea.replace(", ", "\n")
    layouts = [
        f"cards = [{{ {pim}, idea = {{ {idea} }} }}]",
        f"[[cards]]\n{lines}\n[cards.idea]\n{idea_lines}",
        f'[[Card]]\n{lines}\nidea.effect = "Draw"\n\xa0"Idea Amount" = "1"\nidea_whom = "WHOM_YOU"\nnotes = "new"',
    ]
    first, *others = (read(find_game("friends"), f'{text}\n[[decks]]\nname = "P"\ncards.pim = 9') for text in layouts)
    assert (first.cards[0].idea.amount, first.decks[0].cards[0].card) == (1, "Pim")
    assert others == [first, first]


def test_toml_keys_are_placed_past_strings_that_look_like_toml():
    text = 'a = """\n[[b]] \\""" # x\n"""\n[[b]] # c = 1\n[[b]]\nc = [1.5, {d = \'}\'},\n 2]\n[b."e.f"]\n  g.h = 1'
    assert tomllib.loads(text)["b"][1]["e.f"] == {"g": {"h": 1}}
    places = places_in(text)
    wanted = [("b", 0), ("b", 1, "c", 1, "d"), ("b", 1, "c", 2), ("b", 1, "e.f", "g", "h")]
    assert [places[path][1:] for path in wanted] == [(4, 0), (6, 12), (7, 2), (9, 5)]


def test_every_problem_of_a_sheet_is_told_once_with_its_cell(problems):
    text = """My set
name,cost,prestige,Resiliance,target,idea_effect,idea_amount,idea_whom,artist,deck: Mine
Pim,two,1,1,lowest strike,,,,,3
Bix,1,99,1,lowest strik,,,,,3
pim,-1,1.000,1,lowest strike,,,,,3
Tam,1,1,1,lowest strike,draw,,you,,lots
"""
    assert_told(
        problems("friends", text),
        "line 2, column 4: .*Did you mean 'resilience'",
        "line 2, column 9: A card has no 'artist'. Start the heading with #",
        "line 3, column 2: cost: 'two' is not a whole number",
        "line 4, column 3: .*prestige must be from 0 to 20, not 99",
        "line 4, column 5: .*Did you mean 'lowest_strike'",
        "line 5, column 1: Two cards are called 'pim'",
        "line 5, column 2: cost cannot be -1",
        "line 5, column 3: .*could be 1 or 1000",
        "line 6, column 7: .*idea.amount must be",
        "line 6, column 10: .*'lots' is not a whole number",
    )


def test_every_problem_of_a_toml_file_is_told_once_with_its_key(problems):
    text = """nmae = "Mine"
[[cards]]
name = "Pim"
cost = [1]
prestige = 99
resilience = 1
idea = { effect = "draw", amount = 1, whom = "itself", cots = 1 }
[[decks]]
name = "Mine"
[decks.cards]
Pimm = 9
"""
    assert_told(
        problems("friends", text),
        "line 1, column 1: .*Did you mean 'name'",
        "line 2: .*target is missing",
        "line 4, column 1: 'cost' takes one value",
        "line 5, column 1: .*not 99",
        "line 7, column 39: .*idea.whom must be",
        "line 7, column 56: .*Did you mean 'idea_cost'",
        "line 11, column 1: .*Did you mean 'Pim'",
    )


PIM = "name,prestige,resilience,target{}\nPim,1,1,lowest_strike{}\n"


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (PIM.format(",deck: Mine", ",8"), "line 1, column 5: In the deck 'Mine': .* not 8"),
        (PIM.format(",sideboard: Mine", ",1"), "line 1, column 5: This sideboard has no deck"),
        (PIM.format(",Prestige", ",2"), "line 1, column 5: 'Prestige' says the same as column 2"),
        (PIM.format("", ",2"), "line 2, column 5: '2' is in a column with no heading"),
        (PIM.format(",cost", ",99999999999"), "line 2, column 5: cost is far too large"),
        (PIM.format("", "").replace("Pim", "#NAME?"), "line 2, column 1: .* a formula that failed"),
        (PIM.format("", "") + "Bix,1,1,lowest_strike\n" * 500, "1 to 500 cards, not 501"),
        ("Pim,1,1\n", "No row is a header"),
        ("[[cards]]\nname = Pim\n", 'line 2, column 8: This is not valid TOML.*key = "text"'),
        ("[[cards]]\nname = \u201cPim\u201d\n", "line 2, column 8: .*straight quotes"),
        ('[cards]\nname = "Pim"\n', "line 1, column 2: .*double brackets"),
        ("cards = " + "[" * 5000, "nested too deep"),
        ("[[cards]]\ncost = 0x" + "f" * 5000, "cost is far too large"),
        ("[[cards]]\n" + "a." * 100_000 + "a = 1", "line 2: .*too many parts"),
        ("[[cards]]\nname = 1\nkind = 1\nattack = 1\nblock = 1", "another game's cards"),
        ("[[cards]]\nname = 1\n" + "".join(f"idea.k{n} = 1\n" for n in range(1500)), "at least 1,000 problems"),
        ("#" * 1_000_001, "limit of 1 MB"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_unclear_or_past_a_limit_is_refused(read, content, told):
    with pytest.raises(MatchError, match=told):
        read(find_game("friends"), content)


@every_game
@both_formats
@pytest.mark.sweep
def test_a_damaged_file_is_read_or_refused_but_never_crashes(spec, form, read):
    rng, refused = Random(2), 0
    text = card_set_text(spec, spec.materials.house(), form)
    for _ in range(25):
        start = rng.randrange(len(text) if rng.random() < 0.5 else 1000)
        damage = rng.choice(['"', ",", "\n", "[", "-1", "=", "x", "{", ""])
        try:
            read(spec, text[:start] + damage + text[start + rng.randrange(20) :], f"set.{form}")
        except MatchError:
            refused += 1
    assert refused > 5


@every_game
def test_a_set_that_could_not_finish_a_game_opens_no_match(spec, tmp_path):
    header, *rows = sheet(spec)
    # One card is too few to deal from or, if it has no figures, to win with.
    columns = [index for index, heading in enumerate(header) if heading in ("name", "kind", "resilience", "target")]
    path = tmp_path / "set.csv"
    path.write_text(saved([[row[index] for index in columns] for row in (header, rows[-1])]), encoding="utf-8")
    told = matchctl("new", *named(spec), "--cards", path, code=2).err.splitlines()
    assert f"(rule {spec.materials.rule})" in told[0]
    assert any(not line.strip().startswith("line") for line in told[1:])
    assert matchctl("list", "--json", code=None).records == []


@every_game
@pytest.mark.sweep
def test_the_set_is_pinned_in_the_log(spec, tmp_path):
    path = tmp_path / "mine.csv"
    matchctl("cards", "export", *named(spec), "-o", path)
    first = spec.materials.house().cards[0].name
    path.write_text(path.read_text(encoding="utf-8").replace(first, "Zoë the First"), encoding="utf-8")
    match = matchctl("simulate", *named(spec), "--cards", path, "--seed", 1, "--json").record["id"]

    def evidence():
        return matchctl("replay", match).out, matchctl("audit", match, "--json").record

    before = evidence()
    assert before[1]["verdict"] == "clean"
    assert "the First" in matchctl("export", match).out.splitlines()[1]
    path.write_text("name,cost\n")
    assert evidence() == before
    path.unlink()
    assert evidence() == before


@every_game
@both_formats
def test_export_follows_the_suffix_and_check_shows_the_cards(spec, form, tmp_path):
    house, path = spec.materials.house(), tmp_path / f"set.{form.upper()}"
    assert matchctl("cards", "export", *named(spec), "-o", path, "--json").record["format"] == form
    assert (
        matchctl("cards", "export", *named(spec), "--format", form, "--json").record["text"]
        == path.read_bytes().decode()
    )
    checked = matchctl("cards", "check", path, "--game", *named(spec), "--json").record
    assert (checked["name"], checked["cards"]) == (house.name, len(house.cards))
    assert spec.materials.card_text(house.cards[0]) in matchctl("cards", "check", path, "--game", *named(spec)).out


def test_export_prints_toml_and_never_replaces_another_file(tmp_path):
    path = tmp_path / "set.toml"
    for _ in range(2):
        matchctl("cards", "export", "rex", "-o", path)
    assert matchctl("cards", "export", "rex").out == path.read_text(encoding="utf-8")
    path.write_text("# an evening's work")
    assert "exists" in matchctl("cards", "export", "rex", "-o", path, code=2).err
    assert path.read_text() == "# an evening's work"
    assert "does not fit" in matchctl("cards", "export", "rex", "-o", path, "--format", "csv", code=2).err
    assert "Name a .csv" in matchctl("cards", "export", "rex", "-o", tmp_path / "set.xlsx", code=2).err


def test_the_examples_of_the_guide_are_one_set_and_a_legal_deck(read, tmp_path):
    examples = dict(re.findall(r"```(toml|csv|text)\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL))
    assert read(find_game("friends"), examples["toml"]) == read(find_game("friends"), examples["csv"])
    deck = tmp_path / "deck.txt"
    deck.write_text(examples["text"], encoding="utf-8")
    assert "legal deck" in matchctl("cards", "check", tmp_path / "set.txt", "--game", "friends", "--deck", deck).out
