import pickle

import pytest

from match_api.v1.games_pb2 import MatchEnded, PlayBegan, SeatLeft
from match_domain.engine.events import Emitted, EventHandlers, ForeignEventError
from match_domain.engine.messages import Made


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


def test_a_handler_is_given_the_same_reading_whether_or_not_the_event_recurs():
    handlers, state = EventHandlers(), []
    handlers.on_reading(SeatLeft, lambda event: -event.seat)(list.append)
    seat_left = handlers.recurring(SeatLeft)
    handlers[SeatLeft](state, SeatLeft(seat=2))
    seat_left(seat=2).handler(state, seat_left(seat=2).reading)
    assert state == [-2, -2]
    assert seat_left(seat=2) is seat_left(seat=2)


def test_a_recurring_event_is_pickled_as_a_plain_one():
    handlers = EventHandlers()
    handlers.changes_nothing(PlayBegan)
    assert pickle.loads(pickle.dumps(handlers.recurring(PlayBegan)().event)) == Emitted(PlayBegan(), None, None)


def test_only_so_many_made_things_are_kept():
    made = Made(lambda number: [number], most=3)
    assert made[1] is made[1]
    assert [made[number] for number in range(10)] == [[number] for number in range(10)]
    assert len(made) <= 3
