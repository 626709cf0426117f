"""Streams that are woken together go on one by one."""

import asyncio

from match_service.runtime.pace import Pace


def test_callers_go_on_in_order_with_other_work_between_and_one_that_leaves_holds_nobody_up():
    async def run():
        pace, happened = Pace(), []

        async def stream(number):
            await pace.turn()
            happened.append(number)
            asyncio.get_running_loop().call_soon(happened.append, "move")

        streams = [asyncio.create_task(stream(number)) for number in range(5)]
        await asyncio.sleep(0)
        assert happened == [0]
        streams[2].cancel()
        await asyncio.wait(streams)
        await stream(5)
        return happened

    assert asyncio.run(run()) == [0, "move", 1, "move", 3, "move", 4, "move", 5, "move"]
