"""`matchctl explain` shows what lay behind one entry."""

from collections.abc import Sequence
from typing import Annotated

import typer

from match_domain.engine.rulebook import Rule
from match_domain.log.replay import applying
from match_domain.match.state import SPECTATOR
from match_domain.review.explanation import ExplainedEntry
from match_domain.review.records import message_record
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.terminal.output import Output
from matchctl.terminal.rules import rule_record
from matchctl.terminal.scenes import print_table

_SOURCES = {"book": "the book", "reading": "a reading", "house": "house rule", "departs": "departure"}


def command(
    match: flags.MatchName,
    at: Annotated[int, typer.Option(metavar="N", help="The entry to explain.")],
    viewpoint: Annotated[
        str, typer.Option("--as", metavar="SEAT|spectator", help="Whose knowledge. Default: the seat that acted.")
    ] = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Show what a seat knew before an entry, what it could do, what it did, and the rules behind what followed."""
    with CommandContext(store, server, as_json) as context:
        log = context.read_match(match, viewpoint, at)
    viewer = log.viewer_or_actor(at)
    out, entry = context.out, ExplainedEntry(log.seen_by(viewer, at), viewer)
    time = entry.sight.time.ToJsonString()
    record: dict[str, object] = {"entry": at, "time": time, "viewer": viewer}
    out.say((f"Entry {at}, at {time}", "bold"))
    if at > 1:
        with applying(at):
            record |= _print_before(out, entry)
    told, rules = entry.apply()
    _section(out, "What followed", [line.with_reason for line in told] or ["Nothing that this viewer was told."])
    if rules:
        _section(out, "The rules behind it", [])
    for rule in rules:
        out.say([(f"  {rule.id}", "bold"), (f" {rule.topic}", "")])
        out.columns([(_SOURCES[source].ljust(10), text) for source, text in rule.clauses], indent=4)
    record |= {
        "story": [line.text for line in told],
        "reasons": [line.reason for line in told],
        "rules": [_rule_record(rule) for rule in rules],
    }
    out.record({"id": entry.match.id, "rules_version": entry.match.spec.rules_version} | record)


def _rule_record(rule: Rule) -> dict[str, object]:
    by_source = {source: " ".join(text for one, text in rule.clauses if one == source) for source, _ in rule.clauses}
    return rule_record(rule) | by_source


def _print_before(out: Output, entry: ExplainedEntry) -> dict[str, object]:
    """Print how things stood before the entry, and return the same for the JSON record."""
    match, viewer = entry.match, entry.viewer
    who = "The full view" if viewer is None else "A spectator" if viewer == SPECTATOR else entry.scene.name(viewer)
    _section(out, f"{who} before it" if viewer is None else f"What {who} knew", [])
    print_table(out, entry.scene.table(), match.players)
    record: dict[str, object] = {"view": message_record(match.game.view(), match.game, viewer)}
    if not viewer:
        return record
    groups = entry.offers(viewer)
    record["legal_actions"] = [{"group": group, "action": words} for group in groups for words in groups[group]]
    _section(out, f"What {who} could do", [] if groups else ["Nothing: the seat had no open decision."])
    out.columns([((group, "italic"), "; ".join(offers)) for group, offers in groups.items()], indent=2)
    if deadline := entry.deadline(viewer):
        record["deadline"] = deadline.ToJsonString()
        out.say(f"  The answer was due before {record['deadline']}.")
    if done := entry.action_of(viewer):
        record |= {"action": done.words, "legal": done.legal, "signed": done.signed}
        remarks = [f"It said: {done.text}"] if done.text else []
        remarks += [] if done.legal else ["That is not among the legal actions."]
        remarks += ["It carries the seat's signature, which `audit` checks."] if done.signed else []
        _section(out, f"What {who} did", [done.words, *remarks])
    return record


def _section(out: Output, title: str, lines: Sequence[str]) -> None:
    out.say()
    out.say((title, "bold underline"))
    for line in lines:
        out.say(f"  {line}", hang=2)
