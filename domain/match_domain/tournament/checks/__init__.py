"""Which entries a tournament accepts next, and from whom, and the refusal for each that it does not."""

from collections.abc import Callable
from enum import Flag, auto
from typing import Any, NamedTuple

from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import bad_request
from match_domain.engine.text import check_name, has_control_characters
from match_domain.match.checks import check_command_id
from match_domain.match.clocks import milliseconds
from match_domain.tournament.checks import judging, players, results, rounds
from match_domain.tournament.errors import not_allowed, not_now
from match_domain.tournament.state import TournamentState

# It leaves room for what a ruling in a match puts before it.
MAX_REASON = 400


class Author(Flag):
    ORGANISER = auto()
    PLAYER = auto()
    # Or someone who signs up.
    SERVER = auto()


class _Rule(NamedTuple):
    check: Callable[[TournamentState, TournamentEntry, Any], None]
    authors: Author = Author.ORGANISER
    after_close: bool = False


_RULES = {
    "opened": _Rule(rounds.check_opened),
    "sign_up_set": _Rule(players.check_sign_up),
    "players_added": _Rule(players.check_added, Author.ORGANISER | Author.SERVER),
    "player_renamed": _Rule(players.check_renamed, after_close=True),
    "player_dropped": _Rule(players.check_dropped, Author.ORGANISER | Author.PLAYER),
    "player_returned": _Rule(players.check_returned),
    "link_replaced": _Rule(players.check_link, after_close=True),
    "deck_registered": _Rule(players.check_deck, Author.ORGANISER | Author.PLAYER),
    "bye_given": _Rule(players.check_bye),
    "rounds_set": _Rule(rounds.check_rounds_set),
    "round_paired": _Rule(rounds.check_paired),
    "round_unpaired": _Rule(rounds.check_unpaired),
    "table_on_paper": _Rule(results.check_on_paper),
    "game_ended": _Rule(results.check_game_ended, Author.SERVER, after_close=True),
    "slip": _Rule(results.check_slip, Author.ORGANISER | Author.PLAYER, after_close=True),
    "penalty_given": _Rule(judging.check_penalty, after_close=True),
    "penalty_lifted": _Rule(judging.check_lifted, after_close=True),
    "judge_called": _Rule(judging.check_call, Author.PLAYER),
    "call_answered": _Rule(judging.check_answer, after_close=True),
    "time_called": _Rule(judging.check_time_called, Author.ORGANISER | Author.SERVER),
    "time_extended": _Rule(judging.check_extension, Author.ORGANISER | Author.SERVER),
    "time_ran_out": _Rule(judging.check_time_ran_out, Author.SERVER),
    "closed": _Rule(rounds.check_closed),
}
_WHO = {Author.ORGANISER: "An organiser", Author.PLAYER: "A player", Author.SERVER: "The server"}


def check_entry(state: TournamentState, entry: TournamentEntry) -> None:
    kind = entry.event.WhichOneof("kind")
    if kind is None:
        raise bad_request("The request names no event that this server knows.")
    if milliseconds(entry.time) < milliseconds(state.last.time):
        raise bad_request("An entry cannot be earlier than the one before it.")
    check_command_id(entry.command_id)
    rule, author = _RULES[kind], _author(state, entry)
    if author not in rule.authors:
        raise not_allowed(f"{_WHO[author]} cannot record {kind}.")
    if len(entry.reason) > MAX_REASON or has_control_characters(entry.reason):
        raise bad_request(f"A reason is one line of at most {MAX_REASON} characters.")
    if state.closed and not rule.after_close:
        raise not_now("The tournament is closed. Results, penalties and names can still be corrected.")
    rule.check(state, entry, getattr(entry.event, kind))


def _author(state: TournamentState, entry: TournamentEntry) -> Author:
    if entry.organiser:
        check_name("An organiser's name", entry.organiser)
        if entry.player:
            raise bad_request("An entry is an organiser's or a player's, and not both.")
        return Author.ORGANISER
    if entry.reason:
        raise bad_request("Only an organiser gives a reason, since the log is public.")
    return Author.PLAYER if entry.player and state.roster[entry.player] else Author.SERVER
