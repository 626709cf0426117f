"""What `--help` prints."""

import re

from typer.main import get_command

from matchctl.main import build_app
from tests.support.processes import matchctl


def commands(command, *words):
    yield words
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, *words, name)


def test_no_help_shows_a_python_type_a_machine_limit_or_doubled_brackets():
    every = list(commands(get_command(build_app())))
    assert {(), ("rule", "add-time"), ("cards", "check")} < set(every)
    for words in every:
        shown = matchctl(*words, "--help", env={"COLUMNS": "200"}).out
        assert re.findall(r"<[a-z][^<>=]*>|\d{10}|\[\[|\{[A-Z]|\.\.\.\W\.\.\.", shown) == [], words


def test_a_usage_line_marks_what_is_optional_and_what_repeats():
    names = ("new", "games", "audit", "import", "diff")
    lines = [matchctl(name, "--help").out.split("[OPTIONS]")[1].split("\n")[0].strip() for name in names]
    assert lines == ["GAME", "[GAME]", "[MATCH]...", "FILE...", "MATCH MATCH"]


def test_a_limit_that_the_help_leaves_out_still_holds():
    assert "2147483647" in matchctl("new", "rex", "--seats", 2**31, code=2).err
