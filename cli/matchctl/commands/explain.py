from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict

from match_api.v1.log_pb2 import Sight
from match_domain.engine.rulebook import Rule, rules_in, shared_rules
from match_domain.log.replay import applying
from match_domain.match.clocks import timestamp
from match_domain.match.envelopes import unwrap
from match_domain.match.match import Match, event_in
from match_domain.match.state import SPECTATOR
from match_domain.review.story import Narrator
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.commands.viewers import read_sights
from matchctl.terminal.output import Output
from matchctl.terminal.scenes import print_table

_CAUSE_RULES = {"resignation": "G1", "timeout": "G7"}
_SOURCES = {"book": "the book", "reading": "a reading", "house": "house rule"}


def command(
    match: flags.MatchName,
    at: Annotated[int, typer.Option(metavar="N", help="The entry to explain.")],
    eyes: Annotated[
        str, typer.Option("--as", metavar="SEAT|spectator", help="Whose knowledge. Default: the seat that acted.")
    ] = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Show what a seat knew before an entry, what it could do, what it did, and the rules behind what followed."""
    with CommandContext(store, server, as_json) as context:
        (*earlier, sight), viewer = read_sights(context, match, eyes, at, or_the_actor=True)
    out, narrator = context.out, Narrator((earlier or [sight])[0])
    for seen in earlier:
        narrator.tell(seen)
    record: dict[str, object] = {"entry": at, "time": sight.time.ToJsonString(), "viewer": viewer}
    out.say((f"Entry {at}, at {sight.time.ToJsonString()}", "bold"))
    if earlier:
        with applying(at):
            record |= _before(out, narrator, sight, viewer)
    told = [line.text for line in narrator.tell(sight).lines]
    _section(out, "What followed", told or ["Nothing that this viewer was told."])
    rules = _rules_behind(narrator.match, sight)
    if rules:
        _section(out, "The rules behind it", [])
    for rule in rules:
        out.say([(f"  {rule.id}", "bold"), (f" {rule.topic}", "")])
        out.columns([(_SOURCES[source].ljust(10), text) for source, text in rule.clauses], indent=4)
    cited = [{"id": rule.id, "topic": rule.topic, **dict(rule.clauses)} for rule in rules]
    out.record({"id": narrator.match.id} | record | {"story": told, "rules": cited})


def _before(out: Output, narrator: Narrator, sight: Sight, viewer: int | None) -> dict[str, object]:
    match, scene = narrator.match, narrator.scene
    who = "The full view" if viewer is None else "A spectator" if viewer == SPECTATOR else scene.name(viewer)
    _section(out, f"{who} before it" if viewer is None else f"What {who} knew", [])
    print_table(out, scene.table(), match.players)
    record: dict[str, object] = {"view": MessageToDict(match.game.view(), preserving_proto_field_name=True)}
    if not viewer:
        return record
    groups: dict[str, list[str]] = defaultdict(list)
    for action in match.legal_actions(viewer):
        group, words = scene.offer(viewer, action)
        groups[group].append(words)
    record["legal_actions"] = [{"group": group, "action": words} for group in groups for words in groups[group]]
    _section(out, f"What {who} could do", [] if groups else ["Nothing: the seat had no open decision."])
    out.columns([((group, "italic"), "; ".join(offers)) for group, offers in groups.items()], indent=2)
    if deadline := match.clocks.deadline(viewer):
        record["deadline"] = timestamp(deadline).ToJsonString()
        out.say(f"  The answer was due before {record['deadline']}.")
    if sight.cause.seat == viewer and (done := unwrap(sight.cause.action.choice)):
        legal = done in match.legal_actions(viewer)
        record |= {"action": ": ".join(scene.offer(viewer, done)) if legal else done.DESCRIPTOR.name, "legal": legal}
        record["signed"] = bool(sight.cause.signature)
        remarks = [f"It said: {sight.cause.action.text}"] if sight.cause.action.text else []
        remarks += [] if legal else ["That is not among the legal actions."]
        remarks += ["It carries the seat's signature, which `audit` checks."] if sight.cause.signature else []
        _section(out, f"What {who} did", [str(record["action"]), *remarks])
    return record


def _rules_behind(match: Match, sight: Sight) -> list[Rule]:
    names = {event_in(fact).DESCRIPTOR.name for fact in sight.events}
    kind = sight.cause.WhichOneof("kind") or ""
    if kind in ("resignation", "ruling") or sight.cause.seat in match.resigned:
        # No win condition of the game had a part in this ending.
        names.discard("MatchEnded")
    rules = [*rules_in(match.spec.package).values(), *shared_rules().values()]
    return [rule for rule in rules if names & {*rule.events} or rule.id == _CAUSE_RULES.get(kind)]


def _section(out: Output, title: str, lines: Sequence[str]) -> None:
    out.say()
    out.say((title, "bold underline"))
    for line in lines:
        out.say(f"  {line}", hang=2)
