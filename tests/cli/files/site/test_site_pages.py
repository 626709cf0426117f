"""What the published pages say, and that they work from a folder on disk."""

import re
from html import unescape

import pytest

from tests.cli.files.html.pages import data_in
from tests.support.browser import PHONE
from tests.support.published_tournaments import HOSTILE, publish_site
from tests.support.tournaments import Run


def words(path):
    return unescape(re.sub(r"<[^>]*>", "", path.read_text("utf-8")))


def test_every_link_resolves_and_every_page_is_linked(site):
    linked = set()
    for page in site.rglob("*.html"):
        links = re.findall(
            r'(?:<(?:a|link|script)\b[^<>]* (?:href|src)=|"back":|"href":)"([^"]+)"', page.read_text("utf-8")
        )
        for link in set(links) - {"data:,"}:
            name, _, fragment = link.partition("#")
            target = (page.parent / name).resolve() if name else page
            assert target.is_file(), (page, link)
            assert not fragment or f'id="{fragment}"' in target.read_text("utf-8"), (page, link)
            linked.add(target)
    assert linked == {path for path in site.rglob("*") if path.is_file()}


def test_a_paper_result_is_reported_and_never_clean(cup, site):
    table = cup.table(2, round=1)
    page = words(site / "matches" / f"{table.games[0].match_id}.html")
    assert "Its result is reported" in page
    assert not re.search("clean|passed", page, re.I)
    assert "It cannot check 1 reported result" in words(site / "index.html")
    assert "Table 2Reported" in words(site / "rounds/1.html")
    assert "Won 2-0 (reported)" in words(site / f"players/{table.players[1]}.html")


@pytest.mark.parametrize("name", ["record.html", "rounds/1.html"])
def test_an_overturned_result_shows_both(site, name):
    assert re.search(r"Before: .* wins 2-1 \(reported\)\.Now: .* wins 2-0 \(reported\)\.", words(site / name))


def test_the_audit_page_has_the_key_the_seal_and_whose_verdict_it_is(cup, site):
    page = words(site / "audit.html")
    assert cup.state.plan.opened.server_key.hex() in page
    assert f"seal.{cup.state.id}.{cup.state.number}.{cup.state.last.hash.hex()}" in page
    assert "the publisher's own run" in page
    assert "did not confirm whose log this is" in page


def test_each_table_of_the_bracket_is_beside_the_one_that_it_feeds(tmp_path):
    run = Run([f"P{number}" for number in range(1, 9)], paper=True, format="TOURNAMENT_FORMAT_KNOCKOUT")
    run.finish()
    publish_site(run, tmp_path)
    _, *columns = re.split(
        "Quarter-finals|Semi-finals|Final",
        words(tmp_path / "index.html").partition("Read its")[2].partition("All players")[0],
    )
    winners = [re.findall(r"(P\d)Won", column) for column in columns]
    assert [re.findall(r"P\d", column) for column in columns[1:]] == winners[:2]
    assert list(map(len, winners)) == [4, 2, 1]


def test_a_reader_goes_from_the_standings_to_a_replay_and_back(cup, site, tab):
    page, table = tab.open(site / "index.html", site=site).page, cup.table(1, round=1)
    assert {name.strip("\u2068\u2069") for name in tab.texts(".standings a")} == set(HOSTILE)
    page.click(f'.standings a[href="players/{table.players[0]}.html"]')
    page.click(".player-rounds th a")
    page.click("#table-1 .games-played a")
    page.wait_for_selector(".replay [data-piece]")
    assert "publisher's own run" in page.text_content("body .replay, body.replay")
    page.click("#back")
    page.wait_for_url("**/rounds/1.html#table-1")


@pytest.mark.parametrize("name", ["index", "rounds/1", "players/4", "record", "audit"])
def test_a_page_fits_a_phone_and_is_accessible_in_both_themes(site, tab, name):
    tab.resize(PHONE).open(site / f"{name}.html", site=site)
    assert not tab.overflows_sideways()
    assert tab.page.locator("script, img").count() == 0
    for theme in ("light", "dark"):
        tab.page.emulate_media(color_scheme=theme)
        assert tab.accessibility_faults() == []


def test_a_replay_has_the_win_chances_and_names_its_log_for_the_rest(site):
    replays = {page: data_in(page) for page in (site / "matches").iterdir() if 'id="data"' in page.read_text("utf-8")}
    assert replays
    for page, data in replays.items():
        assert data["name"] == f"logs/{page.stem}.jsonl"
        assert {len(of_seat) for of_seat in data["analysis"]["chances"]} == {len(data["views"][0]["frames"])}
