import pytest

from match_service.runtime import heartbeat
from tests.support.matches import START


class Clock:
    """Stands in for the time module. Setting `wall` alone is a jump."""

    wall, steady = START, 0

    def time_ns(self):
        return self.wall * 10**6

    def monotonic_ns(self):
        return self.steady * 10**6

    def wait(self, time):
        self.wall += time
        self.steady += time

    async def run(self, server, time):
        for _ in range(time // 500):
            self.wait(500)
            await server.timekeeper.tick()


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(heartbeat, "time", clock := Clock())
    return clock
