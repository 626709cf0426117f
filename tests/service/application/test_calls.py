"""Unary calls against a real server process."""

import os
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from match_api.v1 import service_pb2 as api
from match_api.v1.audit_pb2 import Verdict
from match_api.v1.log_pb2 import Join
from matchctl import MatchError
from tests.support.processes import bearer
from tests.support.wire import Table, refused


def test_a_view_is_typed_and_shows_each_viewer_its_own_cards_only(server):
    table = Table(server).advance(26)
    for viewer in (0, 1, 2):
        view = table.view(viewer)
        units = view.table.royal_four_ces.units
        assert (len(units), {unit.seat for unit in units if unit.HasField("card")}) == (24, {viewer} - {0})
        assert [bool(side.hand) for side in view.table.royal_four_ces.sides] == [viewer == 1, viewer == 2]
        assert bool(view.decision.actions) == (viewer in table.asked())


def test_each_kind_of_bad_action_has_its_own_status_and_changes_nothing(server):
    table = Table(server)
    first = table.asked()[0]
    answered = table.request(first)
    table.submit(first, answered)
    second, before = 3 - first, table.view(3 - first)

    malformed = table.request(second)
    malformed.action.ClearField("choice")
    with refused("INVALID_ARGUMENT", "MALFORMED_ACTION"):
        table.submit(second, malformed)
    unknown_field = table.request(second)
    unknown_field.action.choice.royal_four_ces.choose_suit.MergeFromString(b"\x78\x01")
    with refused("INVALID_ARGUMENT", "MALFORMED_ACTION"):
        table.submit(second, unknown_field)

    illegal = table.request(second)
    illegal.action.choice.CopyFrom(answered.action.choice)
    with refused("FAILED_PRECONDITION", "ILLEGAL_ACTION", "RF4"):
        table.submit(second, illegal)

    with refused("ABORTED", "STALE_DECISION"):
        table.submit(first, answered)
    late = table.request(second)
    late.action.decision -= 1
    with refused("ABORTED", "STALE_DECISION"):
        table.submit(second, late)

    with refused("PERMISSION_DENIED", "OUT_OF_TURN"):
        table.submit(first, table.request(second))
    assert table.view(second) == before


def test_joining_and_acting_at_the_wrong_time(server):
    table, playing = Table(server, join=False), Table(server)
    action = playing.request(playing.asked()[0])
    with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
        table.call("Join", api.JoinRequest(join=Join(entropy=b"short")), 1)
    table.join(1)
    with refused("ALREADY_EXISTS", "ALREADY_JOINED"):
        table.join(1)
    with refused("FAILED_PRECONDITION", "MATCH_WAITING"):
        table.submit(1, action)
    table.resign(1)
    with refused("FAILED_PRECONDITION", "MATCH_OVER"):
        table.join(2)
    assert table.view().match.result.winners == [2]


def test_both_seats_act_at_once_and_both_succeed(server):
    table, together = Table(server).advance(2), Barrier(2)

    def place_all(seat):
        for _ in range(12):
            request = table.request(seat)
            together.wait(30)
            yield table.submit(seat, request)

    with ThreadPoolExecutor(2) as pool:
        entries = [entry for placed in pool.map(lambda seat: list(place_all(seat)), (1, 2)) for entry in placed]
    assert sorted(entries) == list(range(6, 30))
    table.resign(1)
    assert server.organiser.audit(table.id).verdict == Verdict.VERDICT_CLEAN


def test_one_command_sent_many_times_at_once_lands_once(server):
    table = Table(server).advance(2)
    request = table.request(1, "once")
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: table.submit(1, request), range(8))) == {6}
    assert table.view().match.entries == 6


def test_retries_get_the_first_result_after_the_server_is_killed(own_server):
    created = own_server.organiser.create_match("royal-four-ces", command_id="table-1")
    table = Table(own_server, join=False, command_id="table-1")
    join = api.JoinRequest(command_id="join", join=Join(entropy=os.urandom(16)))
    joined = table.call("Join", join, 1)
    table.join(2)
    request = table.advance(2).request(1, "move")
    entry, before = table.submit(1, request), table.view(1)

    own_server.restart()
    table.stub = own_server.stub()
    assert own_server.organiser.create_match("royal-four-ces", command_id="table-1").tickets == created.tickets
    assert (table.call("Join", join, 1), table.submit(1, request)) == (joined, entry)
    assert table.view(1) == before
    assert len(list(own_server.organiser.matches())) == 1


def test_a_command_id_cannot_stand_for_two_requests(server):
    table = Table(server, command_id="taken").advance(2)
    table.submit(1, table.request(1, "same"))
    with refused("ALREADY_EXISTS", "COMMAND_ID_REUSED"):
        table.submit(1, table.request(1, "same"))
    assert table.submit(2, table.request(2, "same")) == 7
    with pytest.raises(MatchError, match="already made a different match"):
        server.organiser.create_match("royal-four-ces", players=["Ada"], command_id="taken")


def test_a_ticket_opens_its_own_seat_only(server):
    table, other = Table(server), Table(server)
    view = api.GetViewRequest(match_id=table.id)
    with refused("PERMISSION_DENIED", "NOT_ALLOWED"):
        table.stub.GetView(view, metadata=bearer(other.tickets[1]))
    for forged in (
        table.tickets[1].replace("seat1", "seat2"),
        other.tickets[1].replace(other.id, table.id),
        "seat1.x",
    ):
        with refused("UNAUTHENTICATED", "BAD_CREDENTIAL"):
            table.stub.GetView(view, metadata=bearer(forged))


def test_a_spectator_needs_the_whole_id_of_a_match_that_is_not_private(server):
    table = Table(server, private=True)
    with refused("PERMISSION_DENIED", "NOT_ALLOWED"):
        table.view()
    with refused("NOT_FOUND", "NOT_FOUND"):
        table.stub.GetView(api.GetViewRequest(match_id=Table(server).id[:12]))
    assert (table.view(1).seat, server.organiser.view(table.id[:12]).seat) == (1, 0)


def test_the_whole_log_opens_to_its_seats_when_the_match_ends(server):
    table = Table(server).advance(5)
    with refused("FAILED_PRECONDITION", "NOT_RELEASED"):
        list(table.call("ReadLog", api.ReadLogRequest(look=True), 1))
    for secret_opener in (
        lambda: server.organiser.read_log(table.id),
        lambda: server.organiser.fork(table.id, 5),
    ):
        with pytest.raises(MatchError) as refusal:
            secret_opener()
        assert refusal.value.reason == "NOT_RELEASED"
    table.resign(2)
    (response,) = table.call("ReadLog", api.ReadLogRequest(), 1)
    assert response.entries[-1].cause.HasField("reveal")


def test_an_organisers_look_is_logged_for_the_players_and_keeps_their_decisions_open(server):
    table = Table(server).advance(5)
    request = table.request(1)
    looked = server.organiser.read_log(table.id, look=True)
    assert server.organiser.read_log(table.id, look=True) == looked
    assert table.news(2)[-1].updates[-1].sight.cause.look.organiser == "judge"
    assert table.submit(1, request) == len(looked) + 1


def test_an_audit_in_mid_match_checks_the_dice_and_records_nothing(server):
    table = Table(server).advance(30)
    report = table.call("AuditMatch", api.AuditMatchRequest(), 1).report
    assert (report.verdict, report.holds_to, table.view().match.entries) == (
        Verdict.VERDICT_INCOMPLETE,
        33,
        33,
    )
    assert [check.name for check in report.checks if check.status != 1] == ["result"]


def test_lists_come_in_pages_newest_first(server):
    labels = {"test": "pages"}
    made = [server.organiser.create_match("royal-four-ces", labels=labels).match.id for _ in range(5)]
    request, pages = api.ListMatchesRequest(labels=[{"name": "Test", "value": "PAGES"}], page_size=2), []
    while not pages or request.page_token:
        page = server.stub().ListMatches(request, metadata=bearer(server.token))
        pages.append([match.id for match in page.matches])
        request.page_token = page.next_page_token
    assert pages == [made[:2:-1], made[2:0:-1], made[:1]]
