import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import pytest

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_api.v1.audit_pb2 import Verdict
from match_service.auth.tickets import Ticket
from matchctl import BrokenChainError, Client, MatchError
from matchctl.client.remote import Remote
from matchctl.client.seat_client import SeatOptions
from matchctl.client.service_client import ServiceClient
from matchctl.files.receipts import read_receipts
from tests.support.paths import ROOT
from tests.support.versions import every_version


def play(ticket, **options):
    with Client() as client:
        return client.join(ticket, **options).play("greedy")


def test_the_readmes_example_plays_a_match(server, monkeypatch):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    monkeypatch.setenv("MATCHCTL_TOKEN", server.token)
    program = example.replace("127.0.0.1:50051", server.address)
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert (ran.returncode, ran.stderr, "condition" in ran.stdout) == (0, "", True)


@every_version
@pytest.mark.sweep
def test_bots_play_a_whole_match_over_grpc(server, game, version):
    created = server.organiser.create_match(game, rules_version=version)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(play, created.tickets))
    assert results == [server.organiser.view(created.match.id).match.result] * len(results)
    assert server.organiser.audit(created.match.id).verdict == Verdict.VERDICT_CLEAN


@pytest.mark.slow
def test_seats_and_a_spectator_carry_on_when_the_server_is_killed(own_server):
    created = own_server.organiser.create_match("royal-four-ces")
    reached = {number: Event() for number in (10, 35)}

    def note(update):
        reached.get(update.sight.number, Event()).set()

    with ThreadPoolExecutor(3) as pool, Client(own_server.address) as spectator:
        watching = spectator.watch(created.match.id)
        first = next(watching)
        watched = pool.submit(list, watching)
        seats = [pool.submit(play, ticket, on_update=note) for ticket in created.tickets]
        for event in reached.values():
            assert event.wait(60)
            own_server.restart()
        assert seats[0].result() == seats[1].result()
        log = own_server.organiser.read_log(created.match.id)
        assert [update.hash for update in (first, *watched.result())] == [entry.hash for entry in log]
    assert own_server.organiser.audit(created.match.id).verdict == Verdict.VERDICT_CLEAN


def test_a_refusal_is_an_error_with_reason_and_rule_and_the_seat_plays_on(server):
    with Client() as client:
        seats = [client.join(ticket) for ticket in server.organiser.create_match("royal-four-ces").tickets]
        seat = seats[server.organiser.view(seats[0].match_id).asked[0].seat - 1]
        decision = next(seat.decisions())
        with pytest.raises(MatchError) as refusal:
            seat.act(pb.EndTurn())
        assert (refusal.value.reason, refusal.value.rule) == ("ILLEGAL_ACTION", "RF4")
        assert seat.act(decision.actions[0]) == 4
        assert seat.view.sides[seat.number - 1].suit == decision.actions[0].choice.royal_four_ces.choose_suit.suit


def test_an_answer_to_a_decision_that_has_lapsed_is_no_error(server):
    with Client() as client:
        seats = [client.join(ticket) for ticket in server.organiser.create_match("royal-four-ces").tickets]
        asked = server.organiser.view(seats[0].match_id).asked[0].seat
        decision = next(seats[asked - 1].decisions())
        seats[2 - asked].resign()
        assert seats[asked - 1].act(decision.actions[0]) is None
        assert (list(seats[asked - 1].decisions()), seats[asked - 1].result.winners) == ([], [asked])


def test_a_ticket_takes_its_seat_up_again(server):
    ticket = server.organiser.create_match("royal-four-ces").tickets[0]
    for _ in range(2):
        with Client() as client:
            assert len(client.join(ticket).updates) == 2


def test_a_seat_keeps_receipts_where_it_is_told_and_may_leave_its_moves_unsigned(server, tmp_path):
    created = server.organiser.create_match("royal-four-ces")
    with Client() as client, client.join(created.tickets[0], receipts=tmp_path / "kept") as signed:
        with client.join(created.tickets[1], sign=False) as unsigned:
            unsigned.resign()
        assert signed.play().winners == [1]
        assert signed.summary.result == signed.result
    (kept,) = read_receipts(tmp_path / "kept")
    assert (kept.match_id, kept.updates) == (signed.match_id, signed.updates)
    assert server.organiser.audit(created.match.id).signed_seats == [1]


def test_a_server_with_another_key_than_the_tickets_gets_no_join(server):
    created = server.organiser.create_match("royal-four-ces")
    with Client() as client, pytest.raises(BrokenChainError, match="another key"):
        client.join(str(replace(Ticket.parse(created.tickets[0]), fingerprint="0" * 32)))
    assert server.organiser.view(created.match.id).match.entries == 1


def test_the_client_notices_an_update_that_was_changed_on_the_way(server):
    class Meddler(Remote):
        def stream(self, *call):
            for response in super().stream(*call):
                for update in response.news.updates:
                    if update.sight.events:
                        update.sight.events[1].royal_four_ces.cards_drawn.cards[0].suit ^= 7
                yield response

    first, second = server.organiser.create_match("royal-four-ces").tickets
    with Client() as honest, ServiceClient(Meddler(server.address)) as meddled:
        honest.join(second)
        with pytest.raises(BrokenChainError, match="Entry 3: What was shown is not what was logged"):
            meddled.join(Ticket.parse(first), lambda _: None, SeatOptions())


def test_a_server_that_was_never_reached_is_an_error_at_once_and_a_lost_one_after_the_patience(own_server):
    with (
        Client(own_server.address, patience=0.2) as client,
        Client(own_server.address, patience=3600) as fresh,
    ):
        assert client.games()
        own_server.kill()
        for caller in (client, fresh):
            with pytest.raises(MatchError, match="No server answers"):
                caller.games()
