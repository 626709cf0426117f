"""The short story and its reasons."""

from match_api.v1.log_pb2 import Sight
from match_domain.review.story import Told, short_story, without_reasons
from match_domain.scenes.parts import Line


def test_a_thread_keeps_each_different_reason_and_all_can_be_left_out():
    reasons = ["", "It is late.", "It is late.", "", "It rains."]
    told = Told(Sight(), [Line("Ada steps.", thread="walk", more=", on", reason=reason) for reason in reasons], [])
    assert [one.line.with_reason for one in short_story([told])] == ["Ada steps, on, on, on, on. It is late. It rains."]
    assert [one.line.with_reason for one in short_story([without_reasons(told)])] == ["Ada steps, on, on, on, on."]
