"""The examples that speak Connect play whole matches against a real server."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from match_api.v1.audit_pb2 import VERDICT_CLEAN
from tests.examples.tools import EXAMPLES, need, run

pytestmark = pytest.mark.slow


def test_curl_plays_a_match(threaded_server):
    need("curl", "jq")
    server = threaded_server(web=True)
    ran = run(EXAMPLES / "curl.sh", server.web, env={"MATCHCTL_TOKEN": server.token})
    assert ran.returncode == 0, ran.stderr
    created, *moves, result, audit = ran.stdout.splitlines()
    entries = server.organiser.read_log(created.removeprefix("Created match ").rstrip("."))
    assert len(moves) == sum(entry.cause.HasField("action") for entry in entries) == 3
    assert json.loads(result.removeprefix("Result: "))["winners"] == [1]
    assert audit == "Audit: VERDICT_CLEAN"

    refused = run(EXAMPLES / "curl.sh", server.web, env={"MATCHCTL_TOKEN": "token.made-up"})
    assert (refused.returncode, "BAD_CREDENTIAL: This token" in refused.stderr) == (1, True)


def test_fetch_plays_every_seat_of_a_match(threaded_server):
    need("node")
    server = threaded_server(web=True)
    created = server.organiser.create_match("royal-four-ces", options={"max_turns": "2"})

    def play(ticket):
        return run("node", EXAMPLES / "fetch.mjs", server.web, ticket)

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(play, created.tickets)
    assert (first.returncode, second.returncode, first.stderr + second.stderr) == (0, 0, "")
    assert first.stdout == second.stdout
    assert json.loads(first.stdout.removeprefix("Result: "))["ending"] in ("ENDING_CAP", "ENDING_RULES")
    assert server.organiser.audit(created.match.id).verdict == VERDICT_CLEAN

    broken = play("seat1.oops")
    assert (broken.returncode, broken.stderr[:26]) == (1, "That is not a whole ticket")
