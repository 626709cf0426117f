"""The calls that a tournament's pages make, with no browser."""

import asyncio
import json
from base64 import b64encode
from contextlib import ExitStack, closing
from datetime import datetime

import pytest

from match_domain.tournament import views
from match_service.application import page_hall, page_views
from match_service.application.tournaments.access import Access
from match_service.auth.links import bare
from match_service.pages import view as page_view
from match_service.pages.frames import frame
from match_service.pages.proto_json import json_text_of
from match_service.runtime.pace import Pace
from match_service.web import messages
from match_service.web.qr import qr_path
from matchctl.client.remote import Remote
from tests.support.connect import RefusedError, call
from tests.support.cups import Desk, refusal
from tests.support.pages import HALL_SERVICE, HallStream, TableStream
from tests.support.wire import Table


@pytest.fixture
def store_kind():
    return "sqlite"


@pytest.fixture
def site(threaded_server, monkeypatch):
    monkeypatch.setattr(page_views, "SECONDS_BETWEEN", 0.02)
    monkeypatch.setattr(page_views, "ORGANISERS_SECONDS", 0.02)
    monkeypatch.setattr(page_hall, "ORGANISERS_SECONDS", 0.02)
    server = threaded_server(web=True, sign_ups=2)
    with closing(Remote(server.address)) as remote:
        server.desk = Desk(remote, server.token)
        yield server


def refused(read):
    with pytest.raises(RefusedError) as caught:
        read()
    return caught.value.reason


def sign_up_code(cup):
    cup.record(sign_up_set={"open": True})
    return cup.call("GetLinks").sign_up_code


def test_standings_are_built_once_for_all_viewers_and_each_is_sent_only_its_lines(site, monkeypatch):
    cup, built, build = site.desk.cup(120, paper=True), [], views.standings_view
    winner = cup.pair().tables[0].players[1]
    monkeypatch.setattr(views, "standings_view", lambda *given: built.append(1) or build(*given))
    with ExitStack() as reading:
        wanted = [{"standings": {"count": 10, "skip": skip}} for skip in [0] * 10 + [10] * 10]
        streams = [reading.enter_context(HallStream(site.web, tournament=cup.id, wanted=one)) for one in wanted]
        for stream in streams:
            stream.until(lambda view: view["standings"]["total"] == 120)
        cup.report(1, winner.number)
        for stream in streams:
            assert len(stream.until(lambda view: view["tournament"]["tablesOut"] == 59)["standings"]["lines"]) == 10
    assert len(built) == 2
    assert streams[0].view["standings"]["lines"][0]["player"]["name"] == winner.name
    assert max(len(stream.messages[-1]["view"]) for stream in streams) < 3000


def test_a_table_is_made_and_encoded_once_for_all_its_spectators(site, monkeypatch):
    table, made, encoded = Table(site).advance(2), [], []
    with ExitStack() as reading:
        streams = [reading.enter_context(TableStream(site.web, table.id)) for _ in range(12)]
        last = max(stream.at(1)["entry"] for stream in streams)
        monkeypatch.setattr(page_view, "frame", lambda *given: made.append(1) or frame(*given))
        monkeypatch.setattr(messages, "json_text_of", lambda *given: encoded.append(1) or json_text_of(*given))
        table.advance(1)
        views = [stream.at(last + 1) for stream in streams]
        assert (len(made), len(encoded)) == (1, 1)
        with TableStream(site.web, table.id) as late:
            assert views == [late.at(last + 1)] * 12
    # A page sets its clock by its first message, so that one is never an old one.
    assert datetime.fromisoformat(late.messages[0]["time"]) >= datetime.fromisoformat(streams[0].messages[-1]["time"])


def test_a_busy_server_shows_a_move_at_once_to_its_player_and_to_whoever_is_newly_asked(site, monkeypatch):
    table, held = Table(site), []

    def never(_):
        held.append(asyncio.get_running_loop().create_future())
        return held[-1]

    monkeypatch.setattr(Pace, "turn", never)
    with ExitStack() as reading:
        seats = {seat: reading.enter_context(TableStream(site.web, credential=table.tickets[seat])) for seat in (1, 2)}
        asked = {seat: stream.at(1)["decision"] for seat, stream in seats.items()}
        for _ in range(24):
            last = table.advance(1).view().match.entries
            for seat, stream in seats.items():
                decision = table.view(seat).decision.id
                if decision != (asked[seat] or {}).get("id", 0):
                    asked[seat] = stream.at(last)["decision"]
        table.resign(1)
        assert all(stream.until(lambda view: view["over"]) for stream in seats.values())
    assert held


def test_a_players_stream_settles_the_tournament_once(site, monkeypatch):
    cup, entered, enter = site.desk.cup(2, paper=True), [], Access.enter
    monkeypatch.setattr(Access, "enter", lambda *given: entered.append(1) or enter(*given))
    with HallStream(site.web, cup.links[1], wanted={"standing": 1}) as stream:
        stream.until(bool)
    assert stream.own["place"]["player"]["number"] == len(entered) == 1


def test_entries_within_the_interval_come_as_one_message(site, monkeypatch):
    monkeypatch.setattr(page_views, "SECONDS_BETWEEN", 1000)
    cup = site.desk.cup(4, paper=True)
    cup.pair((1, 2), (3, 4))
    with HallStream(site.web, cup.links[1], wanted={"tables": True}) as stream:
        stream.until(bool)
        cup.report(2, 3)
        cup.report(1, 1)
        # A player's own place does not wait.
        stream.until(lambda own: "result" in own["place"]["table"], "own")
        cup.record(by=1, judge_called={})
        stream.until(lambda own: own["place"].get("judgeCalled"), "own")
    assert sum("view" in message for message in stream.messages) == 1


def test_a_result_sends_only_its_table(site):
    cup = site.desk.cup(40, paper=True)
    winner = cup.pair().tables[6].players[0].number
    with HallStream(site.web, tournament=cup.id, wanted={"tables": True}) as stream:
        stream.until(bool)
        cup.report(7, winner)
        stream.until(lambda view: "result" in view["round"]["tables"][6])
    assert json.loads(stream.messages[-1]["view"])["round"]["tables"].keys() == {"6"}


def test_a_search_ignores_case_and_accents_and_a_missing_part_is_null(site):
    cup = site.desk.cup(3)
    cup.add("Zoë")
    wanted = {"standings": {"count": 5, "search": " ZOE"}, "tables": True, "round": 2, "record": 9, "bracket": True}
    with HallStream(site.web, tournament=cup.id, wanted=wanted) as stream:
        view = stream.until(bool)
    assert [line["player"]["name"] for line in view["standings"]["lines"]] == ["Zoë"]
    assert (view["round"], view["record"], view["bracket"]) == (None, None, None)


def test_only_an_organiser_sees_calls_and_who_has_joined(site):
    cup = site.desk.cup(2)
    cup.pair((1, 2))
    cup.record(by=2, judge_called={})
    asked = {"tournament": cup.id, "wanted": {"tables": True, "players": True}}
    with HallStream(site.web, site.token, **asked) as judge, HallStream(site.web, **asked) as anyone:
        assert judge.until(bool)["calls"][0]["player"]["number"] == 2
        cup.join(1)
        judge.until(lambda view: view["round"]["tables"][0]["players"][0].get("joined"))
        assert (anyone.until(bool)["calls"], len(anyone.view["players"])) == ([], 2)
    assert "joined" not in str(anyone.messages)


def test_a_private_tournament_and_its_tables_need_a_credential(site):
    cup = site.desk.cup(4, match={"private": True})
    cup.pair((1, 2), (3, 4))
    own, other = cup.place(1).ticket, {"matchId": cup.match_of(3)}
    for credential, request, reason in [
        ("", {"tournament": cup.id, "wanted": {}}, "NOT_ALLOWED"),
        ("", {"tournament": cup.id, "table": other}, "NOT_ALLOWED"),
        (cup.links[1], {"table": other}, "NOT_ALLOWED"),
        (cup.links[1], {"table": other, "ticket": own}, "NOT_ALLOWED"),
        (bare(cup.links[1]).replace("player1", "player2"), {"wanted": {}}, "BAD_CREDENTIAL"),
    ]:
        with HallStream(site.web, credential, **request) as stream:
            assert refused(lambda: list(stream)) == reason
    with HallStream(site.web, cup.links[1], table={}, ticket=own) as stream:
        seen = next(message["table"] for message in stream if "table" in message)
    assert json.loads(seen["changes"])[0]["own"]["seat"] == 1


def test_a_link_follows_corrections_after_the_close_until_it_is_replaced(site):
    cup = site.desk.cup(2, paper=True)
    cup.pair((1, 2))
    cup.report(1, 1)
    with HallStream(site.web, cup.links[1]) as stream:
        cup.record(closed={})
        stream.until(lambda own: "closed" in own["place"]["text"], "own")
        cup.report(1, 2)
        stream.until(lambda own: own["rounds"][0]["text"] == "Lost (reported)", "own")
        assert [entry["number"] for entry in stream.entries] == [1, 2, 3, 4, 5, 6]
        cup.call("ReplaceLink", player=1)
        assert refused(lambda: list(stream)) == "BAD_CREDENTIAL"


def test_a_link_gets_the_ticket_of_its_own_seat_only(site):
    cup, other = site.desk.cup(4, best_of=3), site.desk.cup(2)
    cup.pair((1, 2), (3, 4))
    other.pair((1, 2))

    def ticket(player, match):
        return call(site.web, "GetOwnTicket", {"matchId": match}, cup.links[player], HALL_SERVICE)["ticket"]

    first, match = cup.place(1).ticket, cup.match_of(1)
    cup.join(1, 2)
    cup.resign(2)
    assert ticket(1, match) == first.partition("@")[0]
    assert ticket(1, cup.match_of(1)).startswith("seat2.")
    assert refused(lambda: ticket(3, match)) == refused(lambda: ticket(1, other.match_of(1))) == "NOT_ALLOWED"
    assert refused(lambda: ticket(1, "0" * 16)) == "NOT_ALLOWED"


def test_an_invitation_needs_the_present_code(site):
    cup = site.desk.cup(0, match={"private": True})

    def invitation(code):
        return call(site.web, "GetInvitation", {"tournament": cup.id, "code": code}, service=HALL_SERVICE)

    code = sign_up_code(cup)
    assert invitation(code)["qrPath"] == qr_path(cup.call("GetLinks").sign_up_link)[1]
    assert refused(lambda: invitation("0" * 16)) == "NOT_ALLOWED"
    cup.record(sign_up_set={})
    assert refused(lambda: invitation(code)) == "RULING_IMPOSSIBLE"


def test_an_address_signs_up_only_so_many_at_once_and_retries_and_wrong_codes_do_not_count(site, monkeypatch):
    cup = site.desk.cup(0)
    code = sign_up_code(cup)
    monkeypatch.setattr("match_service.auth.limits.time", type("Stopped", (), {"monotonic": lambda: 1e9}))

    def sign_up(name, code=code):
        return cup.call("SignUp", "", name=name, code=code, command_id=name * 16).link.player.number

    with refusal("NOT_ALLOWED"):
        sign_up("A", "0" * 16)
    assert [sign_up(name) for name in "AABB"] == [1, 1, 2, 2]
    with refusal("TOO_FAST", "2 players at once"):
        sign_up("C")
    monkeypatch.setattr("match_service.auth.limits.time", type("Later", (), {"monotonic": lambda: 1e9 + 1}))
    assert sign_up("C") == 3


def test_no_deck_is_read_for_a_game_without_decks(site):
    request = {"name": "The list", "content": b64encode(b"3 Cards").decode()}
    link = site.desk.cup(2).links[1]
    assert refused(lambda: call(site.web, "ReadTournamentDeck", request, link, HALL_SERVICE)) == "BAD_REQUEST"
