from urllib.parse import quote

import pytest

from match_domain.engine.errors import MatchError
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
