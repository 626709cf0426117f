"""Whole events, run from the console alone."""

import zipfile

from match_domain.games import newest_game
from matchctl.files.card_sets import Format, card_set_text
from tests.service.web.pages.console.organisers import FORM, Organiser
from tests.support.browser import LAPTOP, Tab, both_sizes
from tests.support.cups import Cup
from tests.support.processes import matchctl

HOSTILE, LEFTWARD = "<img src=x onerror=alert(1)>", "שרה כהן"
SHEET = (
    "Timestamp;Email;Name\r\n"
    "1;zoe@example.org;Zoë Müller\r\n"
    f"2;img@example.org;{HOSTILE}\r\n"
    f"3;sara@example.org;{LEFTWARD}\r\n"
    "4;zoe@example.org;Zoë Müller\r\n"
    "5;ada@example.org;Ada\r\n"
).encode("utf-16")
# A view that opens only after the console has said "done" takes with it whatever was typed in between.
NOTE_THE_TAB_WHEN_TOLD = """() => new MutationObserver(() => {
  if (/tables/.test(told.textContent)) window.tabWhenTold ??= document.querySelector(".tabs [aria-current]").text;
}).observe(told, { childList: true })"""


def named(cup):
    return [player.name for player in cup.call("GetTournament").players]


@both_sizes
def test_a_paper_event_from_its_name_to_a_clean_folder(hall, desk, new_tab, size, tmp_path):
    head = Organiser(new_tab(size)).sign_in(hall, hall.token).looks_right("home")
    head.press("New tournament").fill("Name", "Friday night").select("Game", "4789").looks_right("new")
    head.tap("summary >> text=Format").select("At each table", "Best of 3").fill("Swiss rounds", "3")
    head.fill("Points for", "1, 3, 0").tap("summary >> text=Time").fill("Minutes a round", "50").tap("text=real cards")
    head.refused("Create", "A win is worth").looks_right("new-refused").fill("Points for", "2, 1, 0").send("Create")
    head.sees("h2", "Take the roster").looks_right("empty")
    cup = Cup(desk, head.page.url.partition("#t=")[2])
    plan = cup.call("GetTournament").tournament.plan
    (game,) = [one for one in hall.organiser.games() if one.id == "4789"]
    assert (plan.best_of, plan.rounds, plan.points, plan.round_minutes, plan.paper) == (3, 3, "2,1,0", 50, True)
    assert plan.match.rules_version == game.newest_rules_version

    head.press("Add players").fill("Names", "Ada\nBo Lindqvist").looks_right("add").press("Preview")
    head.send("Add 2 players", "Added 2").press("Add players").upload("Or a sheet", "answers.csv", SHEET)
    head.sees(FORM, "is entered once").looks_right("preview")
    assert named(cup) == ["Ada", "Bo Lindqvist"]
    head.send("Add 4 players", "1 had entered already").sees(".roster bdi", HOSTILE).looks_right("players")
    assert named(cup) == ["Ada", "Bo Lindqvist", "Zoë Müller", HOSTILE, LEFTWARD]

    head.follow("Print QR cards").sees(".link-card", HOSTILE).looks_right("cards")
    assert sorted(head.tab.texts(".link-card code")) == [one.link for one in cup.call("GetLinks").links]
    head.page.emulate_media(media="print")
    head.sees_no("#console").sees(".link-card img").page.emulate_media(media="screen")
    head.follow("Back").sees_no(".printout").press("Pair round 1").looks_right("pair")
    head.send("Pair", "2 tables and 1 bye").sees(".round-clock", "49:").row(2, "Result").looks_right("tables")
    head.follow("Print slips").sees(".printout .slip", "Table 2").follow("Back")

    head.field("Find a table").press_sequentially("2\n")
    head.sees(FORM, "Table 2").page.keyboard.type("2")
    head.select("Lost", "1").looks_right("slip").field("Lost").press("Enter")
    head.sees("#told", "Table 2").page.keyboard.type("1\n1f\n")
    head.sees("h2", "all results are in").looks_right("results-in")
    first, second = cup.table(1), cup.table(2)
    assert (first.result.winners, first.result.forfeit) == ([first.players[0].number], True)
    assert (second.result.winners, second.result.score.lost) == ([second.players[1].number], 1)

    head.press("Pair round 2").press("Choose the tables myself").fill("The names at each", "Ada, Zoe Muler\n")
    head.refused("Preview", "line 1: Nobody").looks_right("by-hand").fill(
        "The names at each", "Ada, Zoë Müller\nbo lindqvist, bye\n"
    )
    head.press("Preview").sees(FORM, "Left out").looks_right("by-hand-preview").send("Pair", "1 table and 1 bye")
    head.sees(".notice", "An organiser chose").press("Result at table 1").tap("text=A draw").send("Record the result")
    head.select("Round", "Round 1").press("Correct at table 2").tap("text=A draw").fill("Reason", "Wrong line")
    head.looks_right("correct").send("Correct the result").sees(".overturned s", second.result.text[-6:])
    assert (cup.table(2, round=1).earlier_results[0].entry, cup.table(1).result.drawn) == (second.result.entry, [1, 3])

    head.looks_right("corrected").follow("More").press("Close the tournament").sees(FORM, "1 round of 3 will never")
    head.looks_right("close").send("Close it for good").sees(".standings").looks_right("standings")
    head.follow("Ada").sees("h3", "Why this rank").press("Download the published folder")
    with zipfile.ZipFile(head.saved("text=Download the zip", tmp_path)) as archive:
        archive.extractall(tmp_path / "site")
    head.sees(FORM, "Its audit says: clean").looks_right("published")
    assert matchctl("audit", tmp_path / "site", "--json").records[-1]["verdict"] == "clean"
    assert (tmp_path / "site" / "index.html").is_file()


def test_2048_players_are_pasted_found_and_reported_without_drawing_them_all(hall, desk, new_tab):
    cup = desk.cup(0, paper=True)
    head = Organiser(new_tab(LAPTOP)).sign_in(hall, hall.token, cup)
    names = "\n".join(f"Player {number}x" for number in range(1, 2049))
    head.press("Add players").upload("Or a sheet", "all.txt", names.encode()).send("Add 2,048 players")
    head.sees("h2", "2,048 players").fill("Find a name", "2048x").sees(".roster a", "Player 2048x")
    head.follow("Print QR cards").field("Which cards").select_option("31")
    head.sees(".link-card", "Player 9x")
    assert head.tab.texts(".link-card h2") == sorted(names.splitlines())[-64:]
    head.follow("Back")
    head.page.evaluate(NOTE_THE_TAB_WHEN_TOLD)
    head.press("Pair round 1").send("Pair", "1,024 tables")
    assert head.page.evaluate("window.tabWhenTold") == "Tables"
    head.row(50, "Result").field("Find a table").press_sequentially("1024\n")
    head.sees(FORM, "Table 1024").page.keyboard.type("d\n")
    head.sees(".next-step", "1,023 tables still out")
    assert len(cup.table(1024).result.drawn) == 2
    assert head.page.locator(".pairing").count() == 50


def test_a_private_event_with_its_own_cards_and_decks_is_projected(hall, desk, new_tab):
    spec = newest_game("cosplay-battle")
    cards = type(spec.materials.house())()
    cards.CopyFrom(spec.materials.house())
    cards.name = "Club set"
    option = spec.options[0]
    head = Organiser(new_tab(LAPTOP)).sign_in(hall, hall.token).press("New tournament")
    head.fill("Name", HOSTILE).select("Game", spec.title).tap("summary >> text=Time").tap("text=Private")
    head.tap("summary >> text=options").fill(option.name, "banana")
    head.upload("Your own card set", "club.toml", card_set_text(spec, cards, Format.TOML).encode())
    head.refused("Create", "banana").looks_right("options").fill(option.name, option.default).send("Create")
    head.press("Add players").upload("Or a sheet", "entries.csv", b"Name,Deck\nAda,decks/Ada.txt\nBo,\n")
    head.upload("The sheet names 1 deck", "bo.txt", b"").refused("Add 2 players", "is not among the files")
    deck = "\n".join(f"{line.count} {line.card}" for line in cards.decks[0].cards)
    head.upload("The sheet names 1 deck", "ada.txt", deck.encode()).looks_right("decks").send("Add 2 players")

    cup = Cup(desk, head.page.url.partition("#t=")[2])
    opened = cup.entries("opened")[0].event.opened
    assert (opened.private, opened.setup.materials.cosplay_battle.name) == (True, "Club set")
    assert [player.has_deck for player in cup.call("GetTournament").players] == [True, False]
    cup.pair()
    with head.page.expect_popup() as popup:
        head.follow("Projector")
    wall = Organiser(Tab(popup.value)).sees(".projector", "Ada").looks_right("projector")
    assert "token" not in wall.page.url
