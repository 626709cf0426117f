"""What is synced, and how. No power is cut: the calls to the system are noted."""

import errno
import fcntl
import os

import pytest

from tests.support.processes import matchctl


@pytest.fixture
def synced(monkeypatch):
    """For each thing that was synced, by its inode, the names that it then held."""
    noted, fsync = {}, os.fsync

    def note(descriptor):
        try:
            names = {entry.name for entry in os.scandir(descriptor)}
        except NotADirectoryError:
            names = set()
        noted.setdefault(os.fstat(descriptor).st_ino, []).append(names)
        fsync(descriptor)

    monkeypatch.delattr(fcntl, "F_FULLFSYNC", raising=False)
    monkeypatch.setattr(os, "fsync", note)
    return lambda path: noted.get(path.stat().st_ino, [])


def test_a_new_key_store_and_export_are_synced_with_each_folder_that_names_them(home, tmp_path, synced):
    store, export = tmp_path / "a" / "b" / "matches.sqlite", tmp_path / "all.store"
    matchctl("new", "4789", "--store", store)
    matchctl("export", "--whole-store", "-o", export, "--store", store)
    key = home / "keys" / "server.key"
    assert synced(key)
    assert synced(export)
    for path in (key, key.parent, home, store, store.parent, store.parent.parent, export):
        assert any(path.name in names for names in synced(path.parent)), path


def test_a_rotation_syncs_the_old_keys_new_name_and_then_the_new_key(home, synced):
    matchctl("key")
    matchctl("key", "--rotate")
    assert [len(names) for names in synced(home / "keys")] == [1, 2, 2]


@pytest.mark.parametrize("supported", [True, False])
def test_on_macos_a_key_is_synced_through_the_drives_cache_if_the_disk_can(home, synced, monkeypatch, supported):
    """A simulation."""
    fully = []

    def control(descriptor, command):
        if not supported:
            raise OSError(errno.ENOTSUP, "Operation not supported")
        fully.append((os.fstat(descriptor).st_ino, command))

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    matchctl("key")
    for path in (home / "keys", home / "keys" / "server.key"):
        assert ((path.stat().st_ino, 51) in fully, bool(synced(path))) == (supported, not supported)
