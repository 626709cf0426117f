"""TLS, and the files and rotation of the signing key."""

import pytest
import trustme

from matchctl import Client, MatchError
from tests.support.processes import matchctl, spawn
from tests.support.wire import Table


@pytest.fixture
def tls(tmp_path, monkeypatch):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "key.pem")
    monkeypatch.setenv("MATCHCTL_CA", str(tmp_path / "ca.pem"))
    return "--tls-cert", tmp_path / "cert.pem", "--tls-key", tmp_path / "key.pem"


def test_a_ticket_from_a_tls_server_plays_over_tls(start_server, tls, monkeypatch):
    server = start_server("", *tls)
    tickets = server.organiser.create_match("4789").tickets
    assert "@tls://127.0.0.1:" in tickets[0]
    with Client() as client:
        first, second = map(client.join, tickets)
        first.resign()
        assert (list(second.decisions()), second.result.winners) == ([], [2])
    with Client(server.address.removeprefix("tls://")) as plain, pytest.raises(MatchError, match="write tls://"):
        plain.games()
    monkeypatch.delenv("MATCHCTL_CA")
    with Client(server.address) as wary, pytest.raises(MatchError, match="MATCHCTL_CA"):
        wary.games()


def test_serving_is_refused_before_it_starts_without_sound_tls(tls, tmp_path):
    assert "--insecure" in matchctl("serve", "--listen", "0.0.0.0:0", code=2).err
    assert "both" in matchctl("serve", *tls[:2], code=2).err
    assert "not a PEM certificate" in matchctl("serve", *tls[:3], tmp_path / "ca.pem", code=2).err


def test_a_key_that_others_can_read_is_not_served_with(home):
    matchctl("key")
    (home / "keys" / "server.key").chmod(0o644)
    assert "chmod 600" in matchctl("serve", "--listen", "127.0.0.1:0", code=2).err


def test_old_and_running_matches_outlive_a_rotation(own_server):
    finished, running = Table(own_server), Table(own_server).advance(3)
    finished.resign(1)
    old = matchctl("key", env=own_server.env).out.strip()
    new = matchctl("key", "--rotate", env=own_server.local).out.strip()
    assert matchctl("key", "--all", env=own_server.env).out.split() == [new, old]
    later = Table(own_server)
    own_server.restart()
    for table in (running, later):
        table.through(own_server).advance(3).resign(1)
    fork = own_server.organiser.fork(finished.id, 3, playout="greedy").match.id
    for match_id, key in ((finished.id, old), (running.id, old), (later.id, new), (fork, new)):
        report = matchctl("audit", match_id, "--server-key", key, "--json", env=own_server.env).record
        assert report["verdict"] == "clean"
    matchctl("audit", "--all", "--server-key", new, env=own_server.env, code=1)
    matchctl("audit", "--all", "--server-key", new, "--server-key", old, env=own_server.env)


def test_a_replica_with_no_keys_does_not_start_on_others_live_matches(own_server, home):
    Table(own_server)
    _, refusal = (process := spawn("serve", "--listen", "127.0.0.1:0", "--store", own_server.store)).communicate(
        timeout=60
    )
    assert process.returncode == 2
    assert "Copy that folder" in " ".join(refusal.split())
    assert not (home / "keys").exists()
