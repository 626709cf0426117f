"""An imported log is held against the store."""

from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from threading import Barrier

import pytest

from match_api.v1.service_pb2 import Reason
from match_domain.log.replay import replay
from match_service.store import Change, Store
from matchctl import Client, MatchError
from tests.support.operator import OTHER_KEY, Folder, Written
from tests.support.processes import matchctl


def ended(match):
    return match.play(0).resign(1)


def invented_rewind(match):
    return ended(match.rewind(5, recorded=False)), ended(match)


def rewind_of_an_invented_rewind(match):
    return ended(match.rewind(5, recorded=False).play(2).rewind(8)), ended(match)


def two_rewinds(match):
    return ended(match.rewind(5, recorded=False)), ended(match.rewind(6))


def another_rewind_than_was_ruled(match):
    forged = ended(match.rewind(5, recorded=False))
    match.rewind(6)
    return forged, match


def fork_of_another_history(match):
    return ended(ended(match.copy(5).ruled(note={})).what_if(6)), ended(match)


def rewind_under_another_key(match):
    return ended(Written.new(key=OTHER_KEY, match_id=match.id).play(4).rewind(5)), ended(match)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "forge",
    [
        invented_rewind,
        rewind_of_an_invented_rewind,
        two_rewinds,
        another_rewind_than_was_ruled,
        fork_of_another_history,
        rewind_under_another_key,
    ],
)
def test_of_two_logs_that_contradict_each_other_the_second_is_refused(server, forge, order):
    first, second = forge(Written.new().play(6))[::order]
    server.organiser.import_log(first.entries)
    with pytest.raises(MatchError, match=first.id) as refused:
        server.organiser.import_log(second.entries)
    assert refused.value.code == Reason.REASON_DIFFERENT_LOG
    assert second.id not in {match.id for match in server.organiser.matches()}
    assert server.organiser.import_log(first.entries).added == 0


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_true_rewinds_and_forks_are_imported_in_any_order(server, order):
    original = Written.new().play(6)
    middle = original.rewind(6).play(2)
    line = [original, middle, ended(middle.rewind(4))]
    for match in (ended(middle.what_if(8)), *(line[index] for index in order)):
        assert server.organiser.import_log(match.entries).added == len(match.entries)


def stored(location, *matches):
    store = Store(location)
    store.matches.save([Change(match.id, match.entries, replay(match.entries).summary()) for match in matches])
    store.close()


def test_a_rewind_of_a_match_that_is_live_in_the_store_waits_for_that_matchs_log(tmp_path):
    folder, original, store = Folder(tmp_path), Written.new().play(6), tmp_path / "store.sqlite"
    stored(store, original)
    continued = folder.log(ended(original.rewind(5)))
    assert "Import that match's log first" in matchctl("import", continued, "--store", store, code=2).err
    matchctl("import", folder.log(original), continued, "--store", store)


def test_a_whole_store_moves_whatever_its_logs_say_of_each_other(tmp_path):
    finished = ended(Written.new().play(2))
    after_the_end = finished.rewind(len(finished.log) - 1, recorded=False)
    stored(tmp_path / "old.sqlite", *invented_rewind(Written.new().play(6)), after_the_end)
    matchctl("export", "--whole-store", "-o", tmp_path / "all.store", "--store", tmp_path / "old.sqlite")
    assert matchctl("import", tmp_path / "all.store", "--json").record["matches"] == 3


@pytest.mark.slow
@pytest.mark.parametrize("store_kind", ["sqlite", "postgres"])
def test_two_replicas_do_not_each_take_one_of_two_such_logs(start_server, new_store):
    store, together = new_store(), Barrier(2)
    servers = [start_server(store), start_server(store)]

    def offer(server, match):
        with Client(server.address, server.token) as client:
            together.wait()
            try:
                return "added" if client.import_log(match.entries).added else "there"
            except MatchError as error:
                return error.reason

    with ThreadPoolExecutor(2) as pool:
        taken = [set(pool.map(offer, servers, two_rewinds(Written.new().play(4)))) for _ in range(25)]
    assert taken == [{"added", "DIFFERENT_LOG"}] * 25
