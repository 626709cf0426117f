"""A tournament's messages as JSON."""

from collections.abc import Iterator, Sequence

from match_api.v1 import tournament_pb2 as api
from match_api.v1.tournament_log_pb2 import RoundOutcome, TournamentFormat
from matchctl.files.tournament_sheets import source_word

Record = dict[str, object]


def status_word(summary: api.TournamentSummary) -> str:
    return api.TournamentStatus.Name(summary.status).removeprefix("TOURNAMENT_STATUS_").lower()


def tournament_record(summary: api.TournamentSummary) -> Record:
    plan = summary.plan
    return {
        "id": summary.id,
        "name": plan.name,
        "game": plan.match.game,
        "status": status_word(summary),
        "rules_version": plan.match.rules_version,
        "format": TournamentFormat.Name(plan.format).removeprefix("TOURNAMENT_FORMAT_").lower().replace("_", "-"),
        "players": summary.players,
        "round": summary.round,
        "rounds": summary.rounds,
        "tables_out": summary.tables_out,
    }


def overview_record(overview: api.GetTournamentResponse) -> Record:
    return tournament_record(overview.tournament) | {
        "roster": list(map(_roster_record, overview.players)),
        "tables": list(round_records(overview.round)),
        "calls": list(map(_call_record, overview.calls)),
    }


def link_record(link: api.PlayerLink) -> Record:
    return _player_record(link.player) | {"link": link.link}


def round_records(paired: api.Round) -> Iterator[Record]:
    yield from map(table_record, paired.tables)
    for bye in paired.byes:
        alone: Record = {"round": paired.number, "table": None, "players": [bye.name], "numbers": [bye.number]}
        yield alone | {"match": None, "bye": _figure(bye.points)}


def table_record(table: api.RoundTable) -> Record:
    return {
        "round": table.round,
        "table": table.number,
        "players": [player.name for player in table.players],
        "numbers": [player.number for player in table.players],
        "match": table.games[-1].match_id if table.games else None,
        "matches": [game.match_id for game in table.games],
        "paper": table.paper,
        "result": _result_record(table.result) if table.HasField("result") else None,
        "earlier_results": list(map(_result_record, table.earlier_results)),
    }


def standing_record(line: api.Standing, tie_breaks: Sequence[str]) -> Record:
    return {
        "rank": line.rank,
        **_player_record(line.player),
        "points": _figure(line.points),
        "wins": line.wins,
        "draws": line.draws,
        "losses": line.losses,
        "dropped": line.player.dropped,
        "tie_breaks": dict(zip(tie_breaks, line.tie_breaks, strict=True)),
        "disqualified": line.player.disqualified,
        "placing": line.placing or None,
        "reported": line.reported,
    }


def rank_record(rank: api.ExplainRankResponse) -> Record:
    return standing_record(rank.standing, [one.name for one in rank.tie_breaks]) | {
        "rounds": list(map(_player_round_record, rank.rounds)),
        "sums": {one.name: one.formula for one in rank.tie_breaks},
        "penalties": list(map(act_record, rank.penalties)),
    }


def act_record(act: api.Act) -> Record:
    return {"time": act.time.ToJsonString(), "match": act.match_id or None, "entry": act.entry, "text": act.text}


def _player_record(player: api.Player) -> Record:
    return {"number": player.number, "player": player.name}


def _roster_record(player: api.Player) -> Record:
    marks: Record = {"dropped": player.dropped, "disqualified": player.disqualified, "has_deck": player.has_deck}
    return _player_record(player) | marks


def _call_record(call: api.JudgeCall) -> Record:
    return _player_record(call.player) | {
        "table": call.table or None,
        "entry": call.entry,
        "time": call.time.ToJsonString(),
    }


def _player_round_record(played: api.PlayerRound) -> Record:
    outcome = RoundOutcome.Name(played.outcome).removeprefix("ROUND_OUTCOME_").lower() if played.outcome else None
    table = table_record(played.table) if played.HasField("table") else {"round": played.round, "table": None}
    return table | {"outcome": outcome, "points": _figure(played.points), "text": played.text}


def _result_record(result: api.TableResult) -> Record:
    return {
        "winners": list(result.winners),
        "drawn": list(result.drawn),
        "score": [result.score.won, result.score.lost, result.score.drawn] if result.HasField("score") else None,
        "forfeit": result.forfeit,
        "void": result.voided,
        "source": source_word(result),
        "text": result.text,
    }


def _figure(points: float) -> int | float:
    return int(points) if points == int(points) else points
