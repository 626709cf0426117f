from match_api.v1.log_pb2 import Entry
from match_domain.match.clocks import timestamp
from match_domain.match.state import OpenDecision
from match_domain.tournament.match_time import MatchTime


def time_of(*causes):
    time = MatchTime()
    for at, cause in ((0, {"opening": {}}), *causes):
        time.take(Entry(time=timestamp(at), cause=cause))
    return time


def test_a_seat_is_charged_for_its_decisions_and_not_for_pauses_or_outages():
    time = time_of(
        (10, {"ruling": {"pause": {}}}),
        (110, {"ruling": {"resume": {}}}),
        (115, {"seat": 1, "action": {"decision": 1}}),
        (1000, {"outage": {"since": timestamp(120)}}),
        (1002, {"seat": 2, "timeout": {"decision": 4}}),
    )
    assert (time.pauses, time.used({}, 2000)) == ([(10, 110)], {1: 15, 2: 7})
    assert time.used({1: OpenDecision(6, "place")}, 1005) == {1: 18, 2: 7}


def test_a_pause_ends_with_its_match_and_is_not_inherited_by_a_rewind():
    time = time_of((10, {"ruling": {"pause": {}}}))
    time.take(Entry(time=timestamp(30), cause={"seat": 1, "resignation": {}}, events=[{"full": {"match_ended": {}}}]))
    assert time.pauses == [(10, 30)]
    time.take(Entry(time=timestamp(40), cause={"opening": {}}))
    assert time.pauses == []
