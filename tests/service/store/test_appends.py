"""Nothing is saved unless it continues what is stored."""

from contextlib import closing

import pytest

from match_api.v1.log_pb2 import Entry
from match_api.v1.store_pb2 import MatchSecrets, TokensChanged
from match_service.store import Change, ConflictError, Store
from tests.support.matches import played
from tests.support.processes import matchctl
from tests.support.stores import Snapshot


@pytest.fixture
def store(new_store):
    with closing(Store(new_store())) as opened:
        yield opened


def test_entries_need_the_very_entry_that_they_follow(store):
    log = played("royal-four-ces")[:4]
    other = Entry.FromString(log[1].SerializeToString())
    other.hash = bytes(32)
    store.matches.save([Change("a", log[:2])])
    for change in (
        Change("a", log[3:], follows=log[2]),
        Change("a", log[2:], follows=other),
        Change("missing", log[2:], follows=log[1]),
    ):
        # More than one statement's worth, none of which may stay.
        beside = [Change(f"new {number}", log) for number in range(60)]
        with pytest.raises(ConflictError):
            store.matches.save([*beside, change])
    assert (store.matches.ids(), store.matches.entries("a")) == (["a"], log[:2])
    with pytest.raises(ValueError, match="the entry that it follows"):
        Change("a", log[2:])
    store.matches.save([Change("a", log[2:], follows=log[1])])
    assert store.matches.entries("a") == log


def test_secrets_need_those_that_they_replace(store):
    first, other, second = MatchSecrets(seeds=[b"1"]), MatchSecrets(seeds=[b"2"]), MatchSecrets(reseats=1)
    store.matches.save([Change("a", (), secrets=first)])
    with pytest.raises(ConflictError):
        store.matches.save([Change("a", (), secrets=second, replaces=other)])
    store.matches.save([Change("a", (), secrets=second, replaces=first)])
    assert store.matches.secrets("a") == second


def test_tokens_need_the_change_before_and_a_reader_notices_another_history(store):
    one, two, other = (TokensChanged(organiser="Ann", issued=token) for token in (b"1", b"2", b"3"))
    revoked = TokensChanged(organiser="Bob", revoked=True)
    store.tokens.save([], one)
    for earlier in ([one, two], [other]):
        with pytest.raises(ConflictError):
            store.tokens.save(earlier, revoked)
    store.tokens.save([one], two)
    store.tokens.save([one, two], revoked)
    for known in ([], [one], [one, two], [one, other, revoked], [other, other], [one, two, revoked, other]):
        assert store.tokens.changes(known) == [one, two, revoked]


def test_a_whole_store_does_not_continue_other_tokens(new_store, tmp_path):
    location, file = new_store(), tmp_path / "all.store"
    matchctl("token", "Ann", "--store", location)
    older = Snapshot(location)
    for name in ("Bob", "Cy"):
        matchctl("token", name, "--store", location)
    matchctl("export", "--whole-store", "-o", file, "--store", location)
    older.put_back()
    matchctl("token", "Di", "--store", location)
    assert "does not continue" in matchctl("import", file, "--store", location, code=2).err
    assert matchctl("token", "--list", "--store", location).out.split() == ["Ann", "Di"]
