"""A user's own bot, on each command that takes one."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from match_api.v1 import service_pb2 as api
from matchctl import Client, MatchError, Position
from matchctl.client import simulating
from tests.support.processes import matchctl

BOTS = """
import os, pathlib, sys
from match_api.friends.v1 import friends_pb2 as pb

def anything(known, seat, rng):
    pathlib.Path(f"pid-{os.getpid()}").touch()
    return rng.choice(known.legal_actions(seat))

def raises(known, seat, rng):
    return 1 / 0

def misuses(known, seat, rng):
    known.apply(seat, pb.PassTurn())

def quits(known, seat, rng): sys.exit(0)
def forgets(known, seat, rng): known.legal_actions(seat)[0]
def cheats(known, seat, rng): return pb.PlayFriend(card="Nobody")
def short(known): pass
def unmade(known, seat, rng): return pb.DrawCard
"""
CHATTY = """
print("loaded")

def first(known, seat, rng):
    print("thinking", end="")
    return known.legal_actions(seat)[0]
"""


@pytest.fixture
def store_kind():
    return "sqlite"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [one for one in sys.path if one])
    Path("kit").mkdir()
    for name, text in {"mine": BOTS, "kit/deep": BOTS, "broken": "import absent_library", "json": BOTS}.items():
        Path(f"{name}.py").write_text(text)
    yield
    for name in ("mine", "kit", "kit.deep", "deep", "chatty"):
        sys.modules.pop(name, None)


def games(*flags, count=3, env=None):
    records = matchctl("simulate", "friends", "-n", count, "--seed", 5, "--json", *flags, env=env).records
    return [(one["entries"], one["winners"]) for one in records]


@pytest.mark.parametrize("name", ["mine:anything", "kit.deep:anything", "kit/deep.py:anything"])
def test_a_bot_is_found_in_the_present_folder_and_is_handed_the_matchs_generator(name):
    assert games("--bot", name, "--bot", "greedy") == games("--bot", "random", "--bot", "greedy") != games()


def test_what_a_bot_prints_is_kept_out_of_the_json():
    Path("chatty.py").write_text(CHATTY)
    ran = matchctl("simulate", "friends", "--seed", 5, "--json", "--bot", "chatty:first")
    assert (ran.record["status"], ran.err.startswith("loaded\nthinkingthinking")) == ("finished", True)


def test_every_core_gives_the_same_matches_as_one(monkeypatch):
    monkeypatch.setattr(simulating, "_SECONDS_WORTH_A_POOL", 0)
    monkeypatch.setattr(simulating, "usable_cores", lambda: 1)
    alone = games("--bot", "mine:anything", count=12)
    assert len(list(Path().glob("pid-*"))) == 1
    monkeypatch.setattr(simulating, "usable_cores", lambda: 2)
    assert games("--bot", "mine:anything", count=12) == alone
    assert len(list(Path().glob("pid-*"))) > 1
    newest = matchctl("list", "--json").records[0]["id"]
    assert matchctl("audit", newest, "--json").record["verdict"] == "clean"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        (
            "mine:raises",
            "raised ZeroDivisionError at mine.py, line 10: division by zero. That was in match 1 of --seed 5.",
        ),
        ("mine:misuses", "raised MatchError at mine.py, line 13: This position lacks what is hidden"),
        ("mine:quits", "raised SystemExit"),
        ("mine:forgets", "returned None, not one of known.legal_actions(seat)."),
        ("mine:cheats", 'returned PlayFriend(card: "Nobody"), not one of'),
        ("mine:unmade", "DrawCard is a class, not an action. Make one, as in DrawCard()."),
        ("mine:short", "three arguments"),
        ("mine:os", "three arguments"),
        ("mine:anyting", "Did you mean 'anything'?"),
        ("mine", "package.module:function"),
        ("absent.deep:anything", "no module 'absent.deep'"),
        ("absent.py:anything", "no module 'absent.py'"),
        ("../:anything", "neither a module's name"),
        ("broken:anything", "raised ModuleNotFoundError at broken.py, line 1: No module named 'absent_library'"),
        ("json:anything", "Rename it"),
    ],
)
def test_a_bot_that_fails_is_told_why_and_stores_nothing(name, words):
    assert words in " ".join(matchctl("simulate", "friends", "--seed", 5, "--bot", name, code=2).err.split())
    assert matchctl("list", "--json").records == []


def test_a_fork_is_played_out_by_the_bots_that_are_named():
    parent = matchctl("simulate", "friends", "--seed", 5, "--json").record["id"]
    fork = ("fork", parent, "--at", 5, "--json")
    assert "--playout" in matchctl(*fork, "--bot", "random", code=2).err
    assert "ZeroDivisionError" in matchctl(*fork, "--playout", "--bot", "mine:raises", code=2).err
    assert "each of the 2" in matchctl(*fork, "--playout", *["--bot", "random"] * 3, code=2).err
    assert len(matchctl("list", "--json").records) == 1
    made = matchctl(*fork, "--playout", "--bot", "mine:anything", "--bot", "greedy").record
    assert (made["parent"], made["status"], made["tickets"]) == (parent, "finished", [])
    assert matchctl("audit", made["id"], "--json").record["verdict"] == "clean"
    assert list(Path().glob("pid-*"))


def test_a_server_never_imports_a_bot_and_is_sent_its_matches(threaded_server):
    server = threaded_server()
    env = {"MATCHCTL_SERVER": server.address, "MATCHCTL_TOKEN": server.token}
    assert games("--bot", "random", env=env) == games("--bot", "mine:anything", env=env)
    parent, *others = server.organiser.matches()
    assert len(others) == 5
    del sys.modules["mine"]
    with pytest.raises(MatchError, match="There is no bot 'mine:anything'"):
        server.organiser.fork(parent.id, 5, playout="mine:anything")
    assert "mine" not in sys.modules
    made = matchctl("fork", parent.id, "--at", 5, "--playout", "--bot", "mine:anything", "--json", env=env).record
    assert server.organiser.view(made["id"]).match.status == api.STATUS_FINISHED


def test_a_seat_is_played_by_a_function_and_is_still_open_after_one_that_fails(threaded_server):
    server, kept = threaded_server(), []
    tickets = server.organiser.create_match("friends").tickets

    def careful(known, seat, rng):
        kept.append((known, known.view()))
        assert known.sample(rng).seen_by(seat).view() == known.view()
        return known.legal_actions(seat)[0]

    with ThreadPoolExecutor() as pool, Client() as client:
        opponent = pool.submit(matchctl, "play", tickets[1], "--bot", "mine:anything", "--json")
        seat = client.join(tickets[0])
        with pytest.raises(MatchError, match="In seat 1, the bot <lambda> raised KeyError") as caught:
            seat.play(lambda known, seat, rng: {}[seat])
        assert isinstance(caught.value.__cause__, KeyError)
        assert seat.play(careful) == seat.result is not None
        assert opponent.result(60).record["status"] == "finished"
    assert kept
    assert all(isinstance(known, Position) and known.view() == view for known, view in kept)


def test_a_wrong_bot_is_refused_before_a_match_is_made():
    assert "no function 'nothing'" in matchctl("play", "friends", "--bot", "mine:nothing", code=2).err
    assert matchctl("list", "--json").records == []
