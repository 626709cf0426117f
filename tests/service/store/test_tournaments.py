"""What a tournament asks of its store and keys."""

import shutil
from contextlib import closing

import pytest

from match_domain.games import find_game
from match_service.application.key_checks import check_keys_are_present
from match_service.auth.keyring import Keyring
from match_service.auth.links import Link
from match_service.auth.tickets import Ticket
from match_service.store import Store
from match_service.store.tasks import TABLES
from tests.support.cups import refusal
from tests.support.processes import matchctl
from tests.support.stores import refusing_writes, sql


def version_of(store):
    with closing(Store(store)) as opened:
        return opened.identity.format_version


def test_only_the_first_tournament_raises_the_stores_version(local_desk, new_store):
    store = new_store()
    desk = local_desk(store)
    made = desk.call("CreateMatch", plan={"game": "rex"}, command_id="before")
    assert desk.call("ListTournaments").tournaments == []
    with refusing_writes(store), refusal("UNAVAILABLE"):
        desk.cup()
    assert version_of(store) == 1
    desk.cup(), desk.cup()
    assert version_of(store) == len(sql(store, "SELECT 1 FROM stored_events WHERE originator_id = 'store'")) == 2
    assert local_desk(store).call("CreateMatch", plan={"game": "rex"}, command_id="before").tickets == made.tickets


def test_a_whole_stores_file_carries_tournaments_links_and_decks(local_desk, new_store, tmp_path):
    store, other, file = new_store(), new_store(), tmp_path / "all.store"
    cup, deck = local_desk(store).cup(0, "friends", best_of=3), find_game("friends").materials.house().decks[1]
    cup.add({"name": "Ada", "member_id": "A7", "deck": deck}, "Bo", command_id="roster")
    cup.pair((1, 2))
    cup.join(2)
    old, cup.links[1] = cup.links[1], cup.call("ReplaceLink", player=1).link.link
    matchctl("export", "--whole-store", "-o", file, "--store", store)
    for _ in range(2):
        matchctl("import", file, "--store", other)

    moved = cup.through(local_desk(other))
    assert (moved.place(1), moved.place(1).deck, version_of(other)) == (cup.place(1), deck, 2)
    assert moved.add({"name": "Ada", "member_id": "A7", "deck": deck}, "Bo", command_id="roster")[0].member_id == "A7"
    with refusal("BAD_CREDENTIAL"):
        moved.place(old)
    with refusal("RULING_IMPOSSIBLE", "A seat has joined"):
        moved.record(table_on_paper={"table": 1})
    moved.resign(2)
    assert (len(moved.table().games), moved.entries()[:-1]) == (2, cup.entries())
    secrets = [Link.parse(link).secret for link in cup.links.values()]
    assert not [secret for secret in secrets if secret.encode() in file.read_bytes()]


def test_dropped_tables_of_tasks_are_made_again(local_desk, new_store):
    store = new_store()
    cup = local_desk(store).cup(2, round_minutes=50)
    cup.pair()
    cup.desk.transport.close()
    for table in TABLES:
        sql(store, f"DROP TABLE {table}")
    cup.through(desk := local_desk(store)).call("GetStandings")
    assert list(desk.transport.application.store.tournaments.waiting().clocks) == [cup.id]


@pytest.mark.parametrize("store_kind", ["sqlite"])
def test_a_tournament_keeps_its_key_through_a_rotation_and_needs_it(local_desk, new_store, home, tmp_path):
    store = new_store()
    cup = local_desk(store).cup(2, rounds=1)
    with closing(Store(store)) as opened, refusal("BAD_REQUEST", "unfinished tournaments"):
        check_keys_are_present(Keyring(tmp_path / "none"), opened)
    keyless = cup.through(local_desk(store, tmp_path / "none"))
    assert keyless.points() == {1: 0, 2: 0}
    with refusal("NOT_ALLOWED", "This tournament is signed by the key"):
        keyless.pair()
    matchctl("key", "--rotate")
    cup.pair()
    assert Ticket.parse(cup.place(1).ticket).fingerprint == Link.parse(cup.links[1]).fingerprint
    cup.resign(1)
    cup.record(closed={})
    cup.check_audits_clean()
    shutil.rmtree(home / "keys")
    with closing(Store(store)) as opened:
        check_keys_are_present(Keyring(home / "keys"), opened)
