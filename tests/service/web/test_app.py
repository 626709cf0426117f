"""The files, and who may ask for what."""

import gzip

import pytest

from match_service.web import server as web_server
from match_service.web.site import Site
from match_service.web.static import ASSETS, read_assets
from tests.support.connect import MATCH_SERVICE, fetch

SCRIPT = b"export const cards = [];\n" * 50
LIST_GAMES = f"/{MATCH_SERVICE}/ListGames"


@pytest.fixture
def url(threaded_server, tmp_path, monkeypatch):
    assets = tmp_path / "assets"
    (assets / "table").mkdir(parents=True)
    files = {
        "hall.html": b"hall",
        "play.html": b"play",
        "table/cards.js": SCRIPT,
        "notes.txt": b"",
        "../beside.js": b"",
    }
    for name, content in files.items():
        (assets / name).write_bytes(content)
    monkeypatch.setattr(web_server, "ASSETS", assets)
    return threaded_server(web=True).web


def test_pages_and_assets_are_at_their_paths_and_nothing_else_is(url):
    assert [fetch(url, path).body for path in ("/", "/hall", "/play?from=qr")] == [b"hall", b"hall", b"play"]
    assert fetch(url, "/play").headers["content-type"] == "text/html; charset=utf-8"
    assert fetch(url, "/assets/table/cards.js").headers["content-type"] == "text/javascript; charset=utf-8"
    assert [fetch(url, path).headers["location"] for path in ("/play/", "/Play")] == ["../play", "./play"]
    for path in ("notes.txt", "table", "", "../beside.js", "%2e%2e/beside.js", "..%5cbeside.js", "%00"):
        assert fetch(url, f"/assets/{path}").status == 404


def test_a_file_is_compressed_for_those_who_take_that_and_sent_only_once(url):
    def get(**headers):
        return fetch(
            url, "/assets/table/cards.js", headers={name.replace("_", "-"): it for name, it in headers.items()}
        )

    compressed = get(accept_encoding="br, gzip")
    assert (compressed.headers["content-encoding"], gzip.decompress(compressed.body)) == ("gzip", SCRIPT)
    assert get().body == get(accept_encoding="gzip;q=0").body == SCRIPT
    assert get(if_none_match=compressed.headers["etag"]).status == 304
    assert get(if_none_match=fetch(url, "/play").headers["etag"]).status == 200
    head = fetch(url, "/play", method="HEAD")
    assert (head.status, head.headers["content-length"]) == (200, "4")


def test_every_answer_forbids_other_origins_inline_code_and_framing(url):
    called = fetch(url, LIST_GAMES, b"{}", {"content-type": "application/json"})
    assert called.headers["cache-control"] == "no-store"
    for headers in (called.headers, fetch(url, "/").headers, fetch(url, "/lost").headers):
        policy = dict(rule.split(maxsplit=1) for rule in headers["content-security-policy"].split(";"))
        assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
        assert policy["script-src"] == policy["style-src"] == policy["connect-src"] == "'self'"
        assert (headers["referrer-policy"], headers["x-content-type-options"]) == ("no-referrer", "nosniff")


def test_every_file_among_the_real_assets_is_of_a_kind_that_is_served():
    files = {f"/assets/{file.relative_to(ASSETS).as_posix()}" for file in ASSETS.rglob("*.*")}
    assert {name for name in files - set(read_assets(ASSETS)) if not name.endswith(".d.ts")} == set()


def test_only_a_named_site_may_call_from_its_own_pages(threaded_server):
    url = threaded_server(web=Site.parse("127.0.0.1:0", origins=["HTTPS://Club.example:443/"])).web
    headers = "authorization,content-type,matchctl-route"
    asking = {"access-control-request-method": "POST", "access-control-request-headers": headers}
    for origin, allowed in (("https://club.example", "https://club.example"), ("https://other.example", None)):
        before = fetch(url, LIST_GAMES, None, asking | {"origin": origin}, "OPTIONS")
        called = fetch(url, LIST_GAMES, b"{}", {"content-type": "application/json", "origin": origin})
        assert [each.headers["access-control-allow-origin"] for each in (before, called)] == [allowed, allowed]
        assert before.status == (200 if allowed else 400)
    # A browser sends these without asking first.
    for kind in ("text/plain", "application/x-www-form-urlencoded", "multipart/form-data", ""):
        assert fetch(url, LIST_GAMES, b"{}", {"content-type": kind}).status == 415


def test_a_strangers_name_for_this_machine_is_refused(hall):
    refused = fetch(hall.web, LIST_GAMES, b"{}", {"content-type": "application/json", "host": "stranger.example.org"})
    assert (refused.status, b"--web-url" in refused.body) == (421, True)
