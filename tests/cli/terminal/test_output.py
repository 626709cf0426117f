"""What is printed to pipes and to terminals of every kind."""

import re

from tests.support.processes import finish, matchctl, spawn

GAME = "royal-four-ces"


def test_names_stay_text_and_piped_output_has_no_escapes():
    match = matchctl("simulate", GAME, "--player", "[bold]A[/] :smile:", "--player", "B\u202e", "--json").record
    for words in (["replay", match["id"]], ["list"]):
        shown = matchctl(*words).out
        assert ("[bold]A[/] :smile:" in shown, "B\\u202e" in shown, "\x1b" in shown) == (True, True, False)


def test_colour_is_for_terminals_that_want_it():
    match_id = matchctl("simulate", GAME, "--json").record["id"]
    coloured = re.compile(r"\x1b\[[\d;]*3\dm")
    assert coloured.search(matchctl("replay", match_id, env={"FORCE_COLOR": "1", "TERM": "xterm"}).out)
    assert not coloured.search(
        matchctl("replay", match_id, env={"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": "1"}).out
    )


def test_replay_survives_an_ascii_terminal_and_a_reader_that_stops_early():
    match_id = matchctl("simulate", GAME, "--json").record["id"]
    assert re.search(
        r"attacks Seat \d's \w+[cdhs] on",
        finish(spawn("replay", match_id, env={"PYTHONIOENCODING": "ascii"})),
    )
    process = spawn("replay", match_id, "--json")
    process.stdout.close()
    assert (process.stderr.read(), process.wait(60)) == ("", 0)
