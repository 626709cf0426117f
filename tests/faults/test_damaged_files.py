"""Whatever has happened to a file, its reader takes it or says what is wrong. Any other exception fails a test."""

import shutil
import sqlite3
from contextlib import closing, suppress
from importlib.resources import files
from types import SimpleNamespace

import pytest
from google.protobuf.json_format import Parse, SerializeToJsonError

from match_api.v1.log_pb2 import Ruling
from match_api.v1.receipts_pb2 import Receipt
from match_domain.engine.materials import materials_problems
from match_domain.match.envelopes import unwrap
from match_service.auth.keyring import Keyring
from match_service.store import Store
from matchctl import MatchError
from matchctl.files.board_file import read_board
from matchctl.files.card_sets import Format, card_set_text, read_card_set
from matchctl.files.decks import read_deck
from matchctl.files.json_stream import to_line
from matchctl.files.log_file import log_text, read_log_file
from matchctl.files.materials import takes_cards
from matchctl.files.pairings import read_pairings
from tests.faults import arbitrary
from tests.faults.requests import forged, short_log
from tests.support.processes import Server, matchctl
from tests.support.stores import sql
from tests.support.versions import every_spec
from tests.support.wire import Table

PAIRINGS = (
    'Spring Open, round 3\n\nTable,Player 1,Player 2,Notes\n1,Ada,Zoë,late\n2,"Cy, Jr",Di,\n3,Ed,BYE,\n',
    "Board\tBlack\tWhite\tRound\n1\tZoë\tAda\t1\n2\tDi\tCy\t1\n",
    "1;Ada;1-0;Zoë\n2;Cy;½-½;Di\n",
)


def run(*words):
    ran = matchctl(*words, code=None)
    assert ran.code in (0, 1, 2, 3)
    assert ran.code != 2 or ran.err.strip(), "It failed without a word."
    return ran


@pytest.fixture
def read_damaged(tmp_path, rng, cases):
    """Gives what a reader made of the damaged copies that it took. It must take the original, and not all copies."""

    def read_all(name, text, read, count):
        path, taken = tmp_path / name, []
        path.write_text(text, encoding="utf-8")
        read(path)
        for _ in cases(count):
            path.write_bytes(arbitrary.damaged(text.encode(), rng))
            with suppress(MatchError):
                taken.append(read(path))
        assert len(taken) < len(cases(count))
        return taken

    return read_all


@pytest.fixture(scope="module")
def event(tmp_path_factory):
    """A store with a finished match and a live one, and each kind of file that comes of them."""
    folder = tmp_path_factory.mktemp("event")
    store = folder / "matches.sqlite"
    with closing(Server(folder, store=str(store))) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("MATCHCTL_HOME", str(folder))
        finished = Table(server, join=False, labels={"round": 1})
        finished.join(2)
        with server.organiser.join(finished.tickets[1], receipts=folder) as seat:
            if finished.asked() == [2]:
                finished.submit(2)
            choice = next(seat.decisions()).actions[0]
            with pytest.raises(MatchError):
                seat.act(choice, "A refusal is a receipt too.")
            seat.act(choice)
            seat.resign()
        live = Table(server, clock=86_400).advance(3)
        server.organiser.rule(live.id, Ruling(reason="Lost ticket", reseat={"seat": 2}))
        matchctl("export", finished.id, "-o", folder / "log.jsonl", env=server.local)
        matchctl("results", "--csv", folder / "results.csv", env=server.local)
        matchctl("export", "--whole-store", "-o", folder / "whole", env=server.local)
        key = server.facts["server_key"]
    sql(store, "PRAGMA wal_checkpoint(TRUNCATE)")
    return SimpleNamespace(folder=folder, store=store, finished=finished.id, live=live.id, key=key)


@every_spec(takes_cards)
@pytest.mark.parametrize("form", Format)
@pytest.mark.sweep
def test_a_card_set_is_refused_or_can_be_played(spec, form, read_damaged):
    text = card_set_text(spec, spec.materials.house(), form)
    for materials in read_damaged(f"cards.{form}", text, lambda path: read_card_set(path, spec), 25):
        assert list(materials_problems(spec, unwrap(materials))) == []


@every_spec(lambda spec: spec.decks)
def test_a_deck_is_refused_or_is_legal(spec, read_damaged):
    house = spec.materials.house()
    parts = [
        [f"{line.count} {line.card}" for line in part] for part in (house.decks[0].cards, house.decks[0].sideboard)
    ]
    text = "\n".join([*parts[0], "Sideboard:", *parts[1]])
    for deck in read_damaged("deck.txt", text, lambda path: read_deck(path, spec, house), 100):
        assert list(spec.decks.check(house, deck)) == []


@every_spec(lambda spec: spec.materials and not takes_cards(spec))
def test_a_board_is_refused_or_can_be_played(spec, read_damaged):
    text = (files(spec.package) / "house_board.txt").read_text(encoding="utf-8")
    for materials in read_damaged("board.txt", text, lambda path: read_board(path, spec), 300):
        assert list(materials_problems(spec, unwrap(materials))) == []


@pytest.mark.parametrize("text", PAIRINGS, ids=("commas", "tabs", "bare"))
@pytest.mark.sweep
def test_pairings_are_refused_or_name_players(text, read_damaged):
    for pairings in read_damaged("pairings.csv", text, lambda path: read_pairings(path).pairings, 200):
        assert pairings
        assert all(pairing.players and all(pairing.players) for pairing in pairings)


def test_a_key_file_is_refused_or_is_a_key_and_is_never_replaced(read_damaged):
    def read(path):
        before = path.read_bytes()
        try:
            return Keyring(path.parent).current
        finally:
            assert path.read_bytes() == before

    assert all(len(key.secret) == 32 for key in read_damaged("server.key", "5a" * 32 + "\n", read, 200))


def test_a_damaged_log_is_clean_only_if_it_says_the_same(event, tmp_path, rng, cases):
    original, path = event.folder / "log.jsonl", tmp_path / "log.jsonl"
    entries, codes = read_log_file(original).entries, set()
    for _ in cases(60):
        path.write_bytes(arbitrary.damaged(original.read_bytes(), rng))
        codes.add(code := run("audit", path).code)
        assert code or read_log_file(path).entries == entries
        run("replay", path)
    assert codes >= {1, 2}


@every_spec(lambda _: True)
@pytest.mark.sweep
def test_a_log_of_nonsense_that_is_properly_signed_breaks_no_command(spec, tmp_path, rng, cases):
    original, path, codes = tmp_path / "original.jsonl", tmp_path / "forged.jsonl", set()
    entries = short_log(spec.id)[:25]
    original.write_text(log_text(entries))
    for _ in cases(10):
        # Some values, such as a time after the year 9999, have no form in a file.
        with suppress(ValueError, SerializeToJsonError):
            path.write_text(log_text(forged(entries, rng)))
        codes.add(run("audit", path).code)
        at = ("--at", rng.randint(1, len(entries)))
        run(
            *rng.choice(
                [("replay", path), ("replay", path, "--as", 1), ("explain", path, *at), ("diff", original, path)]
            )
        )
    assert 1 in codes


@pytest.mark.parametrize("pattern", ["*-seat1.jsonl", "results.csv"])
def test_damaged_receipts_never_convict_an_honest_log(event, pattern, tmp_path, rng, cases):
    (original,) = event.folder.glob(pattern)
    path, codes = shutil.copy(original, tmp_path), set()
    audit = ("audit", event.folder / "log.jsonl", "--receipts", path, "--server-key", event.key)
    assert run(*audit).code == 0
    for _ in cases(50):
        spoil = with_a_receipt_changed if original.suffix == ".jsonl" and rng.random() < 0.5 else arbitrary.damaged
        (tmp_path / original.name).write_bytes(spoil(original.read_bytes(), rng))
        codes.add((ran := run(*audit)).code)
        # A changed cell makes the table faulty, and never the log.
        wrong_table = ran.code == 1 and f"{path} does not agree" in ran.err and "log.jsonl: clean" in ran.out
        assert ran.code in (0, 2) or wrong_table, ran.out
    assert 2 in codes


def with_a_receipt_changed(data, rng):
    lines = data.decode().splitlines(keepends=True)
    at = rng.randrange(1, len(lines))
    with suppress(ValueError, SerializeToJsonError):
        lines[at] = to_line(arbitrary.mutated(Parse(lines[at], Receipt()), rng))
    return "".join(lines).encode()


def contents(location):
    with closing(Store(location)) as store:
        return store.tokens.changes(), [
            (store.matches.entries(one), store.matches.secrets(one)) for one in store.matches.ids()
        ]


def test_a_whole_store_is_imported_as_it_was_or_not_at_all(event, tmp_path, rng, cases):
    data, path, whole = (event.folder / "whole").read_bytes(), tmp_path / "whole", contents(event.store)
    for case in cases(40):
        path.write_bytes(rng.choice((arbitrary.flipped, arbitrary.damaged))(data, rng) if case else data)
        target = tmp_path / f"{case}.sqlite"
        code = run("import", path, "--store", target).code
        assert contents(target) == (([], []) if code else whole)
        assert case or not code


def test_a_damaged_sqlite_store_breaks_no_command_and_passes_off_no_other_log(event, home, tmp_path, rng, cases):
    shutil.copytree(event.folder / "keys", home / "keys")
    log, codes = (event.folder / "log.jsonl").read_text(), set()
    for case in cases(25):
        path = tmp_path / f"{case}.sqlite"
        shutil.copy(event.store, path)
        rng.choice((damage_the_file, damage_a_value))(path, rng)
        if run("audit", event.finished, "--store", path).code == 0:
            assert run("export", event.finished, "--store", path).out == log
        commands = [
            ("list",),
            ("results",),
            ("audit", "--all"),
            ("token", "--list"),
            ("replay", event.live, "--as", "spectator"),
            ("rule", "reseat", event.live, "--seat", 1, "--reason", "Lost ticket"),
            ("fork", event.finished, "--at", 3),
            ("export", "--whole-store", "-o", tmp_path / f"{case}.whole"),
        ]
        codes |= {run(*command, "--store", path).code for command in rng.sample(commands, 4)}
    assert codes >= {0, 2}


def damage_the_file(path, rng):
    data = bytearray(path.read_bytes())
    # Most of a small store is empty space.
    used = [at for at, byte in enumerate(data) if byte]
    for at in rng.sample(used, rng.choice((1, 3, 20))):
        data[at] = rng.randrange(256)
    path.write_bytes(data[: rng.choice(used)] if rng.random() < 0.1 else data)


def damage_a_value(path, rng):
    table = rng.choice(("stored_events", "stored_events", "match_index"))
    column = rng.choice(sql(path, f"PRAGMA table_info({table})"))[1]
    row, old = rng.choice(sql(path, f"SELECT rowid, {column} FROM {table}"))
    new = arbitrary.damaged(old, rng) if isinstance(old, bytes) and rng.random() < 0.7 else None
    new = new or rng.choice((None, 0, -1, 2**40, 1.5, "", "nonsense", b"", b"\xff"))
    with suppress(sqlite3.IntegrityError):
        sql(path, f"UPDATE {table} SET {column} = ? WHERE rowid = ?", new, row)
