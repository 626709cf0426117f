"""What the page's file holds, and what it must not."""

import subprocess
import zipfile
from random import Random

import pytest

from match_api.v1.log_pb2 import Cause, Ruling
from match_domain.games import find_game
from match_domain.log.replay import full_sight, sights
from match_domain.log.signed_match import SignedMatch
from match_domain.match.opening import draft_opening
from match_domain.review.story import Narrator
from match_service.pages.frames import frame
from match_service.web.static import ASSETS
from matchctl.files.html.document import write_document
from matchctl.files.html.page import linking_replay_page, replay_assets, replay_page
from matchctl.files.materials import takes_cards
from tests.cli.files.html.pages import (
    HOSTILE,
    data_in,
    frames_in,
    log_of,
    page_of,
    plain_page,
    replay_of,
    saved,
    secretive_log,
    sentences,
)
from tests.support.browser import PHONE
from tests.support.event import Dispute
from tests.support.forgery import resealed
from tests.support.matches import (
    KEY,
    START,
    copied,
    finish,
    parts_of,
    plan_for,
    played,
    short,
)
from tests.support.paths import ROOT
from tests.support.processes import matchctl
from tests.support.versions import VERSIONS, every_version


def without_secrets(entries, viewer):
    """A log in which nobody was told more than the viewer was."""
    bare = copied(entries)
    for entry, sight in zip(bare, sights(entries, viewer), strict=True):
        sent = [event for event in entry.events if viewer in event.audience.seats or event.audience.everyone]
        for event in entry.events:
            if event not in sent:
                event.ClearField("full")
        entry.cause.CopyFrom(sight.cause)
        del entry.draws[:]
    return resealed(bare)


@every_version
@pytest.mark.parametrize(("eyes", "viewer"), [("Indigo", 2), ("spectator", 0)])
@pytest.mark.sweep
def test_a_viewers_file_holds_nothing_that_the_viewer_did_not_see(tmp_path, game, version, eyes, viewer):
    log = secretive_log(game, version)
    path = page_of(tmp_path, log, "--as", eyes)
    text, data = path.read_text(encoding="utf-8"), data_in(path)
    secrets = sentences(log, None) - sentences(log, viewer)
    assert secrets
    assert not secrets & {item for item in data["pool"] if isinstance(item, str)}
    assert '"class":"checks"' not in text
    bare = without_secrets(log, viewer)
    assert [*map(full_sight, bare)] != [*map(full_sight, log)]
    other = data_in(page_of(tmp_path, bare, "--as", eyes))
    assert (data["views"], data["pool"]) == (other["views"], other["pool"])
    assert len(data["views"]) == 1


@every_version
@pytest.mark.sweep
def test_each_viewpoint_of_a_file_is_what_that_viewer_saw(tmp_path, game, version):
    log = secretive_log(game, version)[:40]
    seats = range(1, len(log[0].cause.opening.players) + 1)
    viewers = {"full": None, **{str(seat): seat for seat in seats}, "spectator": 0}
    packed = frames_in(data_in(page_of(tmp_path, log)))
    assert list(packed) == list(viewers)
    for name, viewer in viewers.items():
        seen = sights(log, viewer)
        narrator = Narrator(seen[0])
        for found, sight in zip(packed[name], seen, strict=True):
            parts = [part for group in found["parts"] for part in group]
            assert found | {"parts": parts} == frame(narrator, narrator.tell(sight))


def test_a_viewers_file_does_not_quote_a_fault(tab, tmp_path):
    log = copied(log_of("friends"))
    draw = next(draw for entry in log for draw in entry.draws if draw.bound > 2)
    draw.value = (draw.value + 1) % draw.bound
    quote = f"value {draw.value} of {draw.bound}"
    assert quote in page_of(tmp_path, resealed(log)).read_text(encoding="utf-8")
    path = page_of(tmp_path, resealed(log), "--as", "1")
    assert quote not in path.read_text(encoding="utf-8")
    assert tab.open(path).text("#verdict") == "Audit: faulty"
    assert tab.texts("#eyes option") == ["As \u2068Amber\u2069"]


def test_a_live_match_gives_a_seat_its_own_view_and_costs_an_organiser_one_look(tab, server, tmp_path):
    match, path = Dispute(server, tmp_path, "friends").advance(3), tmp_path / "live.html"
    match.client.close()
    entries = server.organiser.view(match.id).match.entries
    for token, view in ((match.tickets[1], "2"), ("", "spectator")):
        matchctl("replay", match.id, "--html", path, env=server.env | {"MATCHCTL_TOKEN": token})
        assert [one["id"] for one in data_in(path)["views"]] == [view]
        assert len(frames_in(data_in(path))[view]) == entries
    matchctl(
        "replay", match.id, "--as", 1, "--html", path, env=server.env | {"MATCHCTL_TOKEN": match.tickets[1]}, code=2
    )
    assert "Keep it from the players" in matchctl("replay", match.id, "--html", path, env=server.env).err
    assert server.organiser.view(match.id).match.entries == entries + 1
    assert tab.open(path).text("#verdict") == "Audit: incomplete"


def hostile_log(game, version):
    """Markup in every name, label and note, and in the name of every card."""
    spec, rng, cards = find_game(game, version), Random(1), None
    if takes_cards(spec):
        cards = spec.materials.house().__deepcopy__()
        names = {card.name for card in cards.cards}
        for part in parts_of(cards):
            for field, value in part.ListFields():
                if isinstance(value, str) and value in names:
                    setattr(part, field.name, f"<img src=x>{value}")
    plan = plan_for(game, materials=cards, rules_version=version, **short(game))
    plan.labels.add(name="table", value=HOSTILE)
    draft = draft_opening(plan)
    draft.players[:] = [f"{seat}{HOSTILE}" for seat in range(len(draft.players))]
    signed_match, log = SignedMatch.open(draft, "ab" * 8, bytes(32), KEY, START)
    log += signed_match.record(Cause(ruling=Ruling(organiser=HOSTILE, reason=f"{HOSTILE}\u202e", note={})), START)
    return finish(signed_match, log, rng)[:60], cards is not None


@pytest.mark.parametrize(("game", "version"), dict(VERSIONS).items())
def test_names_notes_and_cards_stay_text(tab, tmp_path, game, version):
    log, has_cards = hostile_log(game, version)
    shown = tab.open(page_of(tmp_path, log, "--as", 1), "#entry=2").shown()
    assert shown["lines"] == [f'An organiser ({HOSTILE}) notes: "{HOSTILE}\\u202e".']
    assert tab.texts(".seat-1 h2 bdi")[0] == f"0{HOSTILE}"
    assert HOSTILE in tab.page.title()
    assert HOSTILE in tab.text("#facts")
    tab.go(f"entry={len(log) // 2}")
    if has_cards:
        tab.page.dispatch_event("button.piece:has-text('<img src=x>')", "click")
        assert "<img src=x>" in tab.text("#closeup h2")
    assert tab.page.locator("img, script").count() == 0
    assert tab.resize(PHONE).page.eval_on_selector(".felt", "felt => felt.scrollWidth") <= PHONE["width"]
    assert not tab.overflows_sideways()


def test_names_and_notes_stay_text_in_a_report(tab, tmp_path):
    log, _ = hostile_log("friends", 1)
    tab.resize(PHONE)
    matchctl("audit", saved(tmp_path, log), "--html", tmp_path / "report.html", code=None)
    assert f'({HOSTILE}) notes: "{HOSTILE}' in tab.open(tmp_path / "report.html").text("main")
    assert tab.page.locator("img, script").count() == 0
    assert not tab.overflows_sideways()


def test_the_wordiest_game_takes_under_two_megabytes_for_a_thousand_entries(tmp_path):
    # A longer match repeats itself more, and takes less for each entry.
    log = played("friends", bots="random", seats=4, rounds=3)
    path = page_of(tmp_path, log)
    same_for_all = len(replay_page(replay_of(log[:1])).encode())
    assert same_for_all + (path.stat().st_size - same_for_all) / len(log) * 1000 < 2_000_000


def test_replays_that_share_their_assets_work_from_disk_and_lead_back(tab, tmp_path):
    replay = replay_of(log_of("friends"))
    (tmp_path / "assets").mkdir()
    for name, text in replay_assets().items():
        (tmp_path / "assets" / name).write_text(text, encoding="utf-8")
    (tmp_path / "index.html").write_text("<h1>Standings</h1>")
    path = tmp_path / "replays" / "one.html"
    write_document(path, linking_replay_page(replay, "../assets", back="../index.html"))
    assert len(replay_page(replay)) - len(path.read_text(encoding="utf-8")) > 50_000
    whole = tab.open(plain_page(tmp_path, log_of("friends")), "#entry=20").shown()
    assert tab.open(path, "#entry=20", site=tmp_path).shown() == whole
    assert tab.page.eval_on_selector(".felt", "felt => getComputedStyle(felt).display") == "flex"
    tab.page.click("#back")
    tab.page.wait_for_url("**/index.html")


def test_at_ends_the_page_there(tmp_path):
    assert {len(view["frames"]) for view in data_in(page_of(tmp_path, log_of("friends"), "--at", 7))["views"]} == {7}


@pytest.mark.parametrize("command", ["replay", "audit"])
def test_only_an_earlier_page_is_ever_replaced(tmp_path, command):
    log = saved(tmp_path, log_of("friends"))
    kept = log.read_bytes()
    assert "is not a page that matchctl wrote" in matchctl(command, log, "--html", log, code=2).err
    assert "is a folder" in matchctl(command, log, "--html", tmp_path, code=2).err
    assert log.read_bytes() == kept
    for _ in range(2):
        assert matchctl(command, log, "--html", tmp_path / "new" / "out.html", "--json").record["id"]


def test_the_wheel_has_every_asset(tmp_path):
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    assets = {path.relative_to(ROOT / "service").as_posix() for path in ASSETS.rglob("*.*")}
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert assets
        assert assets <= set(wheel.namelist())
