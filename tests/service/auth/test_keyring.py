"""The keys folder when it goes missing, and on a disk without hard links."""

import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from match_service.auth.keyring import Keyring
from matchctl import Client, MatchError
from tests.support.processes import matchctl
from tests.support.wire import Table


@pytest.mark.parametrize("used", [False, True], ids=["before any call", "during a match"])
def test_a_running_server_makes_no_key_in_place_of_one_that_has_gone(start_server, tmp_path, used):
    server = start_server("")
    keys, table = server.home / "keys", Table(server) if used else None
    shutil.move(keys, tmp_path / "aside")
    with Client(server.address) as anyone:
        assert anyone.server_key().hex() == server.facts["server_key"]
    with pytest.raises(MatchError, match="must put the folder back") as caught:
        server.organiser.create_match("4789")
    assert "/" not in str(caught.value)
    assert "must put the folder back" in " ".join(matchctl("simulate", "4789", env=server.env, code=2).err.split())
    assert table is None or table.advance(2).view().match.entries == 5
    assert (keys.exists(), server.log.count("server.key has gone")) == (False, 1)
    shutil.move(tmp_path / "aside", keys)
    matchctl("simulate", "4789", env=server.env)


def test_keys_are_made_once_and_rotated_on_a_disk_without_hard_links(tmp_path, monkeypatch):
    """A simulation: links fail as they do on FAT, and only once all eight have found that there is no key."""
    together = Barrier(8)

    def refuse(*_, **__):
        together.wait(30)
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    with ThreadPoolExecutor(8) as threads:
        (first,) = set(threads.map(lambda _: Keyring(tmp_path / "keys").current.public, range(8)))
    together = Barrier(1)
    second = Keyring(tmp_path / "keys").rotate().public
    assert Keyring(tmp_path / "keys").public_keys() == [second, first]
    assert len(list((tmp_path / "keys").iterdir())) == 2
