import pytest

from match_api.v1.games_pb2 import MatchEnded, PlayBegan, SeatLeft
from match_domain.engine.events import EventHandlers, ForeignEventError


def test_an_event_finds_its_handler_by_its_type():
    handlers, state = EventHandlers(), []
    handlers.on(SeatLeft)(lambda state, event: state.append(event.seat))
    handlers.changes_nothing(PlayBegan)
    for event in (SeatLeft(seat=2), PlayBegan(), SeatLeft(seat=3)):
        handlers[type(event)](state, event)
    assert state == [2, 3]
    with pytest.raises(ForeignEventError, match=r"no handler for the event match_api\.v1\.MatchEnded"):
        handlers[MatchEnded]


def test_a_second_handler_for_one_event_is_refused():
    handlers = EventHandlers()
    handlers.changes_nothing(PlayBegan)
    with pytest.raises(TypeError, match="PlayBegan has two handlers"):
        handlers.on(PlayBegan)(lambda state, event: None)
