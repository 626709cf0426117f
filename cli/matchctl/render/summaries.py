"""Match summaries, for people and as JSON."""

from collections.abc import Sequence

from match_api.v1.games_pb2 import Ending
from match_api.v1.service_pb2 import MatchSummary, Status
from matchctl.render.output import Output


def status_word(summary: MatchSummary) -> str:
    return Status.Name(summary.status).removeprefix("STATUS_").lower()


def ending_word(summary: MatchSummary) -> str:
    return Ending.Name(summary.result.ending).removeprefix("ENDING_").lower()


def summary_record(summary: MatchSummary) -> dict[str, object]:
    record: dict[str, object] = {
        "id": summary.id,
        "game": summary.game,
        "status": status_word(summary),
        "entries": summary.entries,
        "players": list(summary.players),
        "labels": {label.name: label.value for label in summary.labels},
        "opened": summary.opened.ToJsonString(),
    }
    if summary.parent_id:
        record |= {"parent": summary.parent_id, "forked_at": summary.forked_at}
    if summary.HasField("result"):
        result = summary.result
        record |= {
            "winners": list(result.winners),
            "ending": ending_word(summary),
            "condition": result.condition,
        }
    return record


def outcome(summary: MatchSummary) -> str:
    if not summary.HasField("result"):
        return status_word(summary)
    winners = " and ".join(summary.players[seat - 1] for seat in summary.result.winners)
    return f"{winners} won" if winners else "drawn"


def print_tickets(out: Output, summary: MatchSummary, tickets: Sequence[str]) -> None:
    out.columns(zip(summary.players, tickets, strict=True), indent=2)
    out.say("Give each player their own ticket, and nobody else. They take the seat with: matchctl play TICKET")
