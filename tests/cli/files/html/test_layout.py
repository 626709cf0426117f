"""Where things stand on the screen, and who can use them."""

from random import Random

from match_api.v1.log_pb2 import Cause, Ruling
from match_domain.log.signed_match import SignedMatch
from match_domain.match.opening import draft_opening
from tests.cli.files.html.pages import four_friends, page_of, plain_page, quarters, saved
from tests.support.browser import LAPTOP, PHONE
from tests.support.matches import KEY, START, finish, plan_for
from tests.support.processes import matchctl

# Where each of some words begins on the screen, in the first line of text that has them all.
_PLACES = """(element, words) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !words.every((word) => walker.currentNode.data.includes(word)));
  return words.map((word) => {
    const [range, at] = [new Range(), walker.currentNode.data.indexOf(word)];
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + 1);
    return range.getBoundingClientRect().x;
  });
}"""


def test_four_friends_with_open_hands_fit_a_laptop_and_have_a_legend_on_both_screens(tab, tmp_path):
    log = four_friends()[:70]
    tab.open(plain_page(tmp_path, log))
    assert set(tab.overflow_at([*quarters(log), len(log)])) == {0}
    assert "targets the highest Strike" in tab.text(".shared")
    tab.resize(PHONE).page.click(".marks button")
    assert "targets the highest Strike" in tab.text("dialog")


def test_a_table_that_does_not_fit_follows_what_changed(tab, friends_page):
    in_sight = """(felt) => {
      const [changed, room] = [felt.querySelectorAll(".seat .piece.changed"), felt.getBoundingClientRect()];
      const shows = ({ top, bottom }) => top >= room.top && bottom <= room.bottom;
      return [felt.scrollTop, !changed.length || [...changed].some((one) => shows(one.getBoundingClientRect()))];
    }"""
    found = tab.resize(PHONE | {"height": 380}).open(friends_page).each_step(range(8, 20), in_sight)
    assert all(shows for _, shows in found)
    assert len({top for top, _ in found}) > 2


def test_a_phone_has_every_control_under_a_finger_and_axe_finds_nothing_serious(tab, board_page, friends_page):
    tab.resize(PHONE).open(board_page, "#entry=60")
    controls = "#head :is(button, select), #buttons button"
    boxes = tab.page.eval_on_selector_all(controls, "all => all.map((one) => one.getBoundingClientRect().toJSON())")
    assert len(boxes) == 11
    for box in boxes:
        assert min(box["width"], box["height"]) >= 44
        assert (box["right"] <= PHONE["width"], box["bottom"] <= PHONE["height"]) == (True, True)
    assert tab.accessibility_faults() == []
    tab.page.click("#swap")
    assert (tab.page.is_visible("#story"), tab.page.is_visible("#table")) == (True, False)
    tab.page.click("#help")
    assert "Tap a card to read" in tab.text("dialog")
    tab.resize(LAPTOP).page.emulate_media(color_scheme="dark")
    assert tab.open(friends_page, "#entry=25").accessibility_faults() == []


def test_names_that_run_from_right_to_left_keep_their_order_in_a_page_and_a_report(tab, tmp_path):
    def in_order(selector, *words):
        places = tab.page.eval_on_selector(selector, _PLACES, words)
        return places == sorted(places)

    first, second = "שרה", "דוד"
    draft = draft_opening(plan_for("friends", seats=3))
    draft.players[:] = [first, second, "Olive"]
    signed_match, log = SignedMatch.open(draft, "ab" * 8, bytes(32), KEY, START)
    note = Ruling(organiser="Judge", reason=f"{first} 3, {second} 7", note={})
    log = finish(signed_match, log + signed_match.record(Cause(ruling=note), START), Random(1))[:8]
    tab.open(page_of(tmp_path, log, "--as", 1), "#entry=1")
    assert in_order("#lines", first, second)
    assert in_order("#lines .status", first, second)
    assert in_order("#story li:nth-child(2)", first, "3")
    tab.go("entry=2")
    assert in_order("#lines", first, "3", second, "7")
    matchctl("audit", saved(tmp_path, log), "--html", tmp_path / "report.html", code=3)
    tab.open(tmp_path / "report.html")
    assert in_order(".topic li", first, "3,", second, '7"')
