"""The rules in words, as the engine plays them. Each game keeps its own in rules.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

SOURCES = ("book", "reading", "house")


class Rule(NamedTuple):
    id: str
    topic: str
    # Pairs of a source and what it contributes: the game's book, our reading of it, or our own house rule.
    clauses: tuple[tuple[str, str], ...]
    # The names of the events that this rule decides.
    events: tuple[str, ...]


@cache
def rules_in(package: str) -> dict[str, Rule]:
    table = tomllib.loads(files(package).joinpath("rules.toml").read_text(encoding="utf-8"))
    return {
        rule_id: Rule(
            rule_id,
            rule["topic"],
            tuple((source, text) for source, text in rule.items() if source in SOURCES),
            tuple(rule.get("events", ())),
        )
        for rule_id, rule in table.items()
    }


def shared_rules() -> dict[str, Rule]:
    return rules_in(__package__)
