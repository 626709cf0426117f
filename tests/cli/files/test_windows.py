"""Windows and narrow locales, simulated: locked files, reserved names, code pages, arguments and pipes."""

import errno
import os
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from match_domain.games import GAMES
from tests.support.processes import finish, matchctl, spawn

GAME = "royal-four-ces"
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
# Typer and matchctl each take this for Windows, whose shells leave it to a program to expand its arguments.
AS_WINDOWS = """
import os, types, typer.core
typer.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
from matchctl.files import windows
windows.ON_WINDOWS = True
"""
# On Windows, writing to a pipe that has lost its reader is an invalid argument.
CLOSED_PIPE = """
import errno, io, sys

class Pipe(io.FileIO):
    def write(self, data):
        raise OSError(errno.EINVAL, "Invalid argument")

sys.stdout = io.TextIOWrapper(io.BufferedWriter(Pipe(1, "w", closefd=False)), "cp1252")
"""


def run(prelude, *words, cwd=None, **env):
    command = [sys.executable, "-c", f"{prelude}\nfrom matchctl.main import main\nmain()", *map(str, words)]
    ran = subprocess.run(command, env=os.environ | env, cwd=cwd, capture_output=True, text=True, timeout=120)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout


@pytest.fixture
def sheet(tmp_path):
    def write(*rows):
        (tmp_path / "round.csv").write_text("\n".join(["Player 1,Player 2", *rows]), encoding="utf-8")
        return tmp_path / "round.csv"

    return write


def test_a_round_with_any_names_is_made_whole_in_an_ascii_locale(sheet, tmp_path):
    finish(spawn("new", GAME, "--from", sheet("Zoë,Łukasz", "Ada,李明"), env=ASCII_LOCALE))
    files = sorted((tmp_path / "round-tickets").iterdir())
    assert [file.name.split(".")[0] for file in files] == ["Ada", "Zoe", "player", "tickets", "ukasz"]
    assert "李明" in files[3].read_text(encoding="utf-8")


def test_no_ticket_file_has_the_name_of_a_device(sheet, tmp_path):
    matchctl("new", GAME, "--from", sheet("Con,aux", "Nul.,COM1", "Lpt²,Conny"))
    names = [file.name for file in (tmp_path / "round-tickets").iterdir()]
    assert (len(names), [name for name in names if PureWindowsPath(name).is_reserved()]) == (7, [])
    assert {"Con_", "Conny"} < {name.split(".")[0] for name in names}


@pytest.fixture
def open_in_excel(monkeypatch):
    """Others may read such a file, and can neither write nor replace it."""
    locked, replace, opened = set(), Path.replace, Path.open

    def refuse(path, *names):
        if Path(path).name in locked:
            raise PermissionError(errno.EACCES, "Access is denied", *map(str, names))

    monkeypatch.setattr(Path, "replace", lambda self, target: refuse(target, self) or replace(self, target))
    monkeypatch.setattr(
        Path,
        "open",
        lambda self, mode="r", *more, **named: (
            (set(mode) & set("wa+") and refuse(self, self)) or opened(self, mode, *more, **named)
        ),
    )
    return locked


def test_a_table_that_is_open_in_excel_is_named_before_anything_changes(sheet, tmp_path, open_in_excel):
    files = ("--csv", tmp_path / "results.csv", "--standings", tmp_path / "standings.csv")
    matchctl("new", GAME, "--from", sheet("Ada,Bo"))
    matchctl("results", *files)
    before = files[1].read_bytes()
    open_in_excel.update({"tickets.csv", "standings.csv"})

    told = matchctl("new", GAME, "--from", sheet("Ada,Bo", "Cy,Di"), code=2).err
    assert ("tickets.csv cannot be written" in told, "such as Excel, close it" in told) == (True, True)
    assert len(matchctl("list", "--json").records) == 1

    matchctl("new", GAME)
    assert "standings.csv cannot be written" in matchctl("results", *files, code=2).err
    assert files[1].read_bytes() == before
    assert list(tmp_path.rglob(".matchctl*")) == []


def test_a_file_that_cannot_be_replaced_is_named_and_not_its_draft(tmp_path, open_in_excel):
    open_in_excel.add("rex.csv")
    assert "rex.csv cannot be written" in matchctl("cards", "export", "rex", "-o", tmp_path / "rex.csv", code=2).err
    assert list(tmp_path.rglob(".matchctl*")) == []


def test_a_code_page_loses_no_letter_and_keeps_columns_straight():
    matchctl("new", GAME, "--player", "Łukasz", "--player", "Zoë")

    def output(*words):
        return finish(spawn(*words, env={"PYTHONIOENCODING": "cp1252"}, encoding="latin-1"))

    heads, row = output("results").splitlines()[:2]
    assert ("\\u0141ukasz v Zoë" in row, heads.index("result")) == (True, row.index("waiting"))
    assert "Łukasz,,Zoë".encode() in output("results", "--csv", "-").encode("latin-1")


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_game_is_told_in_the_signs_of_a_code_page(game):
    match_id = matchctl("simulate", game, "--seed", 1, "--json").record["id"]
    for words in (["replay", match_id], ["explain", match_id, "--at", 12]):
        assert "\\u" not in in_code_page(*words)


@pytest.mark.slow
def test_help_is_told_in_the_signs_of_a_code_page():
    assert "\\u" not in in_code_page("replay", "--help")


def in_code_page(*words):
    return finish(spawn(*words, env={"PYTHONIOENCODING": "cp1252"}, encoding="cp1252"))


def test_names_and_reasons_are_not_expanded_on_windows(tmp_path):
    (tmp_path / "Who1").touch()
    names = ["Ke$ha %ha%", "~", "Who?", "*"]
    words = [word for name in names for word in ("--player", name)]
    run(AS_WINDOWS, "new", "friends", *words, "--label", "prize=$ha", cwd=tmp_path, ha="lost")
    (match,) = matchctl("list", "--json").records
    assert (match["players"], match["labels"]) == (names, {"prize": "$ha"})


def test_files_are_found_by_wildcards_and_from_home_on_windows(tmp_path):
    matchctl("simulate", GAME, "-n", 2, "--option", "max_turns=1")
    run(AS_WINDOWS, "export", "--all", "-o", "~/logs [$ha]", cwd=tmp_path.parent, HOME=str(tmp_path), ha="lost")
    assert "2 logs: 2 clean" in run(AS_WINDOWS, "audit", "logs [$ha]/*.jsonl", cwd=tmp_path, ha="lost")
    assert run(AS_WINDOWS, "import", "~/logs*/*.json?", HOME=str(tmp_path)).count("already in the store") == 2


def test_a_closed_pipe_on_windows_stops_nothing():
    run(CLOSED_PIPE, "simulate", GAME, "-n", 3, "--option", "max_turns=1", "--json")
    assert len(matchctl("list", "--json").records) == 3
