"""`play` for a person, by key presses."""

import asyncio
import re

import pytest

from match_api.v1.log_pb2 import Pause, Resume, Rewind, Ruling
from match_domain.games import find_game
from match_domain.log.replay import replay
from match_domain.match.envelopes import unwrap
from matchctl import Client
from matchctl.files.log_file import log_text, read_log_file
from tests.support.matches import played
from tests.support.processes import matchctl
from tests.support.versions import every_version

MARKUP = "[b]A[/] [/x] $y \u202e"
SHOWN = "[b]A[/] [/x] $y \\u202e"


async def asked(screen):
    await screen.until(lambda: screen.app.menu is not None and "Your decision" in screen.text)


async def play_first(screen, skip=0):
    """Enter on the first choice, or on a later one, and on the first of its group if it is one. Returns the action."""
    await asked(screen)
    menu = screen.app.menu
    await screen.press(*["down"] * skip)
    if isinstance(menu.items[menu.cursor], str):
        await screen.press("enter")
    action = menu.items[menu.cursor].action
    await screen.press("enter")
    return action


async def resign(screen):
    await screen.press("ctrl+r", "y")
    await screen.sees("by resignation. Press q to leave.")
    await screen.press("q")


def final_log(home):
    (path,) = home.glob("logs/*.jsonl")
    assert matchctl("audit", path, "--json").record["verdict"] == "clean"
    return read_log_file(path).whole()


def actions_of(entries, seat):
    causes = [entry.cause for entry in entries]
    return [unwrap(cause.action.choice) for cause in causes if cause.seat == seat and cause.HasField("action")]


def log_until(game, tmp_path, kind, *, out_of_turn=False):
    """A match's file, and its first entry with an action of this kind."""
    path = tmp_path / "match.jsonl"
    for seed in range(10):
        entries = played(game, seed, "random")
        for entry in entries:
            if entry.cause.HasField("action") and unwrap(entry.cause.action.choice).DESCRIPTOR.name == kind:
                if out_of_turn and replay(entries[: entry.number - 1]).game.state.active == entry.cause.seat:
                    continue
                path.write_text(log_text(entries), encoding="utf-8")
                return path, entry
    raise AssertionError("No match has such an entry.")


@every_version
@pytest.mark.sweep
def test_every_game_is_played_against_bots_left_and_taken_up_again(game, version, at_screen):
    chosen = []

    async def begin(screen):
        assert "You: ▼ Amber" in screen.rows[0]
        chosen.extend([await play_first(screen), await play_first(screen)])
        await asked(screen)
        await screen.press("ctrl+c")

    async def go_on(screen):
        chosen.append(await play_first(screen))
        await asked(screen)
        await screen.press("ctrl+r", "n", "ctrl+r", "y")
        await screen.until(lambda: "Amber resigns." in screen.pane("story"))

    left = at_screen(["play", game, "--rules-version", version, "--seat", 2, "--player", "Amber"], begin).out
    assert "You have not resigned" in left
    match = re.search(r"matchctl play (\w+)", left)[1]
    at_screen(["play", match[:8]], go_on)
    records = matchctl("replay", match, "--as", 2, "--json").records
    own = [record for record in records if record["seat"] == 2]
    assert [record["cause"] for record in own] == ["join", "action", "action", "action", "resignation"]
    assert [record["action"]["type"] for record in own[1:4]] == [action.DESCRIPTOR.name for action in chosen]


@every_version
@pytest.mark.sweep
def test_every_game_is_forked_late_and_played_to_its_end(game, version, at_screen, tmp_path, home):
    """With the same dice, the same last action must bring the same result."""
    entries = played(game, rules_version=version)
    last = next(entry for entry in reversed(entries) if entry.cause.HasField("action"))
    path = tmp_path / "match.jsonl"
    path.write_text(log_text(entries), encoding="utf-8")
    action = unwrap(last.cause.action.choice)

    async def finish(screen):
        await asked(screen)
        menu = screen.app.menu
        (offer,) = (offer for offer in menu.offers if offer.action == action)
        await screen.press(*" ".join(word[:2] for word in offer.words[:3]))
        await screen.press(*["down"] * menu.items.index(offer), "enter")
        await screen.sees("Press q to leave.")
        assert "resign" not in screen.rows[-1]

    at_screen(["play", path, "--at", last.number - 1, "--seat", last.cause.seat, "--same-dice"], finish)
    fork = final_log(home)
    assert actions_of(fork[last.number - 1 :], last.cause.seat) == [action]
    assert replay(fork).result == replay(entries).result
    assert not list(home.glob("practice/*"))


def test_a_prompt_out_of_turn_says_whose_turn_it_is_and_can_be_declined(at_screen, tmp_path):
    path, answer = log_until("royal-four-ces", tmp_path, "Decline", out_of_turn=True)
    own, other = ("Amber", "Indigo") if answer.cause.seat == 1 else ("Indigo", "Amber")

    async def decline(screen):
        await asked(screen)
        assert own in screen.rows[0].split("You:")[1]
        assert f"{other}'s turn" in screen.text
        assert "Your decision: counter, or let" in screen.text
        await screen.sees("Fork")
        assert screen.app.menu.offers[0].action == unwrap(answer.cause.action.choice)
        await screen.press("enter")
        await screen.until(lambda: screen.app.status.requests_done == 1)
        assert screen.app.status.refusal == ""

    at_screen(["play", path, "--at", answer.number - 1], decline)


def test_a_promise_is_typed_beside_an_offer_and_stays_text(at_screen, tmp_path):
    path, offer = log_until("rex", tmp_path, "StateTerms")

    async def promise(screen):
        await play_first(screen, skip=1)
        await screen.sees("Add your own words")
        await screen.press("x", "escape")
        await screen.sees("Type to filter")
        await play_first(screen)
        await screen.press(*"[/b]q?", "enter")
        await screen.until(lambda: "“[/b]q?”" in screen.pane("story"))

    at_screen(["play", path, "--at", offer.number - 1, "--seat", offer.cause.seat], promise)


@pytest.mark.slow
def test_a_choice_made_while_the_server_is_dead_is_played_once_when_it_is_back(at_screen, own_server, home):
    made = own_server.organiser.create_match("4789", clock=600)
    chosen = []

    async def play_through_outages(screen):
        await screen.sees("Waiting for Seat 2 to join.")
        rival.join(made.tickets[1])
        await asked(screen)
        assert re.search(r"(9:\d\d|10:00) left", screen.rows[0])
        await asyncio.to_thread(own_server.kill)
        await screen.sees("The server does not answer. Reconnecting")
        await screen.press("right")
        chosen.append(screen.app.menu.items[0].action)
        await screen.press("enter")
        await screen.sees("Your choice is sent when it is back.")
        await asyncio.to_thread(own_server.start)
        await screen.sees("To decide: Seat 2")
        await screen.sees("Seat 2 has ")
        await resign(screen)

    with Client() as rival:
        ran = at_screen(["play", made.tickets[0]], play_through_outages)
    assert "Seat 2 wins by resignation." in ran.out
    assert actions_of(final_log(home), 1) == chosen


def test_a_person_can_leave_while_the_server_is_dead(at_screen, own_server):
    made = own_server.organiser.create_match("friends", clock=600)

    async def give_up(screen):
        await asyncio.to_thread(own_server.kill)
        await screen.sees("Reconnecting")
        await screen.press("ctrl+c")

    assert "Run the same command to take your seat again." in at_screen(["play", made.tickets[0]], give_up).out


def test_rulings_reach_the_player_and_names_and_reasons_stay_text(at_screen, server):
    made = server.organiser.create_match("4789", players=["Amber", MARKUP])

    def rule(**kind):
        server.organiser.rule(made.match.id, Ruling(reason=MARKUP, **kind))

    async def be_ruled_on(screen):
        assert f"Waiting for {SHOWN} to join." in screen.text
        rival.join(made.tickets[1])
        await asked(screen)
        rule(pause=Pause())
        await screen.sees(f'Paused. An organiser (judge) pauses the match: "{SHOWN}".')
        assert "Nothing to decide now." in screen.text
        assert screen.text.count(SHOWN) >= 3
        assert "\u202e" not in screen.text
        rule(resume=Resume())
        await play_first(screen)
        await screen.sees(f"To decide: {SHOWN}")
        rule(rewind=Rewind(at=3))
        await screen.sees("An organiser has rewound the match.")
        await resign(screen)

    with Client() as rival:
        assert f"{SHOWN} wins by resignation." in at_screen(["play", made.tickets[0]], be_ruled_on).out


def test_a_missed_deadline_is_told_with_what_it_leads_to(at_screen, server):
    made = server.organiser.create_match("4789", clock=1)

    async def wait(screen):
        rival.join(made.tickets[1])
        await screen.sees("Your time ran out, and the default was played")

    with Client() as rival:
        assert at_screen(["play", made.tickets[0]], wait).code == 0


def test_a_deck_is_used_at_the_join_and_said_to_be_unused_after_it(at_screen, tmp_path, server):
    ready = find_game("cosplay-battle").materials.house().decks[-1]
    deck = tmp_path / "deck.txt"
    deck.write_text("".join(f"{line.count} {line.card}\n" for line in ready.cards), encoding="utf-8")
    made = server.organiser.create_match("cosplay-battle")
    words = ["play", made.tickets[0], "--deck", deck]

    async def join(screen):
        assert "not used" not in screen.text

    async def come_back(screen):
        assert "The deck is not used: this seat has already joined" in screen.words
        await resign(screen)

    assert at_screen(words, join).err == ""
    assert "The deck is not used" in at_screen(words, come_back).err
    assert "The deck is not used" in matchctl(*words, "--bot", "greedy").err
    assert server.organiser.read_log(made.match.id)[1].cause.join.deck.cards
