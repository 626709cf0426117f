"""`matchctl tournament` runs a tournament from its roster to its close."""

from collections.abc import Callable

import typer

from matchctl.commands.tournament import judging, links, opening, players, results, rounds, showing

_GROUPS: dict[str, dict[str, Callable[..., None]]] = {
    "Begin": {"new": opening.new, "simulate": opening.simulate, "list": opening.list_all},
    "Players": {
        "add": players.add,
        "sign-up": links.sign_up,
        "link": links.link,
        "deck": players.deck,
        "rename": players.rename,
        "bye": players.bye,
        "drop": players.drop,
        "return": players.bring_back,
    },
    "Rounds": {
        "pair": rounds.pair,
        "report": results.report,
        "paper": results.paper,
        "unpair": rounds.unpair,
        "rounds": rounds.set_rounds,
        "close": rounds.close,
    },
    "See how it stands": {"show": showing.show, "standings": showing.standings},
    "Judging": {"time": judging.time, "answer": judging.answer, "penalty": judging.penalty, "lift": judging.lift},
    "For a player": {"enter": links.enter, "call": judging.call},
}

command = typer.Typer(
    help="Run a tournament: new, add, then pair each round, and close. `matchctl export T -o DIR` publishes it."
    "\n\nA player gives their link as T, with show, standings, deck, report, call and drop."
)
for _group, _commands in _GROUPS.items():
    for _name, _function in _commands.items():
        command.command(_name, rich_help_panel=_group)(_function)
