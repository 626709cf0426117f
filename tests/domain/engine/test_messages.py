import pytest

from match_api.v1.log_pb2 import Action
from match_domain.engine.messages import Readings


@pytest.mark.parametrize(("length", "times"), [(10, 1), (1000, 2)])
def test_equal_messages_are_read_once_unless_they_are_too_long_to_keep(length, times):
    seen = []
    readings = Readings(Action, lambda action: seen.append(action) or action.text)
    assert [readings[Action(text="x" * length).SerializeToString()] for _ in range(2)] == ["x" * length] * 2
    assert len(seen) == times


def test_readings_stay_right_and_do_not_grow_without_end():
    readings, numbers = Readings(Action, lambda action: action.decision), list(range(10_000))
    assert [readings[Action(decision=number).SerializeToString()] for number in numbers] == numbers
    assert 0 < len(readings) < 5000
