"""A command makes one match, and an id names one, whatever a restore has forgotten."""

from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Reseat, Rewind, Ruling
from match_api.v1.store_pb2 import StoreCreated
from match_service.application import organising
from match_service.application.match_ids import new_match_id
from tests.support.processes import bearer, matchctl
from tests.support.stores import Snapshot, sql
from tests.support.wire import Table, refused


def test_a_command_that_a_restore_forgot_makes_a_match_with_another_id(own_server):
    backup = Snapshot(own_server.store)
    lost = Table(own_server, command_id="table 1")
    own_server.kill()
    backup.put_back()
    own_server.start()
    again = Table(own_server, command_id="table 1")
    assert again.id != lost.id
    assert own_server.organiser.create_match("royal-four-ces", command_id="table 1").match.id == again.id
    with refused("NOT_FOUND", "NOT_FOUND") as caught:
        lost.through(own_server).view(1)
    assert "as after a restore" in caught.value.details()


def test_a_rewind_is_made_once_and_gets_another_id_once_a_restore_forgot_it(own_server):
    table = Table(own_server).advance(3)

    def rewind(at=4):
        request = api.RuleRequest(match_id=table.id, command_id="r", ruling=Ruling(reason="x", rewind=Rewind(at=at)))
        return own_server.stub().Rule(request, metadata=bearer(own_server.token), wait_for_ready=True, timeout=30)

    backup, first = Snapshot(own_server.store), rewind()
    assert rewind() == first
    with refused("ALREADY_EXISTS", "COMMAND_ID_REUSED"):
        rewind(at=5)
    own_server.kill()
    backup.put_back()
    own_server.start()
    assert rewind().fork.id != first.fork.id


def test_a_ticket_from_a_reseat_that_a_restore_forgot_says_so(own_server):
    table = Table(own_server)
    backup = Snapshot(own_server.store)
    table.tickets[1] = own_server.organiser.rule(table.id, Ruling(reason="lost", reseat=Reseat(seat=1))).tickets[0]
    backup.put_back()
    with refused("UNAUTHENTICATED", "BAD_CREDENTIAL") as caught:
        table.view(1)
    assert "newer than a backup" in caught.value.details()


def test_one_command_sent_many_times_at_once_makes_one_match(server):
    with ThreadPoolExecutor(8) as threads:
        made = list(threads.map(lambda _: server.organiser.create_match("4789", command_id="at once"), range(8)))
    assert len({(one.match.id, *one.tickets) for one in made}) == 1
    assert sorted(one.existed for one in made) == [False] + [True] * 7


@pytest.mark.parametrize("moved", [False, True], ids=["in place", "moved"])
def test_a_match_that_the_first_release_made_is_not_made_twice(new_store, monkeypatch, tmp_path, moved):
    """That release took the id from the store's id and the command id, and kept no record of the command."""
    store, sheet = new_store(), tmp_path / "round.csv"
    sheet.write_text("Round,Player 1,Player 2\n1,Ann,Bob\n")

    def make():
        return matchctl("new", "4789", "--from", sheet, "--tickets", tmp_path / "t", "--store", store, "--json").records

    matchctl("token", "--store", store)
    ((identity,),) = sql(store, "SELECT state FROM stored_events WHERE originator_id = 'store'")
    command_id = sha256(b'["4789", [["round", "1"]], ["ann", "bob"]]').hexdigest()
    old_id = sha256(StoreCreated.FromString(identity).store_id + command_id.encode()).hexdigest()[:16]
    with monkeypatch.context() as patch:
        patch.setattr(organising, "new_match_id", lambda: old_id)
        make()
    sql(store, "DELETE FROM stored_events WHERE topic = 'matchctl.made'")
    if moved:
        matchctl("export", "--whole-store", "-o", tmp_path / "all.store", "--store", store)
        matchctl("import", tmp_path / "all.store", "--store", store := new_store())
    assert [one["id"] for one in make()] == [old_id]
    assert matchctl("list", "--store", store, "--json").record["id"] == old_id


def test_a_new_id_is_never_one_that_a_spreadsheet_reads_as_a_number(monkeypatch):
    drawn = iter(["1234567890123457", "12e4567890123456", "12e456789012345e"])
    monkeypatch.setattr("secrets.token_hex", lambda _: next(drawn))
    assert new_match_id() == "12e456789012345e"
