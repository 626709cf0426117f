"""Gives a command its output and its source of matches."""

import sys
from typing import Self

import typer

from match_domain.games import find_game, newest_game
from match_domain.review.viewers import VisibleLog
from matchctl.client.reading import read_match
from matchctl.client.source import MatchSource
from matchctl.terminal.output import Output


class CommandContext:
    def __init__(self, store: str, server: str, as_json: bool, *, may_create: bool = False) -> None:
        self.out = Output(as_json)
        self.source = MatchSource(store, server, may_create=may_create, may_look=_may_look, on_look=self._tell_of_look)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.source.close()

    def read_match(self, match: str, viewpoint: str, at: int | None) -> VisibleLog:
        """As much of a match as the caller may know, with a warning if its log was altered."""
        log = read_match(self.source, match, viewpoint, at)
        if warning := log.alteration():
            self.out.note((f"{warning} An audit will say more.", "bold red"))
        return log

    def rules_version(self, game: str, named: int | None) -> int:
        """For a new match: the version named, or the newest that both this matchctl and its server play."""
        if named:
            return find_game(game, named).rules_version
        spec = newest_game(game)
        if spec.rules_version == 1 or not self.source.server:
            return spec.rules_version
        served = self.source.client.newest_rules_version(game)
        if served < spec.rules_version:
            self.out.note(f"The server's newest rules of {spec.title} are version {served}, so those are used.")
        return min(served, spec.rules_version)

    def _tell_of_look(self, entry: int) -> None:
        self.out.note(f"The log is still secret, so entry {entry} tells the players that you looked.")


def _may_look() -> bool:
    """Whether to go on with a look. Only a person at a terminal is asked."""
    question = "This log is still secret, and will tell the players that you looked. Go on?"
    return not (sys.stdin.isatty() and sys.stderr.isatty()) or typer.confirm(question, err=True)
