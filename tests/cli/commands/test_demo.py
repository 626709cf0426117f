"""`demo`, as a newcomer runs it."""

import re

from tests.support.processes import finish, matchctl, spawn


def test_the_demo_does_it_all_in_two_screens_and_its_suggestions_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = finish(spawn("demo"))
    assert re.search(
        r"(?s)over gRPC.*Replay.*Fork.*: clean, all.*The copy: faulty.*tops the standings. Audit: clean.*Try next",
        shown,
    )
    assert len(shown.splitlines()) < 64
    for line in shown.partition("Try next\n")[2].splitlines():
        assert matchctl(*line.replace("-n 100", "-n 2").split()[1:]).out
    assert matchctl("token", "--list").out == ""
