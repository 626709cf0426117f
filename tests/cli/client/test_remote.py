"""The client's way to a server: dead connections, proxies, certificates and closing."""

import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import datetime
from threading import Event, Thread

import grpc
import pytest
import trustme

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Note, Ruling
from match_api.v1.service_pb2_grpc import MatchServiceStub
from matchctl import Client, MatchError
from matchctl.client import remote
from tests.faults.relay import Relay
from tests.support.processes import Server

GAME = "royal-four-ces"


def port_of(server):
    return int(server.address.rpartition(":")[2])


def refusal(address):
    with Client(address) as client, pytest.raises(MatchError) as refused:
        client.games()
    return refused.value.message


@pytest.mark.slow
def test_both_ends_give_up_a_connection_that_has_gone_silent(server):
    """With gRPC's own minute for the answer to a ping, neither would do so before the waits run out."""
    match_id = server.organiser.create_match(GAME).match.id
    with (
        ThreadPoolExecutor() as pool,
        closing(Relay([port_of(server)])) as ours,
        closing(Relay([port_of(server)])) as theirs,
        Client(ours.address) as client,
        grpc.insecure_channel(theirs.address, [("grpc.enable_http_proxy", 0)]) as never_pings,
    ):
        updates, news = client.watch(match_id), MatchServiceStub(never_pings).Watch(api.WatchRequest(match_id=match_id))
        next(updates), next(news)
        swallowed = Event()
        ours.passes, theirs.passes = lambda _: swallowed.set(), lambda _: False
        server.organiser.rule(match_id, Ruling(reason="Unheard", note=Note()))
        assert swallowed.wait(30)
        ours.passes = lambda _: True
        resumed, dropped = pool.submit(next, updates), pool.submit(list, news)
        assert resumed.result(timeout=40).sight.cause.ruling.reason == "Unheard"
        assert dropped.exception(timeout=45).code() == grpc.StatusCode.UNAVAILABLE


@pytest.fixture
def proxy(monkeypatch):
    """A proxy that forbids everything, and a client that takes loopback for another machine."""
    for name in ("grpc_proxy", "https_proxy", "http_proxy", "no_proxy", "no_grpc_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(remote, "is_loopback", lambda _: False)

    def forbid():
        with suppress(OSError):
            while True:
                with listener.accept()[0] as caller:
                    caller.recv(4096)
                    caller.sendall(b"HTTP/1.1 403 Forbidden\r\n\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        Thread(target=forbid, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        listener.shutdown(socket.SHUT_RDWR)


@pytest.mark.parametrize("variable", ["http_proxy", "https_proxy", "grpc_proxy"])
def test_a_proxy_that_is_in_the_way_is_named_with_the_way_round_it(server, proxy, monkeypatch, variable):
    monkeypatch.setenv(variable, f"http://ada:secret@{proxy}")
    told = refusal(server.address)
    assert f"the proxy {proxy}, which {variable} names" in told
    assert ("403" in told, "secret" in told, "no_grpc_proxy=127.0.0.1" in told) == (True, False, True)
    monkeypatch.setenv("no_grpc_proxy", "127.0.0.1")
    with Client(server.address) as client:
        assert client.games()


def test_a_proxy_is_blamed_only_if_it_was_used(server, proxy, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nowhere = f"127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("http_proxy", f"http://{nowhere}")
        assert f"the proxy {nowhere}, which http_proxy names" in refusal(server.address)
        monkeypatch.setenv("http_proxy", f"http://{proxy}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert "proxy" not in refusal(nowhere)


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    """The address of a server with TLS, and its authority's certificate."""
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "both.pem")
    flags = ("--tls-cert", folder / "both.pem", "--tls-key", folder / "both.pem")
    with closing(Server(folder / "home", *flags)) as running:
        yield running.address, authority.cert_pem.bytes().decode()


@pytest.fixture
def trust(tmp_path, monkeypatch):
    monkeypatch.setenv("MATCHCTL_CA", str(tmp_path / "ca.crt"))
    return (tmp_path / "ca.crt").write_bytes


@pytest.mark.parametrize("saved_as", ["utf-8-sig", "utf-16", "der"])
def test_an_authority_is_trusted_however_its_certificate_was_saved(secured, trust, saved_as):
    address, pem = secured
    trust(ssl.PEM_cert_to_DER_cert(pem) if saved_as == "der" else pem.replace("\n", "\r\n").encode(saved_as))
    with Client(address) as client:
        assert client.games()


@pytest.mark.parametrize(
    "content", [None, b"", b"hello", b"-----BEGIN CERTIFICATE-----\nAA\n-----END CERTIFICATE-----"]
)
def test_a_file_that_holds_no_certificate_is_named(secured, trust, content):
    if content is not None:
        trust(content)
    with pytest.raises(MatchError, match=r"MATCHCTL_CA names .*ca\.crt, which (cannot be read|holds no certificate)"):
        Client(secured[0]).games()


def test_each_failure_of_tls_is_told_apart(secured, server, trust):
    address, pem = secured
    trust(pem.encode())
    assert "not made out to localhost" in refusal(address.replace("127.0.0.1", "localhost"))
    assert f"does not use TLS. Write {server.address}" in refusal(f"tls://{server.address}")
    trust(trustme.CA().cert_pem.bytes())
    assert "not from the authority in MATCHCTL_CA" in refusal(address)


def test_an_expired_certificate_is_called_so(start_server, trust, tmp_path):
    authority, both = trustme.CA(), tmp_path / "both.pem"
    expired = authority.issue_cert("127.0.0.1", not_before=datetime(2019, 1, 1), not_after=datetime(2020, 1, 1))
    expired.private_key_and_cert_chain_pem.write_to_path(both)
    trust(authority.cert_pem.bytes())
    assert "has expired" in refusal(start_server("", "--tls-cert", both, "--tls-key", both).address)


def closed_error(future):
    error = future.exception(timeout=30)
    return isinstance(error, MatchError) and (error.reason, error.message)


CLOSED = ("UNAVAILABLE", "The client has been closed.")


def test_closing_a_client_ends_the_calls_of_other_threads_with_one_error(server, tmp_path):
    def call_again_and_again(client, began):
        while client.games():
            began.set()

    with ThreadPoolExecutor(5) as pool:
        for _ in range(10):
            created, client, began = server.organiser.create_match(GAME), Client(server.address), Event()
            seat = client.join(created.tickets[0], receipts=tmp_path)
            waits = [pool.submit(list, waiting) for waiting in (seat.decisions(), client.watch(created.match.id))]
            waits.append(pool.submit(call_again_and_again, client, began))
            assert began.wait(30)
            closes = [pool.submit(client.close) for _ in range(2)]
            assert [close.exception(timeout=30) for close in closes] == [None, None]
            assert list(map(closed_error, waits)) == [CLOSED] * 3
        assert closed_error(pool.submit(client.games)) == CLOSED


def test_a_function_that_is_no_bot_is_told_what_a_bot_takes(server):
    with Client() as client, pytest.raises(MatchError, match=r"\(known, seat, rng\)") as refused:
        client.join(server.organiser.create_match(GAME).tickets[0]).play(lambda decision: decision.actions[0])
    assert refused.value.reason == "BAD_REQUEST"
