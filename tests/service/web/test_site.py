"""Where the pages are said to be."""

import re

import pytest
import segno

from match_service.web import site
from match_service.web.qr import qr_path, qr_squares
from match_service.web.site import Site, reachable_address
from matchctl import MatchError


@pytest.mark.parametrize(
    ("words", "url"),
    [
        (["8080"], "http://192.168.1.20:8080"),
        ([":8080"], "http://192.168.1.20:8080"),
        (["[::]:8080"], "http://192.168.1.20:8080"),
        (["[::1]:8080"], "http://[::1]:8080"),
        (["Hall.local:8080"], "http://hall.local:8080"),
        (["8080", "HTTPS://Games.example.org:443/Spring/"], "https://games.example.org/Spring"),
    ],
)
def test_links_name_an_address_that_a_phone_can_use(words, url, monkeypatch):
    monkeypatch.setattr(site, "_interfaces", lambda: [("lo", "127.0.0.1"), ("wlan0", "192.168.1.20")])
    assert Site.parse(*words).url(8080, tls=False) == url


def test_the_machines_own_interfaces_give_an_address():
    assert re.fullmatch(r"https://(?!0\.)[\d.]+:8443", Site.parse("8443").url(8443, tls=True))


def test_the_halls_network_comes_before_the_other_interfaces():
    ranked = [
        ("wlan0", "192.168.1.20"),
        ("eth0", "10.1.2.3"),
        ("virbr0", "192.168.122.1"),
        ("docker0", "172.17.0.1"),
        ("eth1", "169.254.7.7"),
        ("lo", "127.0.0.1"),
    ]
    assert [reachable_address(reversed(ranked[best:])) for best in range(6)] == [address for _, address in ranked]
    assert reachable_address([]) == "127.0.0.1"


@pytest.mark.parametrize(
    "words", [["hall"], ["99999"], ["http://a:1"], ["80", "example.org"], ["80", "https://a/?b"], ["80", "", ["*"]]]
)
def test_a_wrong_address_is_answered_with_an_example(words):
    with pytest.raises(MatchError, match="Write"):
        Site.parse(*words)


def test_a_site_answers_to_its_own_names_and_those_that_no_stranger_can_hold():
    hall = Site.parse("8080", "https://games.example.org/spring")
    ours = ["192.168.1.20:8080", "[::1]:80", "localhost", "laptop:8080", "Laptop.local.", "games.example.org"]
    theirs = ["example.org", "games.example.org.example.com", "127.0.0.1.example.com:8080", "local.example.com"]
    assert [host for host in ours + theirs if hall.answers_to(host)] == ours


def test_a_qr_codes_path_fills_its_dark_squares_inside_a_border():
    link = "http://192.168.1.20:8080"
    size, path = qr_path(link)
    runs = [tuple(map(int, run)) for run in re.findall(r"M(\d+) (\d+)h(\d+)v1h-\3z", path)]
    matrix = segno.make_qr(link, error="m", mask=2).matrix
    dark = {(x + 4, y + 4) for y, row in enumerate(matrix) for x, square in enumerate(row) if square}
    assert {(x + step, y) for x, y, length in runs for step in range(length)} == dark
    assert size == len(qr_squares(link)) == len(matrix) + 8
