"""Where two logs part."""

from match_domain.review.comparison import compare
from tests.support.matches import copied, played, short

LOG = played("rex", **short("rex"))


def test_a_log_is_the_same_as_its_copy_but_not_as_its_start():
    assert compare(LOG, copied(LOG)) == (len(LOG), True, [])
    assert compare(LOG, LOG[:5]) == compare(LOG[:5], LOG) == (5, False, [])


def test_a_hash_is_named_only_where_nothing_else_differs():
    other = copied(LOG)
    other[4].hash = bytes(32)
    assert compare(LOG, other) == (4, False, ["hash"])
    other[4].time.seconds += 1
    assert compare(LOG, other) == (4, False, ["time"])
