"""The checks on changes to the roster."""

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.tournament.errors import not_allowed, not_now
from match_domain.tournament.plan import DRAW, LOSS, MAX_PLAYERS, MAX_ROUND_ROBIN_PLAYERS, ROUND_ROBIN, SWISS, WIN
from match_domain.tournament.roster import Player, check_player_name
from match_domain.tournament.state import TournamentState

_DIGEST_BYTES = 32


def check_sign_up(state: TournamentState, entry: TournamentEntry, event: log.SignUpSet) -> None:
    if event.open == bool(state.sign_up):
        raise not_now(f"Sign-up is {'open' if event.open else 'closed'} already.")
    if event.open:
        _check_entries_open(state)


def check_added(state: TournamentState, entry: TournamentEntry, event: log.PlayersAdded) -> None:
    if not entry.organiser and not (state.sign_up and len(event.players) == 1):
        raise not_now("Sign-up is closed. Ask the organiser to add you.")
    if not event.players:
        raise bad_request("Name at least one player.")
    _check_entries_open(state)
    round_robin, total = state.plan.opened.format == ROUND_ROBIN, len(state.roster) + len(event.players)
    if total > (most := MAX_ROUND_ROBIN_PLAYERS if round_robin else MAX_PLAYERS):
        what = "A round robin" if round_robin else "A tournament"
        raise MatchError(Reason.REASON_OVER_LIMIT, f"{what} takes at most {most:,} players, and this makes {total:,}.")
    for player in event.players:
        check_player_name(player.name)
        if player.deck_digest:
            _check_digest(state, player.deck_digest)


def check_renamed(state: TournamentState, entry: TournamentEntry, event: log.PlayerRenamed) -> None:
    check_player_name(event.name)
    if state.roster[event.player].name == event.name:
        raise not_now(f"That is the name of player {event.player} already.")


def check_dropped(state: TournamentState, entry: TournamentEntry, event: log.PlayerDropped) -> None:
    if not _own(state, entry, event.player).active:
        raise not_now(f"{state.roster.names[event.player]} has left the tournament already.")


def check_returned(state: TournamentState, entry: TournamentEntry, event: log.PlayerReturned) -> None:
    player = state.roster[event.player]
    name = state.roster.names[player.number]
    if player.disqualified:
        raise not_now(f"{name} is disqualified, and returns only if that penalty is lifted.")
    if not player.dropped:
        raise not_now(f"{name} has not dropped.")
    if state.rounds and state.plan.opened.format != SWISS and player.number not in state.starters:
        raise not_now(f"{name} dropped before round 1, which fixed who meets whom.")


def check_link(state: TournamentState, entry: TournamentEntry, event: log.LinkReplaced) -> None:
    _own(state, entry, event.player)


def check_deck(state: TournamentState, entry: TournamentEntry, event: log.DeckRegistered) -> None:
    _own(state, entry, event.player)
    _check_digest(state, event.deck_digest)
    if entry.player and has_played_a_deck(state, event.player):
        raise not_now("You have been paired with your deck, so only a judge can replace it.")


def has_played_a_deck(state: TournamentState, player: int) -> bool:
    """Whether the player was ever paired with a registered deck."""
    tables = (paired.table_of.get(player) for paired in state.pairings.values())
    return any(table and player in table.decks for table in tables)


def check_bye(state: TournamentState, entry: TournamentEntry, event: log.ByeGiven) -> None:
    player = state.roster[event.player]
    name = state.roster.names[player.number]
    if state.plan.opened.format != SWISS:
        raise not_now("Only a Swiss round can do without a player. Report the table as a forfeit.")
    if not 1 <= event.round <= state.league_rounds:
        raise bad_request(f"A bye is for a Swiss round, 1 to {state.league_rounds}, and not for round {event.round}.")
    if not event.outcome:
        if event.player not in state.given_byes.get(event.round, {}):
            raise not_now(f"{name} was given no bye in round {event.round}.")
    elif event.outcome not in (WIN, DRAW, LOSS):
        raise bad_request("A bye scores as a win, a draw or a loss.")
    elif not player.active:
        raise not_now(f"{name} has left the tournament.")
    elif event.round <= len(state.rounds) and event.player in state.round(event.round):
        raise not_now(f"{name} is paired in round {event.round}. Report that table, or unpair the round.")


def _own(state: TournamentState, entry: TournamentEntry, number: int) -> Player:
    if entry.player not in (0, number):
        raise not_allowed("A link acts for its own player only.")
    return state.roster[number]


def _check_entries_open(state: TournamentState) -> None:
    if state.knockout or (state.rounds and state.plan.opened.format == ROUND_ROBIN):
        what = "knockout" if state.knockout else "round robin"
        raise not_now(f"The {what} has begun, and its pairings have no room for another player.")


def _check_digest(state: TournamentState, digest: bytes) -> None:
    if state.plan.spec.decks is None:
        raise bad_request(f"Players bring no deck to {state.plan.spec.title}.")
    if len(digest) != _DIGEST_BYTES:
        raise bad_request(f"A deck's digest has {_DIGEST_BYTES} bytes.")
