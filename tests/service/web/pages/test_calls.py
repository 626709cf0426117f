"""The calls that a match's page makes, with no browser."""

import json
from base64 import b64encode

import pytest

from match_api.v1.log_pb2 import Note, Release, Reseat, Rewind
from tests.service.web.pages.seats import rule
from tests.support.connect import RefusedError, call
from tests.support.pages import PAGE_SERVICE, TableStream
from tests.support.wire import Table


def page_call(hall, method, credential="", **request):
    return call(hall.web, method, request, credential, PAGE_SERVICE)


def reason_of(attempt):
    with pytest.raises(RefusedError) as refused:
        attempt()
    return refused.value.reason


def test_a_stream_that_comes_late_has_the_same_view_and_a_move_is_sent_as_a_small_change(hall):
    table = Table(hall)
    with TableStream(hall.web, credential=table.tickets[1]) as early:
        for _ in range(30):
            early.at(last := table.advance(1).view().match.entries)
        with TableStream(hall.web, credential=table.tickets[1], after=last - 1) as late:
            assert late.at(last) == early.view
    assert late.updates == early.updates[-1:]
    sizes = sorted(len(message["changes"]) for message in early.messages)
    assert sizes[len(sizes) // 2] < len(late.messages[0]["changes"]) / 5


def test_a_table_has_the_roles_of_watch(hall):
    table = Table(hall, private=True)

    def first_view(credential, match_id=table.id):
        with TableStream(hall.web, match_id, credential) as stream:
            return stream.at(1)

    assert reason_of(lambda: first_view("")) == "NOT_ALLOWED"
    assert reason_of(lambda: first_view(table.tickets[1], Table(hall).id)) == "NOT_ALLOWED"
    assert first_view(hall.token)["own"] is None
    for method in ("GetRules", "GetReplay"):
        assert reason_of(lambda method=method: page_call(hall, method, matchId=table.id)) == "NOT_ALLOWED"
    with TableStream(hall.web, credential=table.tickets[1]) as stream:
        last = stream.at(1)["entry"]
        rule(hall, table, reseat=Reseat(seat=1))
        assert reason_of(lambda: stream.at(last + 1)) == "BAD_CREDENTIAL"
        assert stream.view["entry"] == last


def test_a_stream_tells_who_is_connected_and_ends_at_a_rewind_but_not_at_the_result(hall):
    table = Table(hall).advance(2)
    with TableStream(hall.web, table.id) as spectator:
        assert spectator.at(1)["connected"] == []
        with TableStream(hall.web, credential=table.tickets[2]):
            spectator.until(lambda view: view["connected"] == [2])
        spectator.until(lambda view: not view["connected"])
        rewound = rule(hall, table, rewind=Rewind(at=4))
        assert spectator.until(lambda view: view["supersededBy"])["supersededBy"] == rewound.fork.id
        assert list(spectator) == []
    table.id, table.tickets = rewound.fork.id, dict(enumerate(rewound.tickets, 1))
    with TableStream(hall.web, table.id) as spectator:
        table.resign(1)
        spectator.until(lambda view: view["released"])
        rule(hall, table, "after the end", note=Note())
        spectator.until(lambda view: "after the end" in view["story"][-1]["text"])


def test_the_whole_log_and_its_replay_wait_for_the_release_and_are_not_a_spectators(hall):
    table = Table(hall, hold=True).advance(4)
    table.resign(1)

    def viewpoints(credential):
        data = json.loads(page_call(hall, "GetReplay", credential, matchId=table.id)["data"])
        return [view["id"] for view in data["views"]]

    for credential in (table.tickets[1], hall.token):
        assert reason_of(lambda one=credential: page_call(hall, "GetLogFile", one, matchId=table.id)) == "NOT_RELEASED"
    assert (viewpoints(table.tickets[1]), viewpoints(hall.token)) == (["1"], ["spectator"])
    rule(hall, table, release=Release())
    assert (viewpoints(table.tickets[1]), viewpoints("")) == (["full", "1", "2", "spectator"], ["spectator"])
    assert reason_of(lambda: page_call(hall, "GetLogFile", matchId=table.id)) == "BAD_CREDENTIAL"


@pytest.mark.parametrize(
    ("game", "content", "words"),
    [
        ("royal-four-ces", b"3 Name", "bring no deck"),
        ("friends", b"", "lists no cards"),
        ("friends", b"1 Auntie Umbrela", "Auntie Umbrella"),
        ("friends", b"x" * 100_001, "over the limit"),
    ],
    ids=["no decks", "empty", "misspelt", "too long"],
)
def test_a_deck_that_cannot_be_used_is_refused_with_the_cause(hall, game, content, words):
    ticket = Table(hall, game, join=False).tickets[1]
    with pytest.raises(RefusedError, match=words):
        page_call(hall, "ReadDeck", ticket, name="deck.txt", content=b64encode(content).decode())
