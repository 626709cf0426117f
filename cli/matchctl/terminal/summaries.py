"""Prints match summaries and tickets, for people and as JSON."""

from collections.abc import Sequence

from match_api.v1.games_pb2 import MatchEnded
from match_api.v1.service_pb2 import MatchSummary
from match_domain.review.summaries import ending_word, status_word
from matchctl.terminal.output import Output


def summary_record(summary: MatchSummary) -> dict[str, object]:
    record: dict[str, object] = {
        "id": summary.id,
        "game": summary.game,
        "rules_version": summary.rules_version or 1,
        "status": status_word(summary),
        "entries": summary.entries,
        "players": list(summary.players),
        "labels": {label.name: label.value for label in summary.labels},
        "opened": summary.opened.ToJsonString(),
    }
    if summary.parent_id:
        record |= {"parent": summary.parent_id, "forked_at": summary.forked_at}
    if summary.rewind_of:
        record["rewind_of"] = summary.rewind_of
    if summary.superseded_by:
        record["superseded_by"] = summary.superseded_by
    if summary.removed_seats:
        record["removed"] = list(summary.removed_seats)
    if summary.held:
        record["held"] = True
    if summary.HasField("overruled_result"):
        record["overruled"] = _result_record(summary.overruled_result)
    return record | (_result_record(summary.result) if summary.HasField("result") else {})


def _result_record(result: MatchEnded) -> dict[str, object]:
    return {
        "winners": list(result.winners),
        "drawn": list(result.drawn),
        "voided": list(result.voided),
        "ending": ending_word(result),
        "condition": result.condition,
    }


def print_tickets(out: Output, summary: MatchSummary, tickets: Sequence[str]) -> None:
    out.columns(zip(summary.players, tickets, strict=True), indent=2)
    out.say("Give each player their own ticket, and nobody else. They take the seat with: matchctl play TICKET")
