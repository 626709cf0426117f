"""`replay --step`, by key presses."""

import pytest

from match_domain.log.replay import sights
from match_domain.review.outcomes import how_it_stands
from match_domain.review.story import Narrator
from match_domain.scenes.parts import Weight
from matchctl.files.log_file import log_text
from tests.support.matches import played
from tests.support.processes import matchctl
from tests.support.versions import every_version


def saved(entries, folder):
    path = folder / "match.jsonl"
    path.write_text(log_text(entries), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def royal(tmp_path_factory):
    return saved(played("royal-four-ces"), tmp_path_factory.mktemp("royal"))


def squeezed(text):
    return "".join(text.replace("│", "").split())


def printed_table(*words):
    """The rows of plain `replay`, which the golden playthroughs hold to the rules."""
    return matchctl("replay", *words).out.split("After entry")[1].splitlines()[1:-2]


@every_version
@pytest.mark.sweep
def test_every_game_is_stepped_through_and_seen_through_each_seats_eyes(game, version, at_screen, tmp_path):
    entries = played(game, rules_version=version)
    path, last, middle = saved(entries, tmp_path), len(entries), len(entries) // 2
    seen = sights(entries, None)
    narrator = Narrator(seen[0])
    lines = [(sight.number, line) for sight in seen for line in narrator.tell(sight).lines]
    turns = sorted({number for number, line in lines if line.weight is Weight.HEADING})
    moments = {number: line.text for number, line in lines if line.weight is Weight.KEY}
    first_moment = min(moments)
    views = [("Full view", []), ("As ▲ Amber", ["--as", 1]), ("As ▼ Indigo", ["--as", 2])]
    tables = {view: printed_table(path, "--at", middle, *flags) for view, flags in views}

    async def review(screen):
        steps = [("left", 1), ("right", 2), ("down", turns[0]), ("down", turns[1]), ("up", turns[0]), ("home", 1)]
        for key, entry in [*steps, ("n", first_moment)]:
            await screen.press(key)
            assert f"entry {entry} of {last}" in screen.rows[0], key
        await screen.sees(moments[first_moment][:40])
        await screen.press(*str(middle), "enter")
        for view, table in tables.items():
            assert f"{view} · entry {middle} of" in screen.rows[0]
            assert [row for row in table if squeezed(row) not in squeezed(screen.pane("table"))] == []
            assert screen.app.query_one("#table").virtual_size.width < 80
            await screen.press("v")
        await screen.press("end", "right")
        assert f"entry {last} of {last}" in screen.rows[0]
        assert how_it_stands(narrator.match) in screen.text
        await screen.press("p")
        assert f"entry {max(moments)} of" in screen.rows[0]

    at_screen(["replay", path, "--step"], review)


def test_a_seat_sees_its_own_hand_alone_and_a_spectator_none(at_screen, royal):
    async def look(screen):
        assert "Indigo draws 8 cards" in screen.pane("story")
        assert "Amber draws 8 cards" not in screen.pane("story")
        hidden = []
        for _ in range(4):
            hidden.append(screen.text.count("Hand: 8 hidden"))
            await screen.press("v")
        assert hidden == [1, 1, 2, 0]

    at_screen(["replay", royal, "--step", "--at", 3, "--as", "amber"], look)


def test_keys_that_lead_nowhere_say_so_and_help_lists_the_rest(at_screen, royal):
    async def stray(screen):
        await screen.press(*"99999", "enter")
        assert "There is no entry 99999" in screen.text
        await screen.press("p")
        assert "no key moment before" in screen.text
        await screen.press("?", "left")
        await screen.sees("type an entry's number")
        await screen.press("escape")
        assert "entry 1 of" in screen.rows[0]
        await screen.press("end", "f")
        assert "The match is over here" in screen.text

    at_screen(["replay", royal, "--step"], stray)


def test_a_table_that_is_cut_off_says_so_and_every_size_shows_the_cards(at_screen, tmp_path):
    entries = played("friends", seats=4)

    async def read(screen):
        await screen.sees("more rows: PgDn")
        assert "Olive" in screen.rows[3]
        await screen.press(*["pagedown"] * 4)
        assert "more rows" not in screen.text
        await screen.press("tab")
        assert "Olive" in screen.rows[2]
        assert "Prestige" in screen.pane("cards")
        await screen.press("shift+tab")
        await screen.pilot.resize_terminal(12, 4)
        await screen.pilot.resize_terminal(170, 60)
        await screen.sees("── Cards")

    at_screen(["replay", saved(entries, tmp_path), "--step", "--at", len(entries) - 1, "--as", 3], read)


def test_a_fork_from_the_viewer_is_played_on_against_a_bot(at_screen, royal):
    async def fork(screen):
        await screen.press("f", "s")
        await screen.sees("play as Amber")
        await screen.press("escape", "right", "f", "enter")
        await screen.sees("leaves after entry 11")
        await screen.press("2")

    async def resign(screen):
        await screen.sees("You: ▼ Indigo")
        await screen.press("ctrl+r", "y")
        await screen.sees("Amber wins by resignation")

    ran = at_screen(["replay", royal, "--step", "--at", 10], fork, resign)
    newest, kept, _ = (match["id"] for match in matchctl("list", "--json").records)
    assert f"Fork {kept} leaves" in ran.out
    assert f"seat1.{kept}" in ran.out
    assert "with the same dice" in matchctl("replay", kept, "--as", "spectator").out
    assert f"matchctl replay {newest}" in ran.out
    assert matchctl("audit", newest, "--json").record["verdict"] == "clean"


def test_a_spectator_of_a_live_match_has_no_other_view_and_no_fork(at_screen, server):
    match = server.organiser.create_match("friends").match.id

    async def pry(screen):
        await screen.press("v")
        assert "As a spectator" in screen.rows[0]
        assert "the only view that is open to you" in screen.text
        await screen.press("f", "enter")
        await screen.sees("No fork was made.")

    at_screen(["replay", match, "--step", "--server", server.address], pry)
    assert server.organiser.view(match).match.entries == 1


def test_an_altered_log_is_shown_with_a_warning_and_its_escapes_do_nothing(at_screen, tmp_path):
    entries = played("4789")
    entries[0].cause.opening.players[0] = "\x1b[2J\x07"

    async def read(screen):
        assert "This log was altered at entry 1" in screen.text
        assert "\\x1b[2J\\x07 v Indigo" in screen.rows[0]
        await screen.press("v", "f")
        assert "\x1b" not in screen.text

    at_screen(["replay", saved(entries, tmp_path), "--step", "--at", 10], read)
