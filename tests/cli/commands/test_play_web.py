"""`play GAME --web`, with the calls that a page would make."""

import json
import re
import signal
import sys
from contextlib import contextmanager

import pytest

from match_service.auth.tickets import Ticket
from matchctl.client.practice import Practice
from matchctl.client.seat_client import SeatOptions
from matchctl.commands.context import CommandContext
from tests.support.connect import Stream, call, streamed
from tests.support.pages import PAGE_SERVICE, TableStream
from tests.support.paths import ROOT
from tests.support.processes import matchctl, spawn
from tests.support.threaded_server import wait_until


@contextmanager
def playing(*words, env=None, bot_says=""):
    """Gives the process, with the page's `url` and `ticket`, and afterwards its last words as `farewell`."""
    with spawn("play", *words, "--web", env={"DISPLAY": "", "WAYLAND_DISPLAY": "", "BROWSER": ""} | (env or {})) as it:
        try:
            it.first = it.stdout.readline() or pytest.fail(it.stderr.read())
            it.url, it.ticket = re.search(r"(http://127.0.0.1:\d+)/play#([\w.]+)", it.first).groups()
            yield it
        finally:
            it.send_signal(signal.SIGINT)
            it.farewell, complaints = it.stdout.read(), it.stderr.read()
    assert (it.returncode, complaints.replace(bot_says, ""), bot_says in complaints) == (0, "", True)


@pytest.mark.slow
def test_a_match_against_bots_is_left_taken_up_again_and_finished(tmp_path, home):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f"#!{sys.executable}\nimport sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])\n")
    browser.chmod(0o700)
    with playing("royal-four-ces", "--seat", "2", "--option", "max_turns=2", env={"BROWSER": str(browser)}) as first:
        wait_until(lambda: opened.exists() and opened.read_text() == f"{first.url}/play#{first.ticket}")
        call(first.url, "Join", {"join": {"entropy": "A" * 44}}, first.ticket)
    match_id = Ticket.parse(first.ticket).match_id
    assert f"Take it up again with: matchctl play {match_id} --web" in first.farewell

    with playing(match_id, "--json") as again, Stream(again.url, "Watch", {}, credential=again.ticket) as stream:
        assert json.loads(again.first) == {"id": match_id, "seat": 2, "link": f"{again.url}/play#{first.ticket}"}
        for decision in filter(None, (each.get("news", {}).get("decision") for each in stream)):
            action = {"decision": decision["id"], "choice": decision["actions"][-1]["choice"]}
            call(again.url, "Submit", {"action": action}, again.ticket)
    audit = matchctl("audit", match_id, "--json").record
    assert (audit["verdict"], audit["signed_seats"], list((home / "practice").iterdir())) == ("clean", [1], [])


def test_a_deck_is_brought_for_the_page():
    with playing("friends", "--rules-version", "1", "--deck", ROOT / "tests/released/format-1/deck.txt") as it:
        (first,) = streamed(it.url, "Watch", {"stopAtLatest": True}, credential=it.ticket)
    causes = [update["sight"]["cause"] for update in first["news"]["updates"]]
    (join,) = [cause["join"] for cause in causes if cause.get("seat") == 1]
    assert ("Plus-One Pim" in str(join["deck"]), "publicKey" in join) == (True, False)


@pytest.mark.slow
def test_the_person_sees_which_bot_they_face_and_gets_a_hint():
    with playing("friends", "--bot", "random") as it, TableStream(it.url, credential=it.ticket) as stream:
        call(it.url, "Join", {"join": {"entropy": "A" * 44}}, it.ticket)
        decision = stream.until(lambda view: view["decision"])["decision"]
        hint = call(it.url, "GetHint", {"decision": decision["id"]}, it.ticket, PAGE_SERVICE)
    assert stream.view["bot"] == "random"
    assert json.loads(hint["choice"]) in [offer["choice"] for offer in decision["offers"]]


def test_what_a_bot_prints_is_kept_out_of_the_json(tmp_path):
    bot = tmp_path / "chatty.py"
    bot.write_text("def first(known, seat, rng):\n    print('thinking')\n    return known.legal_actions(seat)[0]\n")
    with (
        playing("royal-four-ces", "--bot", f"{bot}:first", "--json", bot_says="thinking\n") as it,
        Stream(it.url, "Watch", {}, credential=it.ticket) as stream,
    ):
        call(it.url, "Join", {"join": {"entropy": "A" * 44}}, it.ticket)
        for news in (each.get("news", {}) for each in stream):
            causes = [update["sight"]["cause"] for update in news.get("updates", ())]
            if any("action" in cause and cause["seat"] == 2 for cause in causes):
                break
            if decision := news.get("decision"):
                action = {"decision": decision["id"], "choice": decision["actions"][-1]["choice"]}
                call(it.url, "Submit", {"action": action}, it.ticket)
    assert (json.loads(it.first)["seat"], it.farewell) == (1, "")


def test_what_a_page_cannot_do_is_refused_with_the_reason():
    with CommandContext("", "", False, may_create=True) as context:
        client = context.source.client
        practice = Practice.begin(context.source, matchctl("new", "rex", "--json").record["tickets"], 1)
        client.join(practice.ticket, lambda _: None, SeatOptions())
    refusals = {
        "taken in the terminal": [practice.match_id],
        "/play#TICKET": [practice.ticket],
        "local store": ["rex", "--server", "127.0.0.1:1"],
        "--auto-decline": ["rex", "--auto-decline"],
    }
    for reason, words in refusals.items():
        assert reason in matchctl("play", *words, "--web", code=2).err
