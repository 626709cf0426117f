"""TLS, and the files and rotation of the signing key."""

from datetime import datetime
from ipaddress import ip_address

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from match_service.grpc.server import tls_credentials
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


def self_signed(folder, key):
    name = x509.Name.from_rfc4514_string("CN=hall")
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, datetime(2020, 1, 1), datetime(2120, 1, 1))
    draft = draft.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
    certificate = draft.sign(key, None if isinstance(key, ed25519.Ed25519PrivateKey) else hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "hall.crt").write_bytes(certificate.public_bytes(pem))
    (folder / "hall.key").write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))
    return folder / "hall.crt", folder / "hall.key"


@pytest.mark.parametrize("curve", [None, ec.SECP521R1(), ec.SECP256K1()])
def test_a_certificate_that_grpc_cannot_use_is_refused_with_the_kinds_that_it_can(tmp_path, curve):
    key = ec.generate_private_key(curve) if curve else ed25519.Ed25519PrivateKey.generate()
    with pytest.raises(MatchError, match="RSA, P-256 or P-384"):
        tls_credentials(*self_signed(tmp_path, key))


@pytest.mark.parametrize("curve", [None, ec.SECP384R1()])
def test_the_other_kinds_serve_even_with_a_byte_order_mark(start_server, tmp_path, monkeypatch, curve):
    files = self_signed(tmp_path, ec.generate_private_key(curve) if curve else rsa.generate_private_key(65537, 2048))
    for file in files:
        file.write_text(file.read_text(), encoding="utf-8-sig")
    monkeypatch.setenv("MATCHCTL_CA", str(files[0]))
    assert start_server("", "--tls-cert", files[0], "--tls-key", files[1]).organiser.games()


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
