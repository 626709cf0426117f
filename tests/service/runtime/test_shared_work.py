"""What a move costs the server: each piece of work is done once, and only if someone needs it."""

import asyncio
from collections import Counter

import pytest

from match_api.v1 import service_pb2 as api
from match_domain.engine.game import Game
from match_domain.games.royal_four_ces.game import RoyalFourCes
from match_domain.match.envelopes import unwrap
from match_domain.match.match import Match
from match_service.runtime import watchers, writer
from match_service.runtime.viewpoint import EncodedActions
from tests.support.wire import PlayStream, Table


@pytest.fixture
def calls(monkeypatch):
    counted = Counter()
    for owner, name in ((Game, "legal_actions"), (Match, "apply")):

        def counting(*arguments, name=name, real=getattr(owner, name)):  # noqa: B008
            counted[name] += 1
            return real(*arguments)

        monkeypatch.setattr(owner, name, counting)
    return counted


def test_a_move_is_checked_against_the_list_that_its_seat_was_sent(threaded_server, calls):
    table = Table(threaded_server()).advance(2)
    request = table.request(1)
    calls.clear()
    table.submit(1, request)
    assert not calls


def test_a_lean_seat_that_is_not_asked_is_sent_its_update_and_not_folded(threaded_server, calls):
    table = Table(threaded_server())
    (seat,) = table.asked()
    request = table.request(seat)
    with PlayStream(table, seat, lean=True) as stream:
        next(stream.responses)
        calls.clear()
        stream.submit(request)
        assert not calls
        assert [asked.seat for asked in table.view(seat).asked] == [3 - seat]
        assert calls == {"apply": 1}


def test_spectators_share_one_table(threaded_server, monkeypatch):
    table, made, real = Table(threaded_server()), [], RoyalFourCes.view
    monkeypatch.setattr(RoyalFourCes, "view", lambda self: made.append(1) or real(self))
    assert table.view().table == table.view().table == table.news(0)[-1].table
    assert len(made) == 1


def test_encoded_actions_stay_right_when_they_are_forgotten(server):
    decision, encoded = Table(server).advance(2).view(1).decision, EncodedActions(most=3)
    assert len(decision.actions) > 3
    for turn in range(4):
        # New objects each time, which may be given the ids of earlier ones.
        listed = [*decision.actions[turn:], *decision.actions[:turn]]
        actions = [unwrap(type(legal.choice).FromString(legal.choice.SerializeToString())) for legal in listed]
        assert list(api.Decision.FromString(encoded.decision_with(actions)).actions) == listed


def test_seats_that_are_not_concerned_are_woken_after_some_entries_or_some_time(monkeypatch):
    async def run():
        of_match = watchers.Watchers()
        mover, waiting, _spectator = events = [asyncio.Event() for _ in range(3)]
        of_match.update(events)
        of_match.seats |= {mover: 1, waiting: 2}

        def woken_by(*concerned):
            for event in events:
                event.clear()
            of_match.wake_first(concerned)
            return [event.is_set() for event in events]

        for _ in range(2):
            assert {tuple(woken_by(1)) for _ in range(watchers.HELD_ENTRIES)} == {(True, False, True)}
            assert woken_by(1) == [True, True, True]
        assert (woken_by(1), woken_by(1, 2)) == ([True, False, True], [True, True, True])
        monkeypatch.setattr(watchers, "HELD_SECONDS", 0.01)
        assert woken_by(1) == [True, False, True]
        await asyncio.wait_for(waiting.wait(), 30)

    asyncio.run(run())


@pytest.mark.parametrize("busy", [False, True])
def test_only_a_busy_server_holds_updates_and_never_a_decision_or_the_end(threaded_server, monkeypatch, busy):
    monkeypatch.setattr(watchers, "HELD_SECONDS", 600)
    monkeypatch.setattr(writer, "_BUSY_COMMITS", 1 if busy else 2)
    # Seat 1 has placed its cards, and seat 2 has all twelve to place.
    table, messages = Table(threaded_server()).advance(14), []
    with PlayStream(table, 1, lean=True) as stream:
        messages.append(next(stream.responses).news.updates)
        for move in range(1, 20):
            last = table.submit(table.asked()[0])
            is_due = not busy or move == watchers.HELD_ENTRIES + 1 or 1 in table.asked()
            while is_due and messages[-1][-1].sight.number < last:
                messages.append(next(stream.responses).news.updates)
        table.resign(2)
        messages += [response.news.updates for response in stream.responses]
    assert [update for sent in messages for update in sent] == [one for news in table.news(1) for one in news.updates]
    assert len(messages[1]) == (watchers.HELD_ENTRIES + 1 if busy else 1)
