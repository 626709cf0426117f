"""`?` in play and in the viewer."""

import pytest

from match_domain.engine.rulebook import how_to_play, rules_of, shared_rules
from match_domain.games import find_game
from matchctl import Client
from matchctl.files.log_file import log_text
from tests.support.matches import played, short
from tests.support.versions import every_version


@every_version
@pytest.mark.slow
def test_it_shows_the_how_to_play_on_one_screen_and_the_rules_of_that_version(game, version, at_screen, tmp_path):
    spec, path = find_game(game, version), tmp_path / "match.jsonl"
    path.write_text(log_text(played(game, rules_version=version, **short(game))), encoding="utf-8")

    async def learn(screen):
        top = screen.rows[0]
        await screen.press("?")
        await screen.sees(" ".join(how_to_play(spec).split()))
        assert screen.rows[0] == top
        await screen.press("tab")
        await screen.sees(f"Rules of {spec.title}, version {version}")
        rows = screen.app.screen.query_one("#help").rows
        words = " ".join(" ".join("".join(text for text, _ in row) for row in rows).split())
        assert [text for rule in rules_of(spec).values() for _, text in rule.clauses if text not in words] == []
        assert shared_rules()["G8"].topic in words
        await screen.press("pagedown")
        await screen.until(lambda: "the book says so" not in screen.text)
        await screen.press("escape")
        await screen.sees("? help")

    at_screen(["replay", path, "--step"], learn)
    at_screen(["play", game, "--rules-version", version], learn)


def test_the_clock_runs_on_above_it(at_screen, server):
    made = server.organiser.create_match("friends", clock=600)

    async def watch(screen):
        rival.join(made.tickets[1])
        await screen.until(lambda: ":" in screen.rows[0].split("You:")[1])
        await screen.press("?")
        await screen.sees("GOAL")
        top = screen.rows[0]
        await screen.until(lambda: screen.rows[0] != top and "You:" in screen.rows[0])

    with Client() as rival:
        at_screen(["play", made.tickets[0]], watch)


def test_no_key_reaches_the_match_from_under_it(at_screen):
    async def browse(screen):
        await screen.sees("Press ? for how to play.")
        await screen.press("?", "down", "x", "tab", "enter")
        await screen.sees("Your decision: pick your suit.")
        assert (screen.app.menu.cursor, screen.app.menu.typed, screen.app.page) == (0, "", "table")

    at_screen(["play", "royal-four-ces"], browse)
