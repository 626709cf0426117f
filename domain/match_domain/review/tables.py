"""A log as rows for analysis: one for the match, one for each action, or one for each event."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from match_api.v1.log_pb2 import Audience, Entry
from match_domain.log.cells import id_cell
from match_domain.log.replay import applying, full_sight, own_entries, replay
from match_domain.log.turns import count_turns, first_mover
from match_domain.match.clocks import milliseconds
from match_domain.match.envelopes import event_in, unwrap
from match_domain.match.match import Match
from match_domain.review.records import message_record
from match_domain.review.standings import counts, outcome_for
from match_domain.review.story import Narrator
from match_domain.review.summaries import ending_word, status_word
from match_domain.scenes.inert import inert
from match_domain.scenes.parts import listed

# A column that a row lacks is empty.
Row = dict[str, str | int | float | None]

_SEATS = range(1, 5)


@dataclass(frozen=True)
class Table:
    # Public: a later version may only add to the end.
    columns: Sequence[str]
    rows: Callable[[Sequence[Entry]], Iterator[Row]]


def _match_rows(entries: Sequence[Entry]) -> Iterator[Row]:
    match = replay(entries)
    with applying(len(entries)):
        summary = match.summary()
        row: Row = {
            "id": id_cell(match.id),
            "game": summary.game,
            "rules_version": summary.rules_version,
            "status": status_word(summary),
            "opened": _time(summary.opened),
            "seats": len(match.players),
            "first_mover": first_mover(entries) or None,
            "turns": count_turns(entries),
            "actions": sum(entry.cause.HasField("action") for entry in entries),
            "entries": len(entries),
            "labels": _json({label.name: label.value for label in summary.labels}),
            "options": _json(dict(match.setup.options)),
            "parent": id_cell(summary.parent_id),
            "forked_at": summary.forked_at or None,
            "in_results": counts(summary),
        }
        for seat, player in enumerate(match.players, 1):
            row |= {f"player_{seat}": player, f"result_{seat}": _result(match, seat)}
        if (result := match.result) is not None:
            winners = listed([match.players[seat - 1] for seat in result.winners])
            row |= {"winners": winners, "ending": ending_word(result), "condition": result.condition}
    yield row


def _action_rows(entries: Sequence[Entry]) -> Iterator[Row]:
    last, narrator, turn = replay(entries), Narrator(full_sight(entries[0])), 0
    match, about = narrator.match, _about_entries(entries, last)
    for entry in entries:
        seat = entry.cause.seat
        if (action := unwrap(entry.cause.action.choice)) is not None:
            with applying(entry.number):
                decision, legal = match.decisions[seat], match.legal_actions(seat)
                row = about(entry) | _typed(action, match)
                row |= {
                    "turn": turn,
                    "seat": seat,
                    "player": match.players[seat - 1],
                    "question": decision.question,
                    "legal_actions": len(legal),
                    "text": ": ".join(narrator.scene.offer(seat, action)) if action in legal else "",
                    "said": entry.cause.action.text,
                    "seconds": (milliseconds(entry.time) - milliseconds(entries[decision.id - 1].time)) / 1000,
                    "result": _result(last, seat),
                }
            yield row
        narrator.tell(full_sight(entry))
        turn += count_turns([entry])


def _event_rows(entries: Sequence[Entry]) -> Iterator[Row]:
    last, narrator, turn = replay(entries), Narrator(full_sight(entries[0])), 0
    about = _about_entries(entries, last)
    for entry in entries:
        lines = narrator.tell(full_sight(entry)).lines
        with applying(entry.number):
            shared = about(entry) | {"cause": entry.cause.WhichOneof("kind")}
        # Any sentence about the cause comes before those of the events.
        told = lines[len(lines) - len(entry.events) :]
        for place, (logged, line) in enumerate(zip(entry.events, told, strict=True), 1):
            event = event_in(logged.full)
            turn += event.DESCRIPTOR.name == "TurnBegan"
            yield {
                **shared,
                **_typed(event, last),
                "place": place,
                "turn": turn,
                "seat": getattr(event, "seat", 0) or None,
                "seen_by": _seen_by(logged.audience),
                "text": line.text,
            }


def _about_entries(entries: Sequence[Entry], last: Match) -> Callable[[Entry], Row]:
    """Gives the columns that actions and events share."""
    whose: Row = {"id": id_cell(last.id), "game": last.spec.id}
    first_own = own_entries(entries)[0].number
    return lambda one: whose | {"entry": one.number, "time": _time(one.time), "inherited": one.number < first_own}


def _typed(message: Message, match: Match) -> Row:
    return {"type": message.DESCRIPTOR.name, "fields": _json(message_record(message, match.game, None))}


def _result(match: Match, seat: int) -> str:
    return "" if match.result is None else outcome_for(match.result, seat)


def _seen_by(audience: Audience) -> str:
    return "everyone" if audience.everyone else listed([f"seat {seat}" for seat in audience.seats] or ["nobody"])


def _time(time: Timestamp) -> str:
    """In UTC. A spreadsheet takes a time with a T or a zone for text."""
    return time.ToJsonString()[:19].replace("T", " ")


def _json(values: Mapping[str, object]) -> str:
    """Letters stay readable, unless there is a character that must be escaped."""
    text = json.dumps(values, ensure_ascii=False)
    return text if inert(text) == text else json.dumps(values)


TABLES = {
    "matches": Table(
        (
            *("id", "game", "rules_version", "status", "opened", "seats"),
            *(f"{column}_{seat}" for seat in _SEATS for column in ("player", "result")),
            *("winners", "ending", "condition", "first_mover", "turns", "actions", "entries"),
            *("labels", "options", "parent", "forked_at", "in_results"),
        ),
        _match_rows,
    ),
    "actions": Table(
        (
            *("id", "game", "entry", "turn", "time", "seat", "player", "question", "legal_actions"),
            *("type", "fields", "text", "said", "seconds", "result", "inherited"),
        ),
        _action_rows,
    ),
    "events": Table(
        (
            *("id", "game", "entry", "place", "turn", "time", "cause", "seat", "seen_by"),
            *("type", "fields", "text", "inherited"),
        ),
        _event_rows,
    ),
}
