"""The rules in words, as the engine plays them. Each game keeps its own in rules.toml, beside its how to play."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from string import ascii_uppercase
from typing import Any, NamedTuple

from match_domain.engine.errors import MatchError, Reason, quoted
from match_domain.engine.game_files import game_text
from match_domain.engine.spec import GameSpec

# Where a clause comes from, and its mark: the game's book, our reading of it, our house rule, or a departure from it.
MARKS = {"book": "B", "reading": "R", "house": "H", "departs": "D"}
SOURCES = {
    "book": "the book says so",
    "reading": "a reading, where the book is unclear",
    "house": "a house rule, where the book is silent",
    "departs": "a departure from the book",
}
# TOML takes a key once, so a source's second clause is `book_2`.
_CLAUSE = re.compile(rf"({'|'.join(MARKS)})(?:_\d+)?")
_VERSION = re.compile(r"v([2-9]|[1-9]\d+)")


class Rule(NamedTuple):
    id: str
    topic: str
    # Pairs of a source and what it contributes, in the order in which they are read.
    clauses: tuple[tuple[str, str], ...]
    # The names of the events that this rule decides.
    events: tuple[str, ...]


def rules_of(spec: GameSpec) -> dict[str, Rule]:
    return _rules_in(spec.package, spec.rules_version)


def shared_rules() -> dict[str, Rule]:
    return _rules_in(__package__, 1)


def find_rule(spec: GameSpec, name: str) -> Rule:
    """One of the game's rules or a shared one, in any letter case. A bare number means the game's own."""
    own, shared = rules_of(spec), shared_rules()
    wanted = re.sub(r"[\s_-]", "", name).upper()
    for rule in (*own.values(), *shared.values()):
        if wanted == rule.id or (rule.id in own and wanted == rule.id.lstrip(ascii_uppercase)):
            return rule
    ranges = " and ".join(f"{ids[0]} to {ids[-1]}" for ids in (list(own), list(shared)))
    message = f"{spec.title} has no rule {quoted(name)} in rules version {spec.rules_version}. Its rules are {ranges}."
    raise MatchError(Reason.REASON_NOT_FOUND, message)


def how_to_play(spec: GameSpec) -> str:
    """The goal, a turn and what wins, on one screen."""
    return game_text(spec.package, "how_to_play", spec.rules_version, "txt")


@cache
def _rules_in(package: str, version: int) -> dict[str, Rule]:
    tables = tomllib.loads(files(package).joinpath("rules.toml").read_text(encoding="utf-8"))
    rules = (_rule_in(rule_id, table, version) for rule_id, table in tables.items())
    # A rule that a later version brings has no clause before that.
    return {rule.id: rule for rule in rules if rule.clauses}


def _rule_in(rule_id: str, table: Mapping[str, Any], version: int) -> Rule:
    """A table such as [SV4.v2] replaces the topic, the clauses or the events, whichever it has, from that version."""
    rule = _revised(Rule(rule_id, "", (), ()), {key: table[key] for key in table if not _VERSION.fullmatch(key)})
    for number in range(2, version + 1):
        rule = _revised(rule, table.get(f"v{number}", {}))
    return rule


def _revised(rule: Rule, table: Mapping[str, Any]) -> Rule:
    clauses = []
    for key, text in table.items():
        if clause := _CLAUSE.fullmatch(key):
            clauses.append((clause[1], text))
        elif key not in ("topic", "events"):
            raise ValueError(f"Rule {rule.id} has the key {key}. It takes topic, events, {', '.join(MARKS)} and v2 on.")
    topic, events = table.get("topic", rule.topic), table.get("events", rule.events)
    return Rule(rule.id, topic, tuple(clauses) or rule.clauses, tuple(events))
