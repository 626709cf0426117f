"""A game's how to play and its rules, as text for the command line and the screens, and as JSON."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from match_domain.engine.rulebook import MARKS, SOURCES, Rule, how_to_play, rules_of, shared_rules
from match_domain.engine.spec import GameSpec
from matchctl.terminal.output import Span


class Paragraph(NamedTuple):
    words: list[Span]
    # The indent of its later rows, if it has to be wrapped.
    hang: int = 0


BLANK = Paragraph([])


def how_to_play_text(spec: GameSpec) -> list[Paragraph]:
    return [Paragraph([(line, "")]) for line in how_to_play(spec).splitlines()]


def rules_text(spec: GameSpec) -> Iterator[Paragraph]:
    """What the marks mean, the game's own rules, and those of every game."""
    yield Paragraph([(f"Rules of {spec.title}, version {spec.rules_version}", "bold underline")])
    yield from marks_text(MARKS)
    for rule in rules_of(spec).values():
        yield from (BLANK, *rule_text(rule))
    yield from (BLANK, Paragraph([("Rules of every game", "bold underline")]))
    for rule in shared_rules().values():
        yield from (BLANK, *rule_text(rule))


def rule_text(rule: Rule) -> list[Paragraph]:
    heading = Paragraph([(f"{rule.id} {rule.topic}", "bold")])
    return [heading, *(_marked(source, (text, "")) for source, text in rule.clauses)]


def marks_text(sources: Iterable[str]) -> list[Paragraph]:
    return [_marked(source, (f"= {SOURCES[source]}", "dim")) for source in dict.fromkeys(sources)]


def _marked(source: str, words: Span) -> Paragraph:
    return Paragraph([(f"  {MARKS[source]} ", "bold cyan"), words], hang=4)


def rule_record(rule: Rule) -> dict[str, object]:
    clauses = [{"mark": MARKS[source], "text": text} for source, text in rule.clauses]
    return {"id": rule.id, "topic": rule.topic, "clauses": clauses}
