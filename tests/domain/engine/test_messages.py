import pytest

from match_api.v1.log_pb2 import Action, Cause, Look
from match_domain.engine.messages import read_once


@pytest.mark.parametrize(("length", "readings"), [(10, 1), (1000, 2)])
def test_equal_messages_are_read_once_unless_they_are_too_long_to_keep(length, readings):
    seen = []
    read = read_once(lambda message: seen.append(message) or message.text)
    assert [read(Action(text="x" * length)) for _ in range(2)] == ["x" * length] * 2
    assert len(seen) == readings


def test_two_kinds_with_the_same_bytes_are_read_apart():
    assert list(map(read_once(type), [Action(), Look()])) == [Action, Look]


def test_a_reading_does_not_change_with_the_message_that_it_was_made_from():
    read, cause = read_once(lambda message: message.action), Cause(action=Action(text="first"))
    read(cause)
    cause.action.text = "second"
    assert read(Cause(action=Action(text="first"))).text == "first"
