"""Fills the rule tables of docs/games/ from each game's rules.toml, or with --check says whether they are current."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from match_domain.engine.rulebook import Rule, rules_in, shared_rules
from match_domain.games import all_games

PAGES = Path(__file__).resolve().parent.parent / "docs" / "games"
TABLE = re.compile(r"(?<=<!-- rules -->\n).*?(?=<!-- /rules -->)", re.DOTALL)


def table(rules: Iterable[Rule]) -> str:
    rows = ["| rule | on | says |", "| --- | --- | --- |"]
    for rule in rules:
        clauses = " ".join(f"**{source[0].upper()}** {text}" for source, text in rule.clauses)
        rows.append(f"| {rule.id} | {rule.topic} | {clauses} |")
    return "\n".join(rows) + "\n"


def main() -> None:
    books = {"README": shared_rules()} | {spec.id: rules_in(spec.package) for spec in all_games()}
    for name, rules in books.items():
        page = PAGES / f"{name}.md"
        text = page.read_text(encoding="utf-8")
        before, after = TABLE.split(text)
        fresh = before + table(rules.values()) + after
        if fresh != text and "--check" in sys.argv:
            sys.exit(f"Out of date: {page.name}. Run: uv run scripts/rule_tables.py")
        page.write_text(fresh, encoding="utf-8")


if __name__ == "__main__":
    main()
