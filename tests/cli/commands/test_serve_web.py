"""`serve --web` as its operator meets it."""

import os
import re
import socket
import ssl
from contextlib import closing, suppress
from http.client import HTTPSConnection

import pytest
import trustme

from match_service.web.qr import qr_squares
from tests.support.connect import MATCH_SERVICE, RefusedError, Stream, call
from tests.support.processes import matchctl, spawn
from tests.support.wire import Table

URL = "http://192.168.1.20:8080"
SERVE = ("serve", "--listen", "127.0.0.1:0", "--web", "127.0.0.1:0")


def on_a_terminal(*words):
    """What a server shows as it starts, and its log."""
    pty = pytest.importorskip("pty")
    screen, output = pty.openpty()
    with spawn(*words, stdout=output, env={"NO_COLOR": "1", "PYTHONUTF8": "1"}) as process:
        os.close(output)
        log, shown = process.stderr.readline(), b""
        process.terminate()
        with suppress(OSError):
            while more := os.read(screen, 65536):
                shown += more
        os.close(screen)
        log += process.stderr.read()
    assert process.returncode == 0, log
    return re.sub(r"\x1b\[[\d;]*m", "", shown.decode()), log


def test_a_first_organiser_is_shown_a_qr_code_and_once_a_link_that_signs_in(threaded_server):
    replica = threaded_server(web=True)
    matchctl("token", "--revoke", "judge", "--store", replica.store)
    words = (*SERVE, "--web-url", URL, "--store", replica.store)
    shown, log = on_a_terminal(*words)
    (token,) = re.findall(rf"{URL}/console#(token\.\w+)", shown)
    assert call(replica.web, "ListOrganisers", {}, token) == {"organisers": ["organiser"]}
    assert token not in log
    lines = [line for line in shown.splitlines() if line and set(line) <= set(" ▀▄█")]
    rows = [[mark in dark for mark in line] for line in lines for dark in ("▀█", "▄█")]
    assert rows[:-1] == qr_squares(URL)

    again, _ = on_a_terminal(*words)
    assert (f"{URL}/console#TOKEN" in again, "token." in again) == (True, False)


def test_output_that_may_be_kept_has_no_credential():
    with spawn(*SERVE) as process:
        process.stderr.readline()
        process.terminate()
        shown = process.stdout.read()
    assert re.match(r"Listening on \S+\nPlayers and spectators open http://127.0.0.1:\d+\nOnly this machine", shown)
    assert matchctl("token", "--list").out == ""


def test_a_stop_ends_each_stream_with_an_error_to_retry_on(start_server):
    server = start_server("", "--web", "127.0.0.1:0", "--verbose")
    table = Table(server)
    with Stream(server.facts["web"], "Watch", {}, credential=table.tickets[1]) as stream:
        next(stream)
        server.process.terminate()
        with pytest.raises(RefusedError) as caught:
            next(stream)
    server.process.communicate()
    assert (caught.value.code, caught.value.reason, server.process.returncode) == ("unavailable", "UNAVAILABLE", 0)
    assert f'"method": "Watch", "reason": "CANCELLED", "match": "{table.id}"' in server.log
    assert table.tickets[1].split(".")[2] not in server.log


def test_the_pages_use_the_servers_certificate(start_server, tmp_path, monkeypatch):
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trusting)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem := tmp_path / "server.pem")
    monkeypatch.setenv("MATCHCTL_CA", str(tmp_path / "ca.pem"))
    server = start_server("", "--web", "127.0.0.1:0", "--tls-cert", pem, "--tls-key", pem)
    with closing(HTTPSConnection(server.web.removeprefix("https://"), context=trusting, timeout=30)) as connection:
        connection.request("POST", f"/{MATCH_SERVICE}/ListGames", b"{}", {"content-type": "application/json"})
        assert b'"royal-four-ces"' in connection.getresponse().read()


def test_a_wrong_start_names_the_way_out():
    assert "--insecure if you trust the hall's network" in matchctl("serve", "--web", "8080", code=2).err
    assert "Add --web PORT" in matchctl("serve", "--web-url", URL, code=2).err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        second = spawn(*SERVE, "--web", f"127.0.0.1:{taken.getsockname()[1]}")
        assert "Choose another with --web" in second.communicate(timeout=60)[1]
    assert second.returncode == 2
