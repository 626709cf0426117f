"""The analysis in the viewer, and the hint in play."""

import multiprocessing
import threading
from random import Random

from match_domain.analysis.knowledge import Knowledge
from match_domain.analysis.review_verdict import percent, points
from match_domain.analysis.search import search
from match_domain.log.replay import replay, sights
from matchctl import Client
from tests.cli.terminal.screens.test_player import actions_of, asked, final_log, resign
from tests.support.analysed import careless_match, saved
from tests.support.matches import played
from tests.support.wire import Table


def test_mistakes_are_stepped_to_and_played_again_and_each_view_has_only_its_own(at_screen, tmp_path, monkeypatch):
    monkeypatch.setattr("matchctl.client.analysing.usable_cores", lambda: 1)
    entries, analysis = careless_match()
    review, last = analysis.review, len(entries)
    first = min(review.seats[0].mistakes, key=lambda one: one.entry)

    async def study(screen):
        assert "win chance" not in screen.text
        await screen.press("a")
        await screen.sees(review.verdict)
        await screen.pilot.click("#top", offset=(78, 2))
        await screen.sees(f"entry {last} of")
        assert screen.rows[2][78] == "┃"
        assert "▲" in screen.rows[1]
        await screen.press("home", "m")
        assert f"entry {first.entry} of" in screen.rows[0]
        assert f"all cards known: ▲ Amber {percent(review.chances[first.entry - 1][0])}" in screen.words
        assert f"Amber gave away {points(first.loss)}. Better: {first.best}" in screen.words
        await screen.press("M")
        assert "no mistake of Amber before" in screen.words
        for _ in ("Indigo", "spectator"):
            await screen.press("v")
            assert ("Better:" in screen.text, "▲" in screen.rows[1]) == (False, False)
        await screen.press("v", "a")
        assert ("Better:" in screen.text, "win chance" in screen.text) == (False, False)
        await screen.press("a", "f", "enter")
        await screen.sees(f"leaves after entry {first.entry - 1}.")

    at_screen(["replay", saved(entries, tmp_path), "--step", "--as", 1], study)


def test_keys_work_during_an_analysis_and_it_ends_with_the_viewer(at_screen, tmp_path, monkeypatch):
    monkeypatch.setattr("matchctl.client.analysing.usable_cores", lambda: 2)
    before = set(multiprocessing.active_children())

    async def leave(screen):
        await screen.press("m")
        await screen.until(lambda: set(multiprocessing.active_children()) - before)
        await screen.press("right")
        assert ("entry 2 of" in screen.rows[0], "Analysing…" in screen.text) == (True, True)
        assert [row[0] for row in screen.rows[2:5]] == ["▲", "▼", "◀"]
        await screen.press("q")

    at_screen(["replay", saved(played("friends", seats=3), tmp_path), "--step"], leave)
    assert set(multiprocessing.active_children()) <= before
    assert "matchctl-analysis" not in [thread.name for thread in threading.enumerate()]


def test_the_viewer_analyses_no_log_that_is_secret_or_faulty(at_screen, server, tmp_path):
    def refused(words):
        async def ask(screen):
            await screen.press("a")
            await screen.sees(words)
            assert "win chance" not in screen.text

        return ask

    live, altered = Table(server, "friends"), played("friends")
    altered[0].cause.opening.players[0] = "Eve"
    for viewpoint in ("spectator", "1"):
        at_screen(["replay", live.id, "--step", "--as", viewpoint], refused("is not released"), env=server.env)
    at_screen(["replay", saved(altered, tmp_path), "--step"], refused("faulty at entry 1"))


def test_a_hint_is_the_search_of_what_the_seat_knows_and_waits_for_enter(at_screen, tmp_path, home):
    entries, hinted = played("friends"), []

    async def ask(screen):
        await asked(screen)
        assert "^T hint" in screen.rows[-1]
        menu = screen.app.menu
        await screen.press("z", "ctrl+t")
        await screen.sees("Hint: ")
        offer = menu.items[menu.cursor]
        assert f"Hint: {offer.group}: {offer.text}" in screen.words
        hinted.extend([offer.action, len(screen.app.status.updates)])
        await resign(screen)

    ran = at_screen(["play", saved(entries, tmp_path), "--at", 3], ask)
    log, (action, number), seat = final_log(home), hinted, entries[3].cause.seat
    known = Knowledge.of(replay(log[:number], seat), seat, sights(log[:number], seat))
    assert (action, actions_of(log, seat)) == (search(known, seat, Random(number)), [])
    assert "matchctl analyse" in ran.out


def test_a_seat_that_was_taken_by_ticket_has_no_hint(at_screen, server):
    made = server.organiser.create_match("4789")

    async def ask(screen):
        rival.join(made.tickets[1])
        await asked(screen)
        await screen.press("ctrl+t")
        assert (screen.app.menu.hint, list(screen.app.workers), "^T" in screen.text) == ("", [], False)
        await screen.press("?", "left")
        await screen.sees("resign, after a question")
        assert "hint" not in screen.text

    with Client() as rival:
        at_screen(["play", made.tickets[0]], ask)
