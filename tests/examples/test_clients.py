"""Each example client plays whole matches against a real server."""

import json
import re
import signal
import subprocess
import sys
from itertools import islice

import pytest

from match_api.v1.audit_pb2 import VERDICT_CLEAN
from match_api.v1.log_pb2 import Pause, Reseat, Resume, Rewind, Ruling
from matchctl import Client
from tests.examples.tools import EXAMPLES, need, node, run
from tests.support.matches import short
from tests.support.processes import matchctl
from tests.support.versions import every_version

pytestmark = pytest.mark.slow

GAME = "royal-four-ces"
BOT = [sys.executable, EXAMPLES / "bot.py"]


@pytest.fixture
def start():
    started = []

    def spawn(*command):
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True))
        return started[-1]

    yield spawn
    for process in started:
        with process:
            process.kill()


def create(server, game=GAME, **plan):
    created = server.organiser.create_match(game, options=short(game), **plan)
    return created.match.id, created.tickets


def last_words(process, code=0):
    said = process.stdout.read()
    assert process.wait() == code, said
    return said


def clean_log(server, match_id):
    assert server.organiser.audit(match_id).verdict == VERDICT_CLEAN
    return server.organiser.read_log(match_id)


def all_signed(entries):
    return all(entry.cause.signature for entry in entries if entry.cause.WhichOneof("kind") in ("join", "action"))


def play_a_little(seat):
    for decision in islice(seat.decisions(), 3):
        seat.act(decision.actions[0])
    next(seat.decisions())


@every_version
def test_the_node_client_plays_and_signs_any_game(server, start, tmp_path, game, version):
    command = node("client.mjs")
    match_id, tickets = create(server, game, rules_version=version)
    for process in [start(*command, ticket) for ticket in tickets]:
        assert f"Match {match_id} is over." in last_words(process)
    assert all_signed(clean_log(server, match_id))
    matchctl("export", match_id, "-o", tmp_path / "log.jsonl", env=server.env)
    assert run(*node("verify.mjs"), tmp_path / "log.jsonl").returncode == 0


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM], ids=["crash", "shutdown"])
def test_the_node_client_resumes_after_a_lost_connection(start, own_server, stop):
    match_id, (theirs, mine) = create(own_server)
    process = start(*node("client.mjs"), theirs)
    with Client() as client, client.join(mine) as seat:
        play_a_little(seat)
        own_server.process.send_signal(stop)
        own_server.process.communicate()
        own_server.start()
        seat.play()
    assert "Lost the connection" in last_words(process)
    assert all_signed(clean_log(own_server, match_id))


def test_the_node_client_plays_on_through_rulings(server, start):
    command = node("client.mjs")
    match_id, (theirs, mine) = create(server, hold=True)
    first = start(*command, theirs)

    def rule(match_id, **kind):
        return server.organiser.rule(match_id, Ruling(reason="An appeal", **kind))

    with Client() as client, client.join(mine) as seat:
        play_a_little(seat)
        assert "ask the organiser to reseat you" in last_words(start(*command, theirs), code=1)
        (theirs,) = rule(match_id, reseat=Reseat(seat=1)).tickets
        assert "Error: " in last_words(first, code=1)
        second = start(*command, theirs)
        assert "Joined" in second.stdout.readline()
        rule(match_id, pause=Pause())
        rule(match_id, resume=Resume())
        play_a_little(seat)
        fork_id = rule(match_id, rewind=Rewind(at=6)).fork.id
        seat.play()
    assert f"Match {fork_id} is over." in last_words(second)
    matchctl("rule", "release", fork_id, "--reason", "The round is over", env=server.env)
    assert all_signed(clean_log(server, fork_id))


def test_the_node_client_refuses_a_server_with_another_key(server):
    match_id, (ticket, _) = create(server)
    ran = run(*node("client.mjs"), re.sub(r"\.\w+@", f".{'0' * 32}@", ticket))
    assert (ran.returncode, ran.stderr) == (1, "Error: The match is signed by another key than the ticket names.\n")
    assert server.organiser.view(match_id).match.entries == 1


def test_the_python_bot_plays_for_the_zones(server, start):
    created = server.organiser.create_match(GAME, options={"max_turns": "20"})
    for process in [start(*BOT, ticket) for ticket in created.tickets]:
        assert f"Match {created.match.id} is over." in last_words(process)
    entries = clean_log(server, created.match.id)
    assert all_signed(entries)
    # Seat 1's targets are up the board and seat 2's down it. Random moves would go both ways.
    moves = [(entry.cause.seat, entry.cause.action.choice.royal_four_ces.move) for entry in entries]
    gains = [(int(move.target[1:]) - int(move.origin[1:])) * (3 - 2 * seat) for seat, move in moves if move.origin]
    assert gains.count(1) > 3 * gains.count(-1)


def test_the_python_bot_finishes_a_game_that_it_does_not_know(server, start):
    match_id, (theirs, mine) = create(server, "4789")
    process = start(*BOT, theirs)
    with Client() as client, client.join(mine) as seat:
        seat.play()
    assert "plays it at random" in last_words(process)
    clean_log(server, match_id)


@pytest.mark.parametrize(("example", "advice"), [("bot.py", "not a whole ticket"), ("client.mjs", "Usage")])
def test_a_broken_ticket_gets_a_sentence(example, advice):
    ran = run(*(BOT if example == "bot.py" else node(example)), "seat1.oops")
    assert ran.returncode != 0
    assert advice in ran.stderr
    assert len(ran.stderr.splitlines()) <= 2


def test_grpcurl_plays_a_match_through_reflection(server):
    need("grpcurl", "jq")
    ran = run(EXAMPLES / "grpcurl.sh", env=server.env)
    assert ran.returncode == 0, ran.stderr
    created, *steps, result, audit = ran.stdout.splitlines()
    entries = clean_log(server, created.removeprefix("Created match ").rstrip("."))
    assert len(steps) == sum(bool(entry.cause.seat) for entry in entries)
    assert json.loads(result.removeprefix("Result: "))["ending"] in ("ENDING_CAP", "ENDING_RULES")
    assert audit == "Audit: VERDICT_CLEAN"
