"""`matchctl rules` teaches a game, and quotes its rules."""

from typing import Annotated

import typer

from match_domain.engine.rulebook import find_rule, rules_of, shared_rules
from matchctl.commands import flags
from matchctl.terminal.output import Output
from matchctl.terminal.rules import BLANK, Paragraph, how_to_play_text, marks_text, rule_record, rule_text, rules_text


def command(
    game: flags.GameName,
    rule: Annotated[str, typer.Argument(metavar="[RULE]", help="Only this rule, such as RF12 or G4.")] = "",
    rules_version: flags.RulesVersion = None,
    as_json: flags.Json = False,
) -> None:
    """Print how to play a game, and then its rules, each clause marked with where it comes from."""
    out, spec = Output(as_json), flags.game_spec(game, rules_version)
    if rule:
        rules = [find_rule(spec, rule)]
        text = [*rule_text(rules[0]), BLANK, *marks_text(source for source, _ in rules[0].clauses)]
    else:
        rules = [*rules_of(spec).values(), *shared_rules().values()]
        title = Paragraph([(f"How to play {spec.title}", "bold underline")])
        text = [title, *how_to_play_text(spec), BLANK, *rules_text(spec)]
    for one in rules:
        out.record(rule_record(one))
    for words, hang in text:
        out.say(words, hang=hang)
