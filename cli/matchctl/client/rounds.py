"""Makes a round of matches from a spreadsheet of pairings."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from match_api.v1.log_pb2 import Result, Ruling, Setting
from match_api.v1.service_pb2 import CreateMatchResponse, MatchPlan, MatchSummary
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.engine.text import folded
from match_domain.games import find_game
from match_domain.match.opening import draft_opening, tidy_labels
from match_domain.review.standings import BYE, BYE_NAMES, counts, is_void, outcome_for, players_of
from match_service.auth.tickets import TLS, Ticket, is_loopback
from matchctl.client.service_client import ServiceClient
from matchctl.client.source import MatchSource
from matchctl.files.pairing_columns import ROUND_LABELS
from matchctl.files.pairings import Pairing, read_pairings
from matchctl.files.tickets import prepare_folder, write_tickets

_BYE_OUTCOMES: dict[float | None, str] = {1: "win", 0.5: "draw", 0: "loss"}
_RoundLabels = tuple[tuple[str, str], ...]


class Round:
    """A sheet whose every row can be played. Nothing is made before `create`."""

    def __init__(self, common: MatchPlan, path: Path, label_columns: Sequence[str], encoding: str = "") -> None:
        self.sheet = read_pairings(path, label_columns, encoding)
        self.made: list[CreateMatchResponse] = []
        # The rows whose match exists with other settings.
        self.clashes: list[Pairing] = []
        # The byes that were made before with other points, each with the outcome that the sheet gives.
        self.other_byes: list[tuple[MatchSummary, str]] = []
        self._common = common
        self._path = path
        self._plans = _checked_plans(common, self.sheet.pairings, path)

    def keep_versions(self, source: MatchSource) -> list[int]:
        """Have a round that was begun under other rules go on under those. Returns such versions."""
        rounds: dict[_RoundLabels, list[tuple[Pairing, MatchPlan]]] = defaultdict(list)
        for pairing, plan in zip(self.sheet.pairings, self._plans, strict=True):
            rounds[_round_of(self._common, plan)].append((pairing, plan))
        for labels, rows in rounds.items():
            stored: dict[frozenset[str], int] = {}
            for match in source.client.matches(game=self._common.game, labels=dict(labels)):
                if len(_round_of(self._common, match)) == len(labels):
                    stored.setdefault(_table(players_of(match)), match.rules_version or 1)
            made = [stored.get(_table(row.written)) or stored.get(_table(row.players), 0) for row, _ in rows]
            for (_, plan), version in zip(rows, made, strict=True):
                plan.rules_version = version or max(made) or plan.rules_version
        kept = sorted({plan.rules_version for plan in self._plans} - {self._common.rules_version})
        if kept:
            _check_rows(self.sheet.pairings, self._plans, self._path)
        return kept

    def create(self, source: MatchSource, folder: Path, address: str, advance: Callable[[], None]) -> None:
        """Make the matches, and write their tickets to `folder`. `advance` is called after each row."""
        prepare_folder(folder)
        for pairing, plan in self._rows(source):
            try:
                created = _create(source.client, plan, self._command_id(pairing, plan), address, pairing)
            except MatchError as error:
                if error.code != Reason.REASON_COMMAND_ID_REUSED:
                    raise
                self.clashes.append(pairing)
            else:
                self.made.append(created)
                if pairing.bye and outcome_for(created.match.result, 1) != _BYE_OUTCOMES[pairing.points]:
                    self.other_byes.append((created.match, _BYE_OUTCOMES[pairing.points]))
            advance()
        write_tickets(folder, [one for one in self.made if one.tickets])

    def local_addresses(self) -> list[str]:
        """The addresses in the tickets that no other machine can use. A ticket without one gives an empty one."""
        return [
            address
            for address in {Ticket.parse(ticket).address for one in self.made for ticket in one.tickets}
            if not address or is_loopback(address) or address.removeprefix(TLS).startswith(("0.0.0.0:", "[::]:"))
        ]

    def leftovers(self, source: MatchSource) -> Iterator[MatchSummary]:
        """The round's matches that no row stands for.

        A row that was changed since the last run leaves its old match behind, as does a reused round number.
        """
        ids = {one.match.id for one in self.made}
        players = {folded(name) for one in self.made if not one.existed for name in players_of(one.match)}
        for labels in map(dict, filter(None, {_round_of(self._common, plan) for plan in self._plans})):
            for match in source.client.matches(labels=labels):
                if not counts(match) or match.id in ids or players.isdisjoint(map(folded, players_of(match))):
                    continue
                if not is_void(match) and ("round" in labels or not match.HasField("result")):
                    yield match

    def _rows(self, source: MatchSource) -> Iterator[tuple[Pairing, MatchPlan]]:
        """The rows, as the stored matches name them.

        A stored match may have its players' scores in their names. Its row is taken so, and is not made twice.
        """
        stored = []
        if any(pairing.written != pairing.players for pairing in self.sheet.pairings):
            labels = {label.name: label.value for label in tidy_labels(self._common.labels)}
            matches = source.client.matches(game=self._common.game, labels=labels)
            stored = [(tuple(players_of(match)), tidy_labels(match.labels)) for match in matches]
        for pairing, plan in zip(self.sheet.pairings, self._plans, strict=True):
            if (pairing.written, tidy_labels(plan.labels)) in stored:
                pairing = replace(pairing, players=pairing.written)
                plan.players[: len(pairing.players)] = pairing.players
            yield pairing, plan

    def _command_id(self, pairing: Pairing, plan: MatchPlan) -> str:
        """A row's command id. It follows from the round and the players, so a second run makes nothing twice."""
        identity = [find_game(plan.game).id, _round_of(self._common, plan), sorted(map(str.casefold, pairing.players))]
        return sha256(json.dumps(identity).casefold().encode()).hexdigest()


def _checked_plans(common: MatchPlan, pairings: Sequence[Pairing], sheet: Path) -> list[MatchPlan]:
    """A plan for each row. Every row is checked before any match is made."""
    seats = len(draft_opening(common).players)
    plans = []
    for pairing in pairings:
        plan = MatchPlan(players=pairing.players)
        plan.MergeFrom(common)
        plan.labels.extend(Setting(name=name, value=value) for name, value in pairing.labels.items())
        if pairing.bye:
            plan.players.extend(["(bye)", *(f"(bye {seat})" for seat in range(2, seats))])
            plan.labels.append(BYE)
        plan.seats = len(plan.players)
        plans.append(plan)
    _check_rows(pairings, plans, sheet)
    return plans


def _check_rows(pairings: Sequence[Pairing], plans: Sequence[MatchPlan], sheet: Path) -> None:
    problems = []
    for pairing, plan in zip(pairings, plans, strict=True):
        try:
            draft_opening(plan)
        except MatchError as error:
            problems.append(f"line {pairing.line}: {error}")
    if problems:
        raise bad_request("\n".join([f"No match was made from {sheet}.", *problems[:20]]))


def _round_of(common: MatchPlan, plan: MatchPlan | MatchSummary) -> _RoundLabels:
    """The labels that say which round a match is in, as against those that only describe its row."""
    names = {*ROUND_LABELS, *(label.name for label in tidy_labels(common.labels))}
    return tuple((label.name, label.value) for label in tidy_labels(plan.labels) if label.name in names)


def _table(players: Sequence[str]) -> frozenset[str]:
    return frozenset(map(folded, players))


def _create(client: ServiceClient, plan: MatchPlan, command_id: str, address: str, row: Pairing) -> CreateMatchResponse:
    """Make one row's match. A bye is a match too, decided by ruling, so that the standings rest on logs alone."""
    created = client.create_match(plan, command_id, address)
    if row.bye:
        del created.tickets[:]
        if not created.match.HasField("result"):
            outcome = _BYE_OUTCOMES[row.points]
            result = Result(
                winners=[1] * (outcome == "win"), drawn=[1] * (outcome == "draw"), voided=range(2, plan.seats + 1)
            )
            ruling = Ruling(reason=BYE_NAMES[outcome].capitalize(), result=result)
            created.match.CopyFrom(client.rule(created.match.id, ruling).match)
    return created
