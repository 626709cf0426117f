"""The replay page in Chromium, held against the scenes that the terminal shows too."""

from collections import Counter
from random import Random

import pytest

from match_domain.log.replay import sights
from match_domain.review.story import Narrator
from match_domain.scenes.parts import CardRow, Grid, Weight
from tests.cli.files.html.pages import data_in, four_friends, log_of, page_of, plain_page, quarters
from tests.support.browser import PHONE
from tests.support.forgery import first_event, resealed
from tests.support.matches import PLAYERS, copied
from tests.support.operator import Written
from tests.support.processes import matchctl
from tests.support.versions import VERSIONS

BOARD_GAME = "royal-four-ces"


def scenes(log, viewer=None):
    """Each entry as told, with the scene after it."""
    seen = sights(log, viewer)
    narrator = Narrator(seen[0])
    for sight in seen:
        yield narrator.tell(sight), narrator.scene


def cards_of(scene):
    rows = [part.cards for part in scene.table() if isinstance(part, CardRow)]
    rows += [cell.cards for part in scene.table() if isinstance(part, Grid) for row in part.cells for cell in row]
    return Counter(face.label or "Hidden card" for row in rows for face in row)


def cards_in(shown):
    return Counter(label.split(" · ")[0] for label in shown["cards"])


def entries_with(game, weight):
    return [told.sight.number for told, _ in scenes(log_of(game)) if any(line.weight is weight for line in told.lines)]


@pytest.mark.parametrize(("game", "version"), dict(VERSIONS).items())
def test_each_step_shows_its_scene_and_figures_and_the_table_fits_both_screens(tab, tmp_path, game, version):
    log = four_friends() if game == "friends" else log_of(game, version)
    assert tab.open(plain_page(tmp_path, log, viewer=2)).shown()["entry"] == len(log)
    assert tab.texts(".state") == ["★ wins"]
    measures = tab.texts("#measures button")
    tab.page.dispatch_event("#measures button:last-child", "click")
    tab.press("Home")
    stepped, middle = tab.walk(len(log) - 1), Random(game).randrange(len(log) // 2, len(log))
    for shown, (told, scene) in zip(stepped, scenes(log, 2), strict=True):
        assert shown["entry"] == told.sight.number
        assert shown["lines"] == [line.with_reason for line in told.lines]
        assert cards_in(shown) == cards_of(scene)
        assert shown["dice"] == [f"{PLAYERS[roll.seat - 1]}, {roll.die}: {roll.value}" for roll in told.rolls]
        figures = [scene.standing(seat)[measures[-1]] for seat in range(1, len(log[0].cause.opening.players) + 1)]
        assert shown["readings"] == [str(figure).replace("-", "\N{MINUS SIGN}") for figure in figures]
    assert measures[0] == next(iter(scene.standing(1)))
    assert sum(bool(shown["changed"]) for shown in stepped) > len(log) / 2
    assert tab.seek(middle) == stepped[middle - 1]
    assert tab.press("ArrowLeft") == stepped[middle - 2]
    assert set(tab.overflow_at(quarters(log))) == {0}
    assert max(tab.resize(PHONE).overflow_at(quarters(log))) <= 40


def test_a_link_opens_its_entry_and_each_viewpoint_shows_what_that_viewer_saw(tab, friends_page):
    def pictures(viewer):
        return [([line.with_reason for line in told.lines], cards_of(scene)) for told, scene in scenes(log, viewer)]

    log = log_of("friends")
    seen = {viewer: pictures(viewer) for viewer in (1, 2, 0, None)}
    index = max(index for index in range(len(log) - 1) if all(seen[0][index] != seen[one][index] for one in (1, 2)))
    shown = tab.open(friends_page, f"#entry={index + 1}").shown()
    assert (shown["lines"], cards_in(shown)) == seen[None][index]
    assert tab.texts("#eyes option") == [
        "Everything",
        "As \u2068Amber\u2069",
        "As \u2068Indigo\u2069",
        "As a spectator",
    ]
    for viewer, nearest in ((1, "Amber"), (2, "Indigo"), (0, "Amber")):
        shown = tab.press("v")
        assert (shown["lines"], cards_in(shown), tab.text(".near h2")) == (*seen[viewer][index], nearest)
    tab.press("l")
    link = tab.page.input_value("#address")
    assert link == f"{friends_page.as_uri()}#entry={index + 1}&as=spectator"
    assert tab.open(friends_page, link[link.index("#") :]).shown() == shown


def test_keys_and_clicks_go_by_entry_turn_and_key_moment(tab, board_page):
    moments, turns = entries_with(BOARD_GAME, Weight.KEY), entries_with(BOARD_GAME, Weight.HEADING)
    last = len(log_of(BOARD_GAME))
    tab.open(board_page)
    for keys, entry in (
        (["ArrowRight"], last),
        (["Home", "ArrowLeft"], 1),
        (["ArrowDown"] * 3 + ["ArrowUp"], turns[1]),
        (["Home", "]", "]", "]", "["], moments[1]),
        (["g", *str(last // 2), "Enter", "ArrowRight"], last // 2 + 1),
        (["g", "7", "Escape", "ArrowLeft"], last // 2),
        (["g", *str(last + 1), "Enter"], last),
    ):
        assert tab.press(*keys)["entry"] == entry, keys
    assert tab.click("#moments a")["entry"] == moments[0]
    assert tab.click("#next-key")["entry"] == moments[1]
    assert tab.click("#story li:nth-child(2) a")["entry"] == 2
    assert tab.click("#chart")["entry"] == pytest.approx(last / 2, abs=2)
    tab.page.wait_for_url(f"**#entry={tab.shown()['entry']}&as=full")


def test_the_keyboard_walks_the_cards_and_opens_one(tab, friends_page):
    tab.open(friends_page).page.focus(".near button.piece")
    tab.press("Tab", "Enter")
    assert tab.text("#closeup h2") == tab.texts(".near button.piece b")[1]


def test_a_wordy_entry_keeps_its_key_moment_in_sight(tab, friends_page):
    tab.page.set_viewport_size(PHONE)
    tab.open(friends_page, f"#entry={entries_with('friends', Weight.KEY)[0]}").painted()
    assert tab.page.eval_on_selector("#lines", "lines => lines.scrollTop") > 0
    room, moment = (tab.page.locator(selector).first.bounding_box() for selector in ("#lines", "#lines .key"))
    assert room["y"] - 2 <= moment["y"] < room["y"] + room["height"] - 15


def test_a_link_to_what_does_not_exist_says_so_and_opens_nothing(tab, friends_page):
    def problem():
        tab.page.wait_for_selector("#bad-link")
        assert tab.page.locator("#table, #story").count() == 0
        return tab.text("[role=alert]").replace("\u2068", "").replace("\u2069", "")

    last = len(log_of("friends"))
    tab.open(friends_page, "#entry=5&as=9")
    assert problem() == 'This page has no viewpoint "9".'
    assert tab.accessibility_faults() == []
    for fragment, told in (
        ("entry=5&as=", 'This page has no viewpoint "".'),
        ("entry=5&seat=2", 'A link can name "entry" and "as", but not "seat".'),
        ("entry=soon&as=x", f'This page has no viewpoint "x". This match has no entry "soon". Its last is {last}.'),
        *((f"entry={n}&as=2", f'This match has no entry "{n}". Its last is {last}.') for n in (0, -1, 2.5, last + 1)),
    ):
        tab.go(fragment)
        assert problem() == told
    tab.page.click("text=Last entry")
    assert (tab.page.input_value("#eyes"), tab.shown()["entry"]) == ("2", last)


def test_autoplay_runs_to_the_end_and_a_step_stops_it(tab, friends_page):
    last = len(log_of("friends"))
    tab.open(friends_page, f"#entry={last - 2}").page.select_option("#speed", "10")
    tab.click("#play")
    tab.page.wait_for_url(f"**#entry={last}&as=full")
    assert tab.page.get_attribute("#play", "aria-pressed") == "false"
    tab.page.select_option("#speed", "0.5")
    tab.click("#play")
    assert tab.page.get_attribute("#play", "aria-pressed") == "true"
    tab.press("ArrowRight")
    assert tab.page.get_attribute("#play", "aria-pressed") == "false"


def test_a_move_marks_both_of_its_spaces_and_draws_an_arrow_and_a_tap_reads_the_card(tab, board_page):
    entry = first_event(log_of(BOARD_GAME), "CardMoved")[0].number
    origin, _, target = tab.open(board_page, f"#entry={entry}").shown()["lines"][0][:-1].split()[-3:]
    marked = tab.page.eval_on_selector_all(".cell.changed", "cells => cells.map(cell => cell.title)")
    assert sorted(marked) == sorted([origin, target])
    assert tab.page.locator(".arrows polygon").count() == 1
    card = tab.page.get_attribute(".cell.changed .piece", "title").split(" · ")
    tab.page.click(".cell.changed .piece")
    assert tab.text("#closeup h2") == card[0]
    assert all(words in tab.text("#closeup .body") for words in (target, *card[1:]))


def test_the_theme_follows_the_system_and_a_switch_is_remembered(tab, friends_page):
    def background():
        return tab.page.evaluate("getComputedStyle(document.body).backgroundColor")

    tab.open(friends_page)
    light = background()
    tab.page.emulate_media(color_scheme="dark")
    assert background() != light
    tab.press("t")
    assert background() == light
    tab.page.reload()
    assert background() == light


def test_a_faulty_log_is_shown_with_its_fault(tab, friends_page, tmp_path):
    assert data_in(friends_page)["badge"][-1] == "Audit: clean"
    log = copied(log_of("friends"))
    rigged = [entry for entry in log if entry.draws and entry.draws[0].bound > 1][3]
    rigged.draws[0].value = (rigged.draws[0].value + 1) % rigged.draws[0].bound
    assert tab.open(page_of(tmp_path, resealed(log))).text("#verdict") == "Audit: faulty"
    tab.click("#verdict")
    assert tab.click("#audit a")["entry"] == rigged.number
    assert "Not to be trusted" in tab.text("#lines")
    tab.press("ArrowLeft")
    assert "Not to be trusted" not in tab.text("#lines")


def test_a_damaged_log_is_shown_up_to_the_damage(tab, tmp_path):
    log = copied(log_of("friends"))
    entry, _, event = first_event(log, "FriendPlayed")
    event.seat = 9
    assert tab.open(page_of(tmp_path, resealed(log), code=2)).shown()["entry"] == entry.number - 1
    assert f"damaged after entry {entry.number - 1}" in tab.text("#warnings")


def test_a_fork_says_at_every_entry_that_it_is_no_real_match(tab, tmp_path):
    parent = matchctl("simulate", "friends", "--seed", 1, "--json").record["id"]
    fork = matchctl("fork", parent, "--at", 9, "--playout", "--json").record["id"]
    matchctl("replay", fork, "--html", tmp_path / "fork.html")
    assert f"Fork {fork} leaves {parent}" in tab.open(tmp_path / "fork.html", "#entry=10").text("#lines")
    tab.resize(PHONE).press("Home")
    assert tab.page.is_visible("#warnings")
    assert tab.text("#warnings") == (
        f"This is a what-if fork, and counts in no results. Only entries 1 to 9 were played in match {parent}."
    )
    assert tab.text("h1") == "Friends (what-if fork)"
    assert tab.page.title().startswith("Friends (what-if fork): ")


def test_a_rewound_match_names_the_one_that_counts_and_only_a_fork_is_called_one(tmp_path):
    original = Written.new().play(6)
    continued = original.rewind(5).resign(1)
    warnings = [
        data_in(page_of(tmp_path, match.entries))["warnings"]
        for match in (original, continued, continued.what_if(4).play(2).rewind(6))
    ]
    assert warnings[:2] == [[f"This match was rewound. The one that counts is {continued.id}."], []]
    assert [text.split(",")[0] for text in warnings[2]] == ["This is a what-if fork"]


def test_a_match_that_nobody_has_joined_has_a_page(tab, tmp_path):
    waiting = matchctl("new", "rex", "--json").record["id"]
    matchctl("replay", waiting, "--as", "spectator", "--html", tmp_path / "new.html")
    assert tab.open(tmp_path / "new.html").press("ArrowRight", "]", " ")["entry"] == 1
    assert "Waiting for" in tab.text("#lines")


def test_a_rows_count_is_of_cards_where_copies_share_a_face(tab, tmp_path):
    game = "cosplay-battle"
    for told, scene in scenes(log_of(game)):
        hands = [side.hand for side in scene.state.sides.values()]
        if all(len(hand) > 4 for hand in hands) and any(len(set(hand.known)) < len(hand) for hand in hands):
            tab.open(plain_page(tmp_path, log_of(game)[: told.sight.number]))
            assert [text for text in tab.texts("h3") if "Hand" in text] == [f"Hand ({len(one)})" for one in hands[::-1]]
            return
    pytest.fail("No hand held two copies of a card.")
