"""verify.mjs shares no code with the product, so these tests also hold the format page to what is really written."""

import json
from functools import cache
from random import Random

import pytest

from match_api.v1.log_pb2 import AddTime, Cause, Reseat, Resignation, Rewind
from match_domain.games import GAMES, find_game
from match_domain.log.keys import SigningKey, fingerprint
from match_domain.log.signed_match import SignedMatch
from matchctl.files.log_file import log_text
from tests.examples.tools import node, run
from tests.support.forgery import resealed
from tests.support.keyed_match import KeyedMatch
from tests.support.matches import KEY, START, copied, join_cause
from tests.support.processes import matchctl
from tests.support.versions import every_version

pytestmark = pytest.mark.slow

GAME = "royal-four-ces"
OTHER_KEY = SigningKey(bytes(32))


@cache
def _good(game, version):
    return KeyedMatch.of(game, rules_version=version).finish()


def good(game=GAME, version=1):
    return copied(_good(game, version))


def fork(parent, at, same_dice=False, key=KEY):
    rng = Random(at)
    return KeyedMatch(*SignedMatch.fork(parent, at, same_dice, rng.randbytes(8).hex(), rng.randbytes(32), key, START))


def draws_in(entries):
    return sum(len(entry.draws) for entry in entries)


@pytest.fixture
def verify(tmp_path):
    command, path = node("verify.mjs"), tmp_path / "log.jsonl"

    def verified(log, *words, code):
        """`log` is a list of entries, or the bytes of a file."""
        path.write_bytes(log if isinstance(log, bytes) else log_text(log).encode())
        ran = run(*command, path, *words)
        assert ran.returncode == code, ran.stdout + ran.stderr
        assert (ran.stdout if code == 2 else ran.stderr) == ""
        return ran.stdout + ran.stderr

    return verified


@every_version
def test_a_good_log_is_verified(verify, game, version):
    entries = good(game, version)
    said = verify(entries, KEY.public.hex(), code=0)
    own = sum(entry.cause.seat == 1 for entry in entries)
    assert f"Seat 1 signed {own} of its {own} entries." in said
    assert f"Verified, with all {draws_in(entries)} draws." in said


@every_version
def test_a_changed_value_breaks_the_chain(verify, game, version):
    entries = good(game, version)
    entry = next(entry for entry in reversed(entries) if entry.events)
    entry.events[-1].full.match_ended.condition = "a bribe"
    assert f"Fault in entry {entry.number}: its hash" in verify(entries, code=1)


@every_version
def test_a_changed_roll_is_found_though_the_chain_was_rebuilt(verify, game, version):
    entries = good(game, version)
    entry, draw = [(entry, draw) for entry in entries for draw in entry.draws if draw.bound > 1][-1]
    draw.value = (draw.value + 1) % draw.bound
    assert f"Fault in entry {entry.number}: draw " in verify(resealed(entries), KEY.public.hex(), code=1)


@every_version
def test_an_action_that_the_server_invented_is_found(verify, game, version):
    entries = good(game, version)
    *earlier, entry = [entry for entry in entries if entry.cause.HasField("action")]
    choice = entry.cause.action.choice
    choice.CopyFrom(next(other.cause.action.choice for other in earlier if other.cause.action.choice != choice))
    said = verify(resealed(entries), KEY.public.hex(), code=1)
    assert f"Fault in entry {entry.number}: seat {entry.cause.seat}'s key did not sign this action" in said


def strip_signature(entries):
    entries[5].cause.signature = b""
    return 6, "did not sign this action"


def add_text(entries):
    entries[5].cause.action.text = "I concede"
    return 6, "did not sign this action"


def repeat_action(entries):
    entries.insert(6, entries[5])
    return 7, "already answered"


def change_entropy(entries):
    entries[1].cause.join.entropy = bytes(16)
    return 2, "did not sign this join"


def swap_key(entries):
    entries.insert(5, copied(entries)[1])
    entries[5].cause.CopyFrom(join_cause(1))
    return 6, "already joined"


def invent_resignation(entries):
    entries[5].cause.resignation.after = 5
    return 6, "did not sign this resignation"


def draw_early(entries):
    entries[1].draws.append(entries[2].draws[0])
    return 2, "before every seat has joined"


def change_seed(entries):
    entries[-1].cause.reveal.seeds[0] = bytes(32)
    return len(entries), "not those committed to"


def turn_time_back(entries):
    entries[5].time.seconds -= 1
    return 6, "its time is before"


@pytest.mark.parametrize(
    "forge",
    [
        strip_signature,
        add_text,
        repeat_action,
        change_entropy,
        swap_key,
        invent_resignation,
        draw_early,
        change_seed,
        turn_time_back,
    ],
)
def test_other_forgeries_under_the_real_key(verify, forge):
    entries = good()
    number, complaint = forge(entries)
    said = verify(resealed(entries), code=1)
    assert said.startswith(f"Fault in entry {number}: ")
    assert complaint in said


def test_a_chain_rebuilt_without_the_real_key_is_found(verify):
    assert "Fault in entry 1: the server's key did not sign it" in verify(resealed(good(), OTHER_KEY), code=1)


def test_the_given_key_is_that_of_the_last_era(verify):
    entries = fork(good(), 10, key=OTHER_KEY).finish()
    verify(entries, fingerprint(OTHER_KEY.public).upper(), code=0)
    assert "Fault in entry 11: it names another server key" in verify(entries, KEY.public.hex(), code=1)
    assert "Usage" in verify(entries, "not-a-key", code=2)


@pytest.mark.parametrize("same_dice", [(False,), (True,), (False, True, True)])
def test_forks_are_verified(verify, same_dice):
    entries, at = good(), 10
    for same in same_dice:
        entries, at = fork(entries, at, same).finish(), at + 8
    assert draws_in(entries[at:])
    assert f"Verified, with all {draws_in(entries)} draws." in verify(entries, code=0)


def test_a_fork_needs_a_reveal_of_its_own(verify):
    parent = good()
    entries = fork(parent, len(parent)).entries
    verify(entries, code=0)
    assert "without a reveal" in verify(entries[:-1], code=3)


@every_version
def test_a_rewind_with_a_reseat_and_a_timeout_is_verified(verify, tmp_path, game, version):
    first = KeyedMatch.of(game, clock=30, rules_version=version)
    first.seat_all()
    at = first.match.number
    first.act(min(first.match.decisions))
    first.rule(rewind=Rewind(at=at, fork_id="f" * 16))
    second = KeyedMatch(
        *first.signed_match.rewound(first.entries[:-1], first.entries[-1].cause.ruling, bytes(32), START)
    )
    second.seat_all()
    second.time_out(min(second.match.decisions))
    second.rule(reseat=Reseat(seat=1))
    # Another seat may have been asked at the same time.
    second.rule(add_time=AddTime(seconds=30))
    assert f"Verified, with all {draws_in(second.finish())} draws." in verify(second.entries, code=0)
    matchctl("audit", tmp_path / "log.jsonl", "--server-key", KEY.public.hex())


@pytest.mark.parametrize("how", ["resigns unseated", "resigns", "forfeits"])
def test_a_seat_that_is_out_gives_no_entropy(verify, how):
    game = next(game for game in GAMES if 4 in find_game(game).seat_counts)
    played = KeyedMatch.of(game, seats=4, clock=30)
    if how != "resigns unseated":
        played.seat_all()
    if how != "forfeits":
        played.add(Cause(seat=1, resignation=Resignation(after=played.match.number)))
    while 1 not in played.match.resigned:
        seat = min(played.match.decisions)
        played.time_out(1) if seat == 1 else played.act(seat)
    at = played.match.number
    entries = fork(played.finish(), at).finish()
    assert draws_in(entries[at:])
    verify(played.entries, code=0)
    verify(entries, code=0)


@pytest.mark.parametrize("seated", [False, True])
def test_a_removed_seat_is_out_though_it_signed_nothing(verify, seated):
    played = KeyedMatch.of("friends", seats=4)
    if seated:
        played.seat_all()
    played.rule(remove={"seat": 2})
    at = played.match.number
    entries = played.finish()
    verify(entries, code=0)
    verify(fork(entries, at).finish(), code=0)


def test_layout_and_encoding_do_not_matter(verify):
    values = map(json.loads, log_text(good()).splitlines())
    text = "\n".join(json.dumps(value, indent=2, sort_keys=True) for value in values).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        verify(text.encode(encoding), code=0)


@pytest.mark.parametrize(
    ("change", "code", "said"),
    [
        (lambda text: "", 2, "not a log"),
        (lambda text: "name,score\n", 2, "not JSON"),
        (lambda text: text[:-40], 2, "cut short"),
        (lambda text: text.replace('"formatVersion":1', '"formatVersion":2', 1), 2, "version 1"),
        (lambda text: text.replace('"number":5,', '"number":5,"number":5,'), 2, "duplicate"),
        (lambda text: text.replace('"number":5,', '"number":5,"mood":1,'), 2, "mood"),
        (lambda text: "".join(text.splitlines(True)[:9]), 3, "cut short"),
        (lambda text: text + text.splitlines()[-1], 1, "stands in its place"),
        (lambda text: text.replace('"matchId":"', '"matchId":"0', 1), 1, "another match"),
        (lambda text: text.splitlines()[0] + '{"number":1}', 1, "no cause"),
    ],
)
def test_a_damaged_file_gets_the_exit_code_that_an_audit_gives(verify, tmp_path, change, code, said):
    assert said in verify(change(log_text(good())).encode(), code=code)
    matchctl("audit", tmp_path / "log.jsonl", code=code)
