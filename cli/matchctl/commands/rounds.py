"""`new --from`: a round of matches from a spreadsheet of pairings."""

import json
import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from match_api.v1.log_pb2 import Result, Ruling, Setting
from match_api.v1.service_pb2 import CreateMatchResponse, MatchPlan
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.engine.text import folded
from match_domain.games import find_game
from match_domain.match.opening import draft_opening, tidy_labels
from match_domain.review.standings import BYE, counts, players_of
from match_domain.scenes.parts import counted
from match_service.auth.tickets import TLS, Ticket, is_loopback
from matchctl.commands.context import CommandContext
from matchctl.files.pairing_columns import ROUND_LABELS
from matchctl.files.pairings import Pairing, read_pairings
from matchctl.files.tables import csv_text
from matchctl.files.text import write_text
from matchctl.terminal.summaries import summary_record


def create_round(
    context: CommandContext, common: MatchPlan, path: Path, label_columns: Sequence[str], folder: Path, address: str
) -> None:
    """Each match's command id follows from its round and players, so a second run makes nothing twice."""
    sheet = read_pairings(path, label_columns)
    plans = _checked_plans(common, sheet.pairings, path)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    made: list[CreateMatchResponse] = []
    clashes = []
    with context.out.progress("Creating", len(plans)) as advance:
        for pairing, plan in zip(sheet.pairings, plans, strict=True):
            identity = [find_game(plan.game).id, _round_of(common, plan), sorted(map(str.casefold, pairing.players))]
            command_id = sha256(json.dumps(identity).casefold().encode()).hexdigest()
            try:
                made.append(_create(context, plan, command_id, address, pairing.bye))
            except MatchError as error:
                if error.code != Reason.REASON_COMMAND_ID_REUSED:
                    raise
                clashes.append(f"line {pairing.line}: {' v '.join(pairing.players)}")
            advance()
    _write_tickets(folder, [one for one in made if one.tickets])
    _report(context, made, folder)
    if sheet.left_out:
        headings = ", ".join(sheet.left_out)
        context.out.note(f"Columns left out: {headings}. --label-column HEADING makes one a label, which is public.")
    _warn_of_address(context, made)
    if clashes:
        problem = "These matches already exist in this round with other settings or labels, and were left as they are."
        raise bad_request("\n".join([f"{problem} For a new round, add --label round=N.", *clashes]))
    _warn_of_leftovers(context, {_round_of(common, plan) for plan in plans}, made)


def _checked_plans(common: MatchPlan, pairings: Sequence[Pairing], sheet: Path) -> list[MatchPlan]:
    """Every row is checked before any match is made."""
    seats = len(draft_opening(common).players)
    plans, problems = [], []
    for pairing in pairings:
        plan = MatchPlan(players=pairing.players)
        plan.MergeFrom(common)
        plan.labels.extend(Setting(name=name, value=value) for name, value in pairing.labels.items())
        if pairing.bye:
            plan.players.extend(["(bye)", *(f"(bye {seat})" for seat in range(2, seats))])
            plan.labels.append(BYE)
        plan.seats = len(plan.players)
        try:
            draft_opening(plan)
        except MatchError as error:
            problems.append(f"line {pairing.line}: {error}")
        plans.append(plan)
    if problems:
        raise bad_request("\n".join([f"No match was made from {sheet}.", *problems[:20]]))
    return plans


def _round_of(common: MatchPlan, plan: MatchPlan) -> tuple[tuple[str, str], ...]:
    """The labels that say which round a match is in, as against those that only describe its row."""
    names = {*ROUND_LABELS, *(label.name for label in tidy_labels(common.labels))}
    return tuple((label.name, label.value) for label in tidy_labels(plan.labels) if label.name in names)


def _create(context: CommandContext, plan: MatchPlan, command_id: str, address: str, bye: bool) -> CreateMatchResponse:
    """A bye is a match too, won by ruling, so that the standings rest on logs alone."""
    created = context.client._create(plan, command_id, address)
    if bye:
        del created.tickets[:]
        if not created.match.HasField("result"):
            ruling = Ruling(reason="Bye", result=Result(winners=[1], voided=range(2, plan.seats + 1)))
            created.match.CopyFrom(context.client.rule(created.match.id, ruling).match)
    return created


def _write_tickets(folder: Path, made: Sequence[CreateMatchResponse]) -> None:
    rows = [["player", "seat", "against", "table", "match", "ticket"]]
    for created in made:
        match = created.match
        table = next((label.value for label in match.labels if label.name == "table"), "")
        for seat, (player, ticket) in enumerate(zip(match.players, created.tickets, strict=True), 1):
            against = ", ".join(name for name in match.players if name != player)
            rows.append([player, str(seat), against, table, match.id, ticket])
            safe_name = re.sub(r"\W+", "-", player).strip("-")[:40] or "player"
            write_text(folder / f"{safe_name}.{match.id[:8]}.seat{seat}.txt", ticket + "\n", private=True)
    write_text(folder / "tickets.csv", csv_text(rows), private=True)


def _report(context: CommandContext, made: Sequence[CreateMatchResponse], folder: Path) -> None:
    out = context.out
    for created in made:
        out.record(summary_record(created.match) | {"tickets": list(created.tickets), "existed": created.existed})
    out.columns([(one.match.id, " v ".join(one.match.players)) for one in made], indent=2)
    before = sum(one.existed for one in made)
    again = f" {before} had been made before; for a new round, add --label round=N." if before else ""
    out.say((f"Made {counted(len(made) - before, 'match', 'matches')}.{again}", "bold"))
    out.say(f"{folder} has a ticket file for each player, and all of them in tickets.csv. Give each their own only.")


def _warn_of_address(context: CommandContext, made: Sequence[CreateMatchResponse]) -> None:
    for address in {Ticket.parse(ticket).address for one in made for ticket in one.tickets}:
        if not address or is_loopback(address) or address.removeprefix(TLS).startswith(("0.0.0.0:", "[::]:")):
            context.out.note(
                f"The tickets name {address or 'no server'}, so they work on this machine only."
                " For players elsewhere, run this again with --address HOST:PORT."
            )


def _warn_of_leftovers(
    context: CommandContext, rounds: set[tuple[tuple[str, str], ...]], made: Sequence[CreateMatchResponse]
) -> None:
    """A row that was changed since the last run leaves its old match behind, as does a reused round number."""
    ids = {one.match.id for one in made}
    players = {folded(name) for one in made if not one.existed for name in players_of(one.match)}
    for labels in filter(None, rounds):
        for match in context.client.matches(labels=dict(labels)):
            if not counts(match) or match.id in ids:
                continue
            ended = match.HasField("result")
            dropped = len(match.result.voided) == len(match.players)
            if dropped or (ended and "round" not in dict(labels)) or players.isdisjoint(map(folded, players_of(match))):
                continue
            context.out.note(
                f"{' v '.join(match.players)} {'already counts' if ended else 'is still open'} under these labels,"
                " and is not in the sheet."
                f" To drop it: matchctl rule result {match.id} --void all --reason 'Paired again'"
            )
