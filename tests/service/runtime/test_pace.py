"""Streams that are woken together go on one by one."""

import asyncio
from itertools import count, groupby

import pytest

from match_service.runtime import pace as pacing
from match_service.runtime.pace import Pace


def what_happens(streams, leaving=()):
    """Each stream's number as it goes on, and a move in the next turn of the loop. The last stream comes late."""

    async def run():
        pace, happened = Pace(), []

        async def stream(number):
            await pace.turn()
            happened.append(number)
            asyncio.get_running_loop().call_soon(happened.append, "move")

        tasks = [asyncio.create_task(stream(number)) for number in range(streams)]
        await asyncio.sleep(0)
        assert happened == [0]
        for number in leaving:
            tasks[number].cancel()
        await asyncio.wait(tasks)
        await stream(streams)
        return happened

    return asyncio.run(run())


def test_streams_go_on_in_order_with_moves_between_and_one_that_leaves_holds_nobody_up(monkeypatch):
    monkeypatch.setattr(pacing, "thread_time", lambda: 0)
    assert what_happens(5, leaving=[2]) == [0, "move", 1, "move", 3, "move", 4, "move", 5, "move"]


@pytest.mark.parametrize(("seconds_a_turn", "together"), [(0.035, 4), (5, 16)])
def test_a_busy_loop_lets_more_on_in_each_turn(monkeypatch, seconds_a_turn, together):
    monkeypatch.setattr(pacing, "thread_time", count(0, seconds_a_turn).__next__)
    happened = what_happens(1 + 2 * together)
    groups = [len(list(group)) for is_move, group in groupby(happened, lambda one: one == "move") if not is_move]
    assert groups == [1, together, together, 1]


def test_a_patient_stream_waits_for_an_idle_loop_but_not_for_ever(monkeypatch):
    async def run():
        patient, hasty = Pace(patience=1000), Pace(patience=0.01)
        monkeypatch.setattr(pacing, "thread_time", count().__next__)
        turn = patient.turn()
        await hasty.turn()
        assert not turn.done()
        monkeypatch.setattr(pacing, "thread_time", lambda: 0)
        await turn

    asyncio.run(run())
