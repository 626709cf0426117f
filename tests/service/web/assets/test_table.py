"""The table's modules as a served page uses them: under the server's own policy, on an origin that is not secure."""

import gzip
import json
import shutil
from functools import cache

import pytest

from match_domain.log.findings import Finding
from match_domain.log.replay import sights
from match_domain.review.story import Narrator
from match_service.pages.frames import frame
from match_service.pages.replay import replay_data
from match_service.web import server as web_server
from match_service.web.static import ASSETS
from tests.support.browser import PLAIN_HOST
from tests.support.matches import played

SHEETS = ("common/base.css", "table/table.css", "replay/replay.css")
BLANK = '<!doctype html><html lang="en"><title>Table</title><link rel="icon" href="data:,">' + "".join(
    f'<link rel="stylesheet" href="/assets/{name}">' for name in SHEETS
)
SET_UP = """async () => {
  const { Table } = await import("/assets/table/table.js");
  const room = document.body.appendChild(document.createElement("main"));
  room.style.height = "566px";
  window.taps = [];
  window.table = new Table(room, (piece) => taps.push(piece));
}"""


@pytest.fixture
def blank(new_tab, threaded_server, tmp_path, monkeypatch):
    assets = shutil.copytree(ASSETS, tmp_path / "assets")
    (assets / "blank.html").write_text(BLANK)
    replay = replay_data({1: sights(log_of("friends"), 1)}, Finding(error="It was not asked for."))
    (assets / "replay.json").write_text(json.dumps(replay.data))
    monkeypatch.setattr(web_server, "ASSETS", assets)
    return new_tab().open(f"{threaded_server(web=True).web.replace('127.0.0.1', PLAIN_HOST)}/blank")


@cache
def log_of(game):
    return played(game, seed=3)


def frame_of(game, viewer, entry):
    seen = sights(log_of(game)[:entry], viewer)
    narrator = Narrator(seen[0])
    *_, told = map(narrator.tell, seen)
    return frame(narrator, told)


def draw(tab, drawn, viewer):
    tab.page.evaluate("([frame, viewer]) => table.draw(JSON.parse(frame), { viewer })", [json.dumps(drawn), viewer])


def at(piece):
    return f'[data-piece="{piece}"]'


def test_marked_pieces_are_tapped_by_finger_or_key_and_any_card_can_be_read(blank):
    def taps():
        return page.evaluate("taps.splice(0)")

    def read():
        title = blank.text("#closeup h2")
        page.keyboard.press("Escape")
        page.wait_for_selector("#closeup", state="detached")
        return title

    page, drawn = blank.page, frame_of("royal-four-ces", 2, 57)
    cells = [cell for row in drawn["parts"][0]["cells"] for cell in row if cell["piece"]]
    empty = next(cell for cell in cells if not cell["cards"])
    filled, other, *_ = (cell for cell in cells if cell["cards"] and cell["cards"][0]["label"])
    held = next(part for part in drawn["parts"] if (part["seat"], part["title"]) == (2, "Hand"))["cards"][0]
    page.evaluate(SET_UP)
    marks = {"tappable": [empty["piece"], filled["piece"], held["piece"], "seat:1"], "touched": [other["piece"]]}
    page.evaluate("(marks) => { table.mark(marks); table.slot(1).append('1:30'); }", marks)
    draw(blank, drawn, 2)

    for selector in (at(empty["piece"]), f"{at(filled['piece'])} .piece", at(held["piece"]), ".seat-1 .counter"):
        page.tap(selector)
    assert taps() == marks["tappable"]
    page.tap(".touched .piece")
    assert read() == other["cards"][0]["label"]
    page.hover(at(held["piece"]))
    page.mouse.down()
    page.wait_for_selector("#closeup")
    page.mouse.up()
    assert read() == held["label"]
    page.press(at(held["piece"]), "i")
    assert (read(), taps()) == (held["label"], [])

    page.focus(f"{at(empty['piece'])} button")
    page.evaluate("(piece) => table.mark({ chosen: [piece], tappable: ['seat:1'] })", empty["piece"])
    draw(blank, drawn, 2)
    page.keyboard.press("Enter")
    assert taps() == [empty["piece"]]
    assert page.evaluate("document.activeElement.ariaPressed") == "true"
    assert page.locator(".tappable, .touched").count() == 1
    assert blank.text(".seat-1 .slot") == "1:30"
    assert page.evaluate("(piece) => table.face(piece)", held["piece"]) == held
    assert blank.accessibility_faults() == []


def test_each_viewer_sits_at_the_bottom_with_their_own_end_of_the_board(blank):
    blank.page.evaluate(SET_UP)
    for game, viewer, name, corner in (
        ("royal-four-ces", 1, "Amber", "l1"),
        ("royal-four-ces", 2, "Indigo", "a7"),
        ("4789", 1, "Amber", "a3"),
        ("4789", 2, "Indigo", "c wall"),
        ("4789", 0, "Indigo", "c wall"),
    ):
        draw(blank, frame_of(game, viewer, 20), viewer)
        assert blank.texts(".seat h2")[-1] == name
        assert blank.page.locator(".cells .cell").last.get_attribute("title") == corner
    draw(blank, frame_of("rex", 3, 20), 3)
    assert blank.texts(".seat h2") == ["Rust", "Amber", "Indigo", "Olive"]


def test_a_redraw_keeps_the_elements_that_stay_the_same_and_they_stand_for_the_new_cards(blank):
    page, (first, later) = blank.page, (frame_of("royal-four-ces", 2, entry) for entry in (57, 58))
    hand = next(part for part in later["parts"] if (part["seat"], part["title"]) == (2, "Hand"))
    # Nothing on the table shows this.
    hand["cards"][0]["copies"] = 2
    page.evaluate(SET_UP)
    draw(blank, first, 2)
    page.evaluate("() => { window.before = [...document.querySelectorAll('.cells .cell, .own .piece')] }")
    draw(blank, later, 2)
    assert page.evaluate("before.filter((one) => !one.isConnected).length") <= 3
    assert page.evaluate("(piece) => table.face(piece)", hand["cards"][0]["piece"]) == hand["cards"][0]


def test_cards_grow_again_only_once_many_have_gone(blank):
    def print_with(count):
        cards = [card | {"label": f"Card {number}"} for number in range(count)]
        draw(blank, drawn | {"parts": [{"kind": "cards", "title": "Hand", "seat": 1, "cards": cards}]}, 1)
        return blank.painted().page.get_attribute(".own", "data-print")

    drawn = frame_of("friends", 1, 5)
    card = next(part for part in drawn["parts"] if part["title"] == "Hand")["cards"][0] | {"text": "Words. " * 20}
    blank.page.evaluate(SET_UP)
    rising = [print_with(count) for count in range(1, 14)]
    shrunk_at = max(count for count in range(2, 14) if rising[count - 1] != rising[count - 2])
    assert print_with(shrunk_at - 1) == rising[-1] != rising[shrunk_at - 2]
    assert print_with(1) == rising[0]


def test_a_phone_gives_a_wide_board_its_whole_width_and_a_long_row_room_for_a_finger(blank):
    blank.page.evaluate(SET_UP)
    for game, entry, piece, least in (("royal-four-ces", 57, ".cells .cell", 30), ("4789", 6, ".own .long .piece", 37)):
        draw(blank, frame_of(game, 1, entry), 1)
        box = blank.painted().page.locator(piece).first.bounding_box()
        assert (round(box["width"]) >= least, box["height"] >= 30) == (True, True), (game, box)
        assert blank.page.eval_on_selector(".felt", "felt => felt.scrollWidth - felt.clientWidth") == 0


def test_a_served_page_shows_a_replay_that_it_fetched_and_keeps_its_own_address(blank):
    blank.page.evaluate("""async () => {
      location.hash = "ticket";
      const { showReplay } = await import("/assets/replay/replay.js");
      const data = await (await fetch("/assets/replay.json")).json();
      showReplay(data, { back: () => document.body.replaceChildren("Gone back") });
    }""")
    assert blank.page.input_value("#entry") == str(len(log_of("friends")))
    blank.page.tap("#swap")
    blank.page.tap("#story li:nth-child(2) a")
    assert blank.page.input_value("#entry") == "2"
    blank.page.tap("#back")
    assert (blank.text("body"), blank.page.url.partition("#")[2]) == ("Gone back", "ticket")


def test_the_shared_modules_and_styles_take_under_a_third_of_what_a_first_visit_may_load():
    files = [*ASSETS.glob("common/*"), *ASSETS.glob("table/*")]
    assert 10_000 < sum(len(gzip.compress(file.read_bytes())) for file in files) < 50_000
