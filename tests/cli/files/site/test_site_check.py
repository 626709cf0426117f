"""`matchctl audit DIR` on the site's pages."""

import re
import shutil
from pathlib import Path

import pytest

from matchctl.files.site.stamps import edition
from tests.support.processes import matchctl

# Never drawn again: it stands for the sites that are already published.
EARLIER_SITE = Path(__file__).with_name("earlier")


def edit(path, old, new):
    text, count = re.subn(old, new, path.read_text("utf-8"), count=1)
    assert count
    path.write_text(text, "utf-8")


def audit(folder, code):
    ran = matchctl("audit", folder, code=code)
    return ran.out + ran.err


def test_an_honest_site_is_clean_with_any_line_ending_and_the_caveat_says_what_was_not_read(copy):
    (copy / "index.html").write_bytes((copy / "index.html").read_bytes().replace(b"\n", b"\r\n"))
    (copy / "prizes.html").write_text("Prizes")
    told = audit(copy, 0)
    assert "10 of the site's files" in told
    assert "not checked: the publisher's own verdict" in told
    assert "no part of the site: prizes.html" in told
    assert "another version" not in told


def test_other_win_chances_in_a_replay_change_no_verdict(copy):
    before = audit(copy, 0)
    for page in (copy / "matches").iterdir():
        if '"chances"' in page.read_text("utf-8"):
            edit(page, r'"chances":\[\[[\d.]+', '"chances":[[12.5')
    assert any('"chances":[[12.5' in page.read_text("utf-8") for page in (copy / "matches").iterdir())
    assert audit(copy, 0) == before


@pytest.mark.parametrize("drawn_by", ["this version", "another"])
@pytest.mark.parametrize(
    ("name", "old", "new", "told"),
    [
        ("index.html", r'(player 1 points"[^>]*>)\d', r"\g<1>9", "for player 1 points"),
        ("index.html", r"<tbody><tr>.*?</tr>", "<tbody>", "It lacks player"),
        ("rounds/1.html", ">Reported<", ">Played<", "for round 1 table 2 source"),
        ("players/1.html", r'(player 1 rank"[^>]*>)\d', r"\g<1>9", "for player 1 rank"),
    ],
)
def test_an_edited_fact_is_a_fault_whatever_the_stamp_says(copy, name, old, new, told, drawn_by):
    edit(copy / name, old, new)
    if drawn_by == "another":
        edit(copy / name, edition(), "0" * 16)
    assert told in audit(copy, 1)


@pytest.mark.parametrize(
    ("name", "old", "new", "told"),
    [
        ("record.html", "a warning", "a prize", "record.html is not what"),
        ("index.html", "<tbody><tr>", "<tbody><tr hidden>", "Its markup was edited"),
        ("assets/site.css", r"\A", ".points { display: none; }", "site.css is not what"),
    ],
)
def test_any_other_edit_is_a_fault_unless_another_version_may_have_drawn_it(copy, name, old, new, told):
    edit(copy / name, old, new)
    assert told in audit(copy, 1)
    edit(copy / name, edition(), "0" * 16)
    assert f"Checked only in part: {name}." in audit(copy, 0)


def test_a_page_of_no_round_is_a_fault_and_a_foreign_front_page_is_not_vouched_for(copy):
    (copy / "index.html").write_text("<![x[ Amber won")
    assert "index.html was not checked" in audit(copy, 3)
    shutil.copy(copy / "rounds/1.html", copy / "rounds/3.html")
    assert "3.html is of no round or player in the log" in audit(copy, 1)


def test_a_site_that_an_earlier_version_drew_is_clean():
    assert "index.html" in {path.name for path in EARLIER_SITE.iterdir()}
    assert ": clean, " in audit(EARLIER_SITE, 0)
