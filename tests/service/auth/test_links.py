from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from match_domain.engine.errors import MatchError
from match_service.auth import limits
from match_service.auth.caller import account_of
from match_service.auth.links import Link, is_link

LINK = Link(2048, "0123456789abcdef", "5" * 32, "f" * 32, "tls://[::1]:50051")


@pytest.mark.parametrize(
    "text",
    [str(LINK), f" {LINK}\n".upper(), f"http://hall.test:8080/me#{LINK}", f"https://a.test/me#{quote(str(LINK))}"],
)
def test_a_link_is_read_alone_or_from_its_url(text):
    assert is_link(text)
    assert Link.parse(text) == LINK


def test_a_link_that_is_cut_short_is_refused_without_its_secret():
    with pytest.raises(MatchError, match="not a whole link") as refusal:
        Link.parse(str(LINK)[:70])
    assert LINK.secret not in refusal.value.message + repr(LINK)


@pytest.mark.parametrize("store_kind", ["sqlite"])
@pytest.mark.parametrize("method", ["GetPlace", "ListTournaments", "ListGames"])
def test_links_that_are_made_up_share_one_rate_and_leave_a_proven_one_alone(
    threaded_server, desk_at, monkeypatch, method
):
    desk = desk_at(threaded_server(rate=5))
    cup, reasons = desk.cup(1), []
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: 0.0))
    cup.place(1)
    for number in range(15):
        try:
            desk.call(method, str(replace(Link.parse(cup.links[1]), secret=f"{number:032x}")))
        except MatchError as error:
            reasons.append(error.reason)
    assert reasons[-1] == "TOO_FAST"
    assert cup.place(1).player.number == 1


def test_a_link_is_one_caller_however_it_is_written():
    others = (f"http://hall.test/me#{LINK}", str(replace(LINK, fingerprint="0" * 32, address="")).upper())
    assert {account_of(text) for text in others} == {account_of(str(LINK))}
