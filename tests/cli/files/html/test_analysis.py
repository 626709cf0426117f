"""The Analysis tab of a page that is a file. Its mistakes and luck are made up, so that no test rests on a fit."""

from dataclasses import replace
from functools import cache

import pytest

from match_domain.analysis.estimates import Choosing, estimates
from match_domain.analysis.review import review
from match_domain.analysis.win_chances import WinChances
from match_domain.log.evidence import Evidence
from match_domain.log.replay import sights
from match_service.pages.analysis import analysis_data
from match_service.pages.replay import replay_data
from matchctl.files.html.page import replay_page
from tests.cli.files.html.pages import HOSTILE, data_in, four_friends, log_of, page_of
from tests.support.browser import LAPTOP, PHONE
from tests.support.forgery import resealed
from tests.support.matches import copied


def chances_of(log):
    by_entry = [one.chances for one in estimates(log, luck=False, choices=False)]
    return [[100 * chance for chance in of_seat] for of_seat in zip(*by_entry, strict=True)]


@cache
def made_up_review(seats):
    """Every fourth action is a mistake, each costlier than the last, and the middle entry is lucky for seat 2."""
    log = log_of("friends") if seats == 2 else four_friends()
    mistakes = [entry for entry in log if entry.cause.HasField("action")][::4]
    made_up = [replace(one, luck=(0,) * seats) for one in estimates(log, luck=False, choices=False)]
    for place, entry in enumerate(mistakes):
        choosing = Choosing(entry.cause.seat, 0.06 + place / 100, entry.cause.action.choice)
        made_up[entry.number - 1] = replace(made_up[entry.number - 1], choosing=choosing)
    made_up[len(log) // 2] = replace(made_up[len(log) // 2], luck=(-0.2, 0.2, 0, 0)[:seats])
    return log, review(log, made_up)


def analysed_page(folder, log, reviewed, viewers=(None,)):
    evidence = Evidence()
    finding = evidence.finding(evidence.audit(log), log)
    views = {viewer: sights(log, viewer) for viewer in viewers}
    page = replay_page(replay_data(views, finding, analysis_data(log, finding, reviewed)))
    (folder / "analysed.html").write_text(page, encoding="utf-8")
    return folder / "analysed.html"


def test_a_plain_replay_holds_the_win_chances_up_to_its_last_entry(friends_page, tmp_path):
    log, analysis = log_of("friends"), data_in(friends_page)["analysis"]
    assert analysis["chances"] == [pytest.approx(of_seat, abs=0.051) for of_seat in chances_of(log)]
    assert analysis["review"] is None
    cut_short = data_in(page_of(tmp_path, log, "--at", 7))["analysis"]
    assert cut_short["chances"] == [of_seat[:7] for of_seat in analysis["chances"]]


def test_there_is_no_analysis_in_one_viewers_file_or_of_a_log_that_is_secret_or_faulty(tmp_path):
    log, rigged = log_of("friends"), copied(log_of("friends"))
    draw = next(draw for entry in rigged for draw in entry.draws if draw.bound > 1)
    draw.value = (draw.value + 1) % draw.bound
    for entries, flags, why in (
        (log, ("--as", 1), "hidden cards"),
        (log[:-1], (), "not released"),
        (resealed(rigged), (), "audits clean"),
    ):
        ((key, text),) = data_in(page_of(tmp_path, entries, *flags))["analysis"].items()
        assert (key, why in text) == ("lacking", True)


def test_a_page_is_written_even_if_the_estimates_fail(monkeypatch, tmp_path):
    monkeypatch.setattr(WinChances, "of", lambda *_: 1 / 0)
    assert "could not be" in data_in(analysed_page(tmp_path, log_of("friends"), None))["analysis"]["lacking"]


def test_the_curve_seeks_by_tap_drag_and_key_and_the_page_says_how_to_get_the_rest(tab, friends_page):
    log = log_of("friends")
    match_id, last = log[0].cause.opening.match_id, len(log)
    tab.open(friends_page).press("a")
    assert f"matchctl analyse {match_id} --html" in tab.text("#review")
    assert "estimates" in tab.text("#analysis")
    assert tab.click("#curve")["entry"] == pytest.approx(last / 2, abs=1)
    box, mouse = tab.page.locator("#curve").bounding_box(), tab.page.mouse
    mouse.down()
    mouse.move(box["x"] + box["width"] / 4, box["y"] - 40)
    mouse.up()
    entry = tab.shown()["entry"]
    assert entry == pytest.approx(last / 4, abs=1.5)
    tab.page.focus("#curve")
    assert tab.press("ArrowRight")["entry"] == entry + 1
    assert tab.page.get_attribute("#curve", "aria-valuenow") == str(entry + 1)
    shown = [float(text.strip("<>%")) for text in tab.texts("#chances b")]
    assert shown == pytest.approx([of_seat[entry] for of_seat in chances_of(log)], abs=1)
    tab.page.click("#play-on")
    tab.page.get_by_label("Your seat").select_option("2")
    assert tab.text("dialog code") == f"matchctl play {match_id} --at {entry + 1} --seat 2 --bot search --web"


def test_a_mistake_is_listed_marked_and_told_at_its_entry_but_not_to_another_seat(tab, tmp_path):
    log, reviewed = made_up_review(2)
    worst, (swing,) = reviewed.seats[0].mistakes[0], reviewed.swings
    tab.open(analysed_page(tmp_path, log, reviewed, (None, 2)))
    assert tab.text(".summary") == reviewed.verdict
    assert tab.page.locator("#curve .mistakes i").count() == len(tab.texts(".costly")) == len(reviewed.mistakes)
    assert tab.click(".lucky .moment")["entry"] == swing.entry
    assert tab.texts("#review .current .points") == ["+20 points"]
    assert tab.click(".costly .moment")["entry"] == worst.entry
    told = f"Amber's mistake, about {100 * worst.loss:.0f} points. Better: {worst.best}"
    assert tab.text("#lines .mistake") == told
    tab.press("v")
    assert tab.page.locator("#lines .mistake").count() == 0
    assert [tab.press(key)["entry"] for key in ("Home", "m", "m")][1:] == [one.entry for one in reviewed.mistakes[:2]]
    tab.page.click(".again")
    assert f"--at {worst.entry - 1} --seat 1 " in tab.text("dialog code")


def test_an_analysis_of_four_fits_a_phone_keeps_text_as_text_and_passes_axe_in_both_themes(tab, tmp_path):
    log, reviewed = made_up_review(4)
    hostile = [replace(one, played=HOSTILE, best=HOSTILE, when=HOSTILE) for one in reviewed.seats[0].mistakes]
    reviewed = replace(
        reviewed, verdict=HOSTILE, seats=[replace(reviewed.seats[0], mistakes=hostile), *reviewed.seats[1:]]
    )
    tab.resize(PHONE).open(analysed_page(tmp_path, log, reviewed))
    assert (tab.text(".summary"), len(tab.texts("#chances b"))) == (HOSTILE, 4)
    assert tab.page.eval_on_selector("#analysis", "panel => panel.scrollWidth <= panel.clientWidth")
    assert tab.accessibility_faults() == []
    tab.click(".costly .moment")
    assert (tab.page.is_visible("#table"), tab.text("#lines .mistake").endswith(HOSTILE)) == (True, True)
    assert tab.page.locator("img").count() == 0
    tab.resize(LAPTOP).page.emulate_media(color_scheme="dark")
    assert tab.accessibility_faults() == []
