"""A whole store, from SQLite to PostgreSQL and back."""

import stat

import pytest

from match_api.v1.log_pb2 import Reseat, Ruling
from tests.support.processes import matchctl
from tests.support.wire import Table, refused


@pytest.fixture
def other_store(store_kind, new_database, tmp_path):
    return new_database() if store_kind == "sqlite" else str(tmp_path / "moved.sqlite")


def test_logs_live_matches_tickets_tokens_and_command_ids_all_move(own_server, start_server, other_store, tmp_path):
    matchctl("simulate", "friends", "-n", 2, "--label", "round=1", env=own_server.env)
    table = Table(own_server, command_id="table 1").advance(5)
    old = table.tickets[2]
    table.tickets[2] = own_server.organiser.rule(table.id, Ruling(reason="lost", reseat=Reseat(seat=2))).tickets[0]
    table.join(2)
    before, file = matchctl("list", "--json", env=own_server.env).records, tmp_path / "all.store"
    matchctl("export", "--whole-store", "-o", file, env=own_server.local)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    for _ in range(2):
        assert matchctl("import", file, "--store", other_store, "--json").record["matches"] == 3

    moved = start_server(other_store)
    with_old_token = moved.env | {"MATCHCTL_TOKEN": own_server.token}
    assert matchctl("list", "--json", env=with_old_token).records == before
    assert len(matchctl("list", "--label", "round=1", "--json", env=moved.env).records) == 2
    assert moved.organiser.create_match("royal-four-ces", command_id="table 1").match.id == table.id
    table = table.through(moved).advance(5)
    table.resign(1)
    matchctl("audit", "--all", env=moved.env)
    table.tickets[2] = old
    with refused("UNAUTHENTICATED", "BAD_CREDENTIAL"):
        table.view(2)


def test_a_cut_file_or_a_store_in_use_is_refused_and_nothing_is_written(new_store, tmp_path):
    source, used, empty, file = new_store(), new_store(), new_store(), tmp_path / "all.store"
    for store in (source, used):
        matchctl("simulate", "4789", "--store", store)
    matchctl("export", "--whole-store", "-o", file, "--store", source)
    assert "not in use" in matchctl("export", "--whole-store", "-o", file, "--store", source, code=2).err
    assert "empty one" in matchctl("import", file, "--store", used, code=2).err
    file.write_bytes(file.read_bytes()[:-2])
    assert "cut short" in matchctl("import", file, "--store", empty, code=2).err
    assert [len(matchctl("list", "--store", store, "--json").records) for store in (used, empty)] == [1, 0]
