"""No hidden card is in anything that a page is sent."""

import gzip
import json
import struct
from collections import defaultdict
from contextlib import ExitStack
from functools import cache
from threading import current_thread

import h11
import pytest

from match_domain.games import GAMES
from match_service.web.static import ASSETS
from tests.cli.files.html.pages import frames_in
from tests.service.web.pages.hidden import ONLOOKER, Secrets, play_until_a_card_is_hidden, secretive_table
from tests.service.web.pages.seats import Player, link
from tests.support.browser import LAPTOP, PHONE
from tests.support.connect import call
from tests.support.pages import PAGE_SERVICE, TableStream, changed
from tests.support.threaded_server import wait_until


@pytest.mark.parametrize("game", GAMES)
def test_a_page_is_sent_its_viewers_updates_and_replay_and_no_card_that_is_hidden_from_it(hall, game):
    table = secretive_table(hall, game)
    tickets = {viewer: table.tickets.get(viewer, "") for viewer in (0, 1, ONLOOKER)}
    with ExitStack() as streams:
        pages = {viewer: streams.enter_context(TableStream(hall.web, table.id, tickets[viewer])) for viewer in tickets}
        hidden_at = play_until_a_card_is_hidden(hall, table, lambda entry: [page.at(entry) for page in pages.values()])
        for _ in range(8):
            last = table.advance(4).view().match.entries
            for page in pages.values():
                page.at(last)
    request = {"matchId": table.id}
    replays = {viewer: call(hall.web, "GetReplay", request, tickets[viewer], PAGE_SERVICE)["data"] for viewer in pages}
    entries = hall.organiser.read_log(table.id, look=True)[:last]
    for viewer, page in pages.items():
        secrets = Secrets(entries, viewer)
        if viewer != 1:
            secrets.assert_any(game, hidden_at)
        secrets.assert_kept_by(page.messages, table)
        secrets.assert_not_named_in(replays[viewer])
        (frames,) = frames_in(json.loads(replays[viewer])).values()
        secrets.assert_only_sights_in(frames)


@pytest.mark.parametrize("viewer", [ONLOOKER, 0], ids=["seat", "spectator"])
@pytest.mark.parametrize("game", GAMES)
def test_no_byte_that_reaches_a_browser_tells_of_a_hidden_card(hall, new_tab, relay_to, game, viewer):
    table, relay, tab = secretive_table(hall, game), relay_to(hall), new_tab(PHONE if viewer else LAPTOP)
    # The relay has a thread for each connection.
    received = defaultdict(bytearray)
    relay.passes = lambda reply: received[current_thread()].extend(reply) or True
    tab.open(link(relay, "play", table.tickets[viewer]) if viewer else link(relay, "watch", table.id))
    Player(tab).sees(".felt")
    hidden_at = play_until_a_card_is_hidden(hall, table)
    wait_until(lambda: last_entry_in(sent_over(received)[0]) == hidden_at)
    Player(tab).sees(".felt .card.back")
    # Far enough for Royal Four-Ces to have both rows of cards laid face down.
    last = table.advance(28 if game == "royal-four-ces" else 8).view().match.entries
    wait_until(lambda: last_entry_in(sent_over(received)[0]) == last)
    messages, headers, other_bodies = sent_over(received)
    if game == "royal-four-ces":
        assert tab.accessibility_faults() == []

    secrets = Secrets(hall.organiser.read_log(table.id, look=True)[:last], viewer)
    secrets.assert_any(game, hidden_at)
    secrets.assert_kept_by(messages, table)
    secrets.assert_not_named_in(headers)
    assert other_bodies <= assets()


@cache
def assets():
    return {file.read_bytes() for file in ASSETS.rglob("*") if file.is_file()}


def sent_over(connections):
    """The messages of the page's stream, the text of all headers, and every other body."""
    messages, text, others = [], "", set()
    for headers, body in [one for sent in list(connections.values()) for one in responses_in(bytes(sent))]:
        text += b"".join(name + value for name, value in headers.items()).decode()
        if headers[b"content-type"] == b"application/connect+json":
            messages += messages_in(body)
        else:
            others.add(gzip.decompress(body) if b"content-encoding" in headers else body)
    return messages, text, others


def responses_in(sent):
    """The last may be a stream that is still open."""
    while sent:
        reader, body = h11.Connection(h11.CLIENT), b""
        reader.send(h11.Request(method="GET", target="/", headers=[("host", "any")]))
        reader.receive_data(sent)
        if (head := reader.next_event()) is h11.NEED_DATA:
            return
        while isinstance(event := reader.next_event(), h11.Data):
            body += event.data
        yield dict(head.headers), body
        sent = b"" if event is h11.NEED_DATA else reader.trailing_data[0]


def messages_in(body):
    while len(body) >= 5:
        compressed, length = struct.unpack_from(">BI", body)
        message, body = body[5 : 5 + length], body[5 + length :]
        if len(message) == length:
            yield json.loads(gzip.decompress(message) if compressed else message)


def last_entry_in(messages):
    view = None
    for message in messages:
        view = changed(view, json.loads(message["changes"])) if "changes" in message else view
    return view["entry"]
