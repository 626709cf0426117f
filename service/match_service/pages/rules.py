"""A match's rules, options and cards as passages of text, which a page may wrap to any width."""

import re
from collections.abc import Iterator

from match_api.pages.v1.pages_pb2 import GetRulesResponse, Passage
from match_domain.engine.game import GameSetup
from match_domain.engine.rulebook import SOURCES, how_to_play, rules_of, shared_rules
from match_domain.engine.spec import GameSpec
from match_service.pages.text import page_text

# How to play is laid out for a terminal. These lines start a paragraph: a heading, a numbered step, an item.
_STARTS = re.compile(r"(?:A )?[A-Z]{3,}|\d\. |  \S")


def rules_for(spec: GameSpec, setup: GameSetup) -> GetRulesResponse:
    rules = GetRulesResponse(how_to_play=_reflowed(how_to_play(spec)))
    for rule in (*rules_of(spec).values(), *shared_rules().values()):
        clauses = [text if source == "book" else f"{text} ({SOURCES[source]})" for source, text in rule.clauses]
        rules.rules.add(heading=f"{rule.id} {rule.topic}", paragraphs=clauses)
    for option in spec.options:
        value = setup.options[option.name]
        rules.options.add(heading=f"{option.name}: {value}", paragraphs=[f"{option.meaning} ({option.rule})."])
    if spec.materials and spec.materials.card_text:
        for card in setup.materials.cards:
            rules.cards.add(heading=page_text(card.name), paragraphs=[page_text(spec.materials.card_text(card))])
    return rules


def _reflowed(text: str) -> Iterator[Passage]:
    for block in text.strip().split("\n\n"):
        paragraphs: list[str] = []
        above = " "
        for line in block.splitlines():
            if _STARTS.match(line) or (above.startswith(" ") and not line.startswith(" ")):
                paragraphs.append(line.strip())
            else:
                paragraphs[-1] += f" {line.strip()}"
            above = line
        yield Passage(paragraphs=paragraphs)
