"""Fills the rule tables of docs/games/ from each game's rules.toml, or with --check says whether they are current."""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from match_domain.engine.rulebook import MARKS, Rule, rules_of, shared_rules
from match_domain.engine.spec import GameSpec
from match_domain.games import GAMES, versions_of

PAGES = Path(__file__).resolve().parent.parent / "docs" / "games"
TABLE = re.compile(r"(?<=<!-- rules -->\n).*?(?=<!-- /rules -->)", re.DOTALL)


def table(rules: Iterable[Rule]) -> str:
    rows = ["| rule | on | says |", "| --- | --- | --- |"]
    for rule in rules:
        clauses = " ".join(f"**{MARKS[source]}** {text}" for source, text in rule.clauses)
        rows.append(f"| {rule.id} | {rule.topic} | {clauses} |")
    return "\n".join(rows) + "\n"


def game_tables(specs: Sequence[GameSpec]) -> str:
    """The newest version in full, and then what each earlier one does differently."""
    *earlier, newest = specs
    current = rules_of(newest)
    parts = [f"This is version {newest.rules_version} of the rules.\n"] if earlier else []
    parts.append(table(current.values()))
    for spec in reversed(earlier):
        rules = rules_of(spec)
        parts.append(f"### What version {spec.rules_version} does differently\n")
        if different := [rule for rule in rules.values() if rule.clauses != current[rule.id].clauses]:
            parts.append(table(different))
        if facts := differences(spec, newest):
            parts.append("".join(f"- {fact}\n" for fact in facts))
    return "\n".join(parts)


def differences(spec: GameSpec, newest: GameSpec) -> list[str]:
    facts = [f"It has no rule {rule_id}." for rule_id in rules_of(newest) if rule_id not in rules_of(spec)]
    if spec.seat_counts != newest.seat_counts:
        facts.append(f"It is played by {' or '.join(map(str, sorted(spec.seat_counts)))} seats.")
    defaults = {option.name: option.default for option in newest.options}
    for option in spec.options:
        if defaults.pop(option.name, None) != option.default:
            facts.append(f"`{option.name}` is `{option.default}` by default.")
    facts += [f"It has no option `{name}`." for name in defaults]
    if spec.materials and newest.materials and spec.materials.house() != newest.materials.house():
        facts.append(f"It has a house {spec.materials.noun} of its own.")
    return facts


def main() -> None:
    books = {"README": table(shared_rules().values())} | {game: game_tables(versions_of(game)) for game in GAMES}
    for name, tables in books.items():
        page = PAGES / f"{name}.md"
        text = page.read_text(encoding="utf-8")
        before, after = TABLE.split(text)
        fresh = before + tables + after
        if fresh != text and "--check" in sys.argv:
            sys.exit(f"Out of date: {page.name}. Run: uv run scripts/rule_tables.py")
        page.write_text(fresh, encoding="utf-8")


if __name__ == "__main__":
    main()
