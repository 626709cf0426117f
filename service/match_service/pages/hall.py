"""A tournament as its pages draw it: the API's messages in JSON. assets/tournament/messages.js has the shapes."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from google.protobuf.message import Message

from match_api.pages.v1.hall_pb2 import WantedLines
from match_api.v1 import tournament_pb2 as api
from match_domain.tournament import views
from match_domain.tournament.checks.players import has_played_a_deck
from match_domain.tournament.rank_explanation import player_rounds
from match_domain.tournament.standings import round_title
from match_domain.tournament.state import TournamentState
from match_service.pages.frames import Json
from match_service.pages.proto_json import json_of, message_json

MOST_LINES = 250
# A bracket starts at the first round that has no more tables and byes than this.
_BRACKET_PLACES = 32
# A full tournament's tables, roster and standings.
_ROWS_REMEMBERED = 8192


def rows(messages: Iterable[Message]) -> list[Json]:
    """A row that has not changed is the same object as before, so it costs nothing to make or to compare."""
    return [_row(message.DESCRIPTOR.full_name, message.SerializeToString()) for message in messages]


_row = lru_cache(_ROWS_REMEMBERED)(json_of)


def heading(state: TournamentState, summary: api.TournamentSummary) -> Json:
    """What every view has. The seal is left out, as it changes with entries that change nothing on a page."""
    return {
        "tournament": _without(summary, "seal"),
        "game": state.plan.spec.title,
        "titles": [round_title(state, paired) for paired in state.rounds],
        "latest": _latest(state),
        "knockout": bool(state.knockout),
    }


def round_json(view: api.Round) -> Json | None:
    return _without(view, "tables") | {"tables": rows(view.tables)} if view.number else None


def bracket(state: TournamentState) -> Json | None:
    if not (knockout := state.knockout):
        return None
    shown = [paired for paired in knockout if len(paired.tables) + len(paired.byes) <= _BRACKET_PLACES]
    return {
        "seeds": list(knockout[0].paired.seeds),
        "rounds": [{"stage": paired.stage, "round": round_json(views.round_view(state, paired))} for paired in shown],
    }


def own(state: TournamentState, place: api.Place) -> Json:
    player = place.player.number
    return {
        "place": _without(place, "tournament"),
        "round": _latest(state),
        "rounds": rows(player_rounds(state, player)),
        "bringsDeck": state.plan.spec.decks is not None,
        "deckFixed": state.closed or has_played_a_deck(state, player),
    }


class StandingLines:
    """The standings, of which each page is sent only the lines that it shows."""

    def __init__(self, standings: api.GetStandingsResponse) -> None:
        self._lines = list(standings.standings)
        self._names = [_searchable(line.player.name) for line in self._lines]
        self._by_player = {line.player.number: line for line in self._lines}

    def page(self, wanted: WantedLines) -> Json:
        found = self._lines
        if typed := _searchable(wanted.search):
            found = [line for line, name in zip(self._lines, self._names, strict=True) if typed in name]
        lines = found[wanted.skip : wanted.skip + min(wanted.count, MOST_LINES)]
        return {"lines": rows(lines), "found": len(found), "total": len(self._lines)}

    def of(self, player: int) -> Json | None:
        return rows([self._by_player[player]])[0] if player in self._by_player else None


def _latest(state: TournamentState) -> Json | None:
    return message_json(views.round_heading(state, state.latest)) if state.latest else None


def _without(message: Message, left_out: str) -> Json:
    kept = {field.name: value for field, value in message.ListFields() if field.name != left_out}
    return message_json(type(message)(**kept))


def _searchable(text: str) -> str:
    letters = (one for one in unicodedata.normalize("NFKD", text) if not unicodedata.combining(one))
    return "".join(letters).casefold().strip()
