"""Playing on against a server's bots, and hints."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from match_api.v1.log_pb2 import Reseat, Ruling
from match_domain.log.audit import audit
from match_domain.log.findings import verdict_word
from match_domain.log.replay import replay
from match_service.application import page_practice, page_practice_forks
from match_service.application.page_practice import PagePractice
from match_service.auth.tickets import Ticket
from match_service.runtime.live_matches import LiveMatches
from match_service.store import Store
from matchctl.client import page_services
from tests.service.web.pages.seats import ASKED, OVER, READY, Player
from tests.service.web.pages.test_calls import page_call, reason_of
from tests.service.web.pages.test_reviews import finished
from tests.service.web.pages.test_seat import play_until
from tests.support.connect import call
from tests.support.pages import TableStream
from tests.support.threaded_server import ThreadedServer, wait_until
from tests.support.wire import Table

# In a match of two, the entry that deals.
DEALT = 3


@pytest.fixture
def on_threads(monkeypatch):
    """The workers are threads, which start at once."""
    monkeypatch.setattr(page_services, "background_worker", lambda: ThreadPoolExecutor(1))


@pytest.fixture
def server(on_threads, threaded_server):
    return threaded_server(web=True, practice=2)


def play_on(server, ticket, at=DEALT, seat=1, bot="greedy"):
    return page_call(server, "PlayOn", ticket, at=at, seat=seat, bot=bot)["ticket"]


def summary_of(server, ticket):
    return server.organiser.view(Ticket.parse(ticket).match_id).match


def why_voided(server, ticket):
    wait_until(lambda: summary_of(server, ticket).released)
    assert summary_of(server, ticket).result.voided == [1, 2]
    return server.organiser.read_log(Ticket.parse(ticket).match_id)[-2].cause.ruling.reason


def test_a_fork_is_played_to_its_end_and_audits_clean_apart_from_its_parents_labels(server):
    table = Table(server, "friends", options={"rounds": 3}, labels={"round": "3"})
    table.resign(2)
    ticket = play_on(server, table.tickets[1], seat=2)
    with TableStream(server.web, credential=ticket) as stream:
        asked = 0

        def is_news(view):
            return view["over"] or (view["decision"] and view["decision"]["id"] > asked)

        while not stream.until(is_news)["over"]:
            view, asked = stream.view, stream.view["decision"]["id"]
            assert (view["bot"], view["whatIf"], view["own"]["seat"]) == ("greedy", True, 2)
            choices = [offer["choice"] for offer in view["decision"]["offers"]]
            if not view["own"]["acted"]:
                assert json.loads(page_call(server, "GetHint", ticket, decision=asked)["choice"]) in choices
            call(server.web, "Submit", {"action": {"decision": asked, "choice": choices[0]}}, ticket)
    log = server.organiser.read_log(stream.view["id"])
    assert {entry.cause.seat for entry in log if entry.cause.HasField("action")} == {1, 2}
    assert (verdict_word(audit(log)), replay(log).summary().what_if) == ("clean", True)
    assert [match.id for match in server.organiser.matches(labels={"round": "3"})] == [table.id]


def test_no_name_label_or_other_fork_gets_a_hint_and_nor_does_a_practice_that_was_reseated(server):
    parent = finished(server)
    ticket = play_on(server, parent.tickets[1])
    labels = {label.name: label.value for label in summary_of(server, ticket).labels}
    lookalike = Table(server, "friends", players=["Human", "Bot"], labels=labels)
    organisers_fork = server.organiser.fork(parent.id, DEALT)
    assert reason_of(lambda: page_call(server, "GetHint", ticket, decision=1)) == "STALE_DECISION"
    reseat = Ruling(reason="A friend takes over.", reseat=Reseat(seat=2))
    (friends,) = server.organiser.rule(Ticket.parse(ticket).match_id, reseat).tickets
    for one in (*lookalike.tickets.values(), organisers_fork.tickets[0], ticket, friends):
        with TableStream(server.web, credential=one) as stream:
            assert "bot" not in stream.at(1)
        assert reason_of(lambda one=one: page_call(server, "GetHint", one, decision=DEALT)) == "NOT_ALLOWED"


def test_only_a_seat_of_a_released_match_plays_on_and_only_against_a_built_in_bot(server):
    table, stored = finished(server), 3
    live, held = Table(server, "friends"), finished(server, hold=True)
    for ticket, request, reason in (
        ("", {}, "BAD_CREDENTIAL"),
        (server.token, {}, "NOT_ALLOWED"),
        (live.tickets[1], {}, "NOT_RELEASED"),
        (held.tickets[1], {}, "NOT_RELEASED"),
        (table.tickets[1], {"bot": "random:choice"}, "BAD_REQUEST"),
        (table.tickets[1], {"seat": 3}, "BAD_REQUEST"),
        (table.tickets[1], {"at": DEALT + 1}, "BAD_REQUEST"),
        (table.tickets[1], {"at": 99}, "NO_SUCH_ENTRY"),
    ):
        assert reason_of(lambda ticket=ticket, request=request: play_on(server, ticket, **request)) == reason
    assert len(list(server.organiser.matches())) == stored


def test_a_fork_from_before_the_deal_has_the_decks_that_were_brought(server):
    table = Table(server, "friends", join=False)
    deck = replay(server.organiser.read_log(table.id)).setup.materials.decks[-1]
    for ticket in table.tickets.values():
        server.organiser.join(ticket, deck=deck, sign=False)
    table.resign(1)
    fork = Ticket.parse(play_on(server, table.tickets[1], at=1)).match_id
    assert replay(server.organiser.read_log(fork, look=True)).era.decks == {1: deck, 2: deck}


def test_a_player_has_one_fork_at_a_time_and_a_few_in_all_and_a_server_a_few_at_once(server, monkeypatch):
    monkeypatch.setattr(page_practice_forks, "MAX_FORKS_EACH", 3)
    table, other = finished(server), finished(server)
    first = play_on(server, table.tickets[1])
    play_on(server, table.tickets[2])
    assert reason_of(lambda: play_on(server, other.tickets[1])) == "OVER_LIMIT"
    second = play_on(server, table.tickets[1], seat=2)
    assert why_voided(server, first) == "Its player has begun another."
    # A fork of a fork is the same player's.
    play_on(server, first)
    assert why_voided(server, second) == "Its player has begun another."
    for ticket in (table.tickets[1], first, second):
        assert reason_of(lambda ticket=ticket: play_on(server, ticket)) == "OVER_LIMIT"


def test_an_idle_fork_is_voided_and_frees_its_place_and_a_limit_of_0_switches_it_all_off(
    on_threads, threaded_server, monkeypatch
):
    monkeypatch.setattr(page_practice, "IDLE_SECONDS", 0.06)
    server = threaded_server(web=True, practice=1)
    table = finished(server)
    for ticket in table.tickets.values():
        assert why_voided(server, play_on(server, ticket)) == "Its player made no move for 0.001 minutes."
    assert reason_of(lambda: play_on(threaded_server(web=True, practice=0), table.tickets[1])) == "NOT_ALLOWED"


@pytest.mark.parametrize("still_loading", [False, True])
def test_a_server_that_stops_voids_its_forks(on_threads, home, tmp_path, monkeypatch, still_loading):
    get, close, stopping = LiveMatches.get, PagePractice.close, asyncio.Event()

    async def get_late_for_bots(matches, match_id, *, even_if_full=False):
        if even_if_full:
            await stopping.wait()
        return await get(matches, match_id, even_if_full=even_if_full)

    async def note_and_close(practice):
        stopping.set()
        await close(practice)

    if still_loading:
        monkeypatch.setattr(LiveMatches, "get", get_late_for_bots)
        monkeypatch.setattr(PagePractice, "close", note_and_close)
    with closing(ThreadedServer(home, tmp_path / "matches.sqlite", web=True)) as server:
        fork = Ticket.parse(play_on(server, finished(server).tickets[1])).match_id
    with closing(Store(tmp_path / "matches.sqlite")) as store:
        assert store.matches.log(fork)[-2].cause.ruling.reason == "The server has stopped."


def test_a_loser_reads_the_analysis_on_a_phone_plays_on_and_takes_a_hint(hall, new_tab):
    table, tab = Table(hall, players=["Ada", "Bo"]), new_tab()
    play_until(table, lambda decision: decision.question == "place")
    ada = Player(tab).open(hall, table.tickets[1]).sees(ASKED).sees_no(".hint")
    table.resign(1)
    ada.sees(OVER).press("Analysis").sees("#curve")
    # The worker has to start, and gives way to all else that runs.
    tab.page.locator(".summary").wait_for(timeout=120_000)
    assert "Ada" in tab.text(".summary")
    ada.press("Play on from here")
    tab.page.get_by_label("The bot").select_option("greedy")
    ada.press("Play").sees(".presence.bot", "greedy bot")
    tab.page.locator(ASKED).wait_for(timeout=120_000)
    fork = tab.page.url.partition("#")[2]
    assert summary_of(hall, fork).parent_id == table.id

    def moves():
        sights = (update.sight for update in hall.organiser.watch(summary_of(hall, fork).id, follow=False))
        return sum(sight.cause.seat == 1 and sight.cause.HasField("action") for sight in sights)

    inherited = moves()
    ada.press("Hint")
    tab.page.locator(READY, has_text="Hint").wait_for(timeout=120_000)
    assert (tab.page.locator(".felt .chosen").count() > 0, moves()) == (True, inherited)
    assert tab.accessibility_faults() == []
    ada.tap(READY)
    wait_until(lambda: moves() == inherited + 1)
