"""What a tournament's verdict leaves unproved: all that rests on the word of its organisers or its server."""

from collections.abc import Iterator

from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.tournament.state import TournamentState

# In the order in which they are shown.
CAVEATS = {
    "unknown_key": "The audit did not confirm whose log this is, and anyone can sign one.",
    "not_witnessed": "No receipt or earlier seal covers the log's last entry, so the key's holder could have"
    " rewritten all that none covers.",
    "reported": "Results from paper tables are reported, and nothing checks them against the play.",
    "table_ruled": "A judge gave a table's result, whatever its games say.",
    "ruling": "An organiser made a ruling in a match that no entry of the tournament calls for.",
    "rewind": "An organiser rewound a match, which then went on with new dice.",
    "corrected_result": "A game's result was replaced after it had been counted.",
    "penalty": "A judge gave or lifted a penalty.",
    "own_pairing": "An organiser chose a round's tables, and not the procedure.",
    "unpairing": "A round was unpaired, so that its games count for nothing.",
    "given_bye": "An organiser gave a bye, or took one back.",
    "drop": "A player left or came back. The log does not prove that the player asked to.",
    "late_entry": "A player entered after the first pairing, which changes who meets whom.",
    "rename": "A player was renamed. Results go by number, and only the organiser vouches for whose number it is.",
    "replaced_deck": "A deck was replaced, or registered after its player had been paired.",
    "unregistered_deck": "A player was paired with no registered deck, and could bring any to each game.",
    "replaced_link": "A player's link was replaced. The log does not show who got the new one.",
    "rounds_changed": "The number of rounds was changed.",
    "early_close": "The tournament was closed with rounds still to play.",
    "after_close": "The tournament was corrected after its close.",
    "clock": "Time was called, extended or ran out. Only the server vouches for its clock.",
    "overtime": "A game was played on after its table's time should have run out.",
    "late_join": "A seat joined a match at about the time that its table went on paper.",
    "look": "An organiser looked at a match's hidden cards before its log was released.",
    "unsigned_seats": "Only the server vouches for what a seat did without a key, as in a browser.",
    "reseated": "A seat was taken with a new ticket, and the log does not show by whom.",
    "result_on_time": "A match was lost on time, and only the server vouches for its clock.",
    "local_ruling": "A ruling was made on a local store, with no token to say by whom.",
    "action_overtaken": "An action arrived in time, and lost to an entry that was committed first.",
    "stray_match": "A match has this tournament's label, but the log does not call for it. It counts for nothing.",
    "other_match": "A log was given that is no part of this tournament. It counts for nothing.",
    "pages_not_checked": "These parts of the site were not checked: the publisher's own verdict in index.html, all of"
    " audit.html, the pages in matches/, and the replays' script and styles.",
    "pages_of_another_version": "Some of the site's files say that another version of matchctl drew them. In those,"
    " only the marked names, ranks, figures and results were checked, and neither the rest nor what a browser shows.",
    "seed_and_roster": "Whoever held the seed could foresee every lot, and may have chosen seed and roster to suit"
    " each other.",
}
_BY_EVENT = {
    "table_on_paper": "reported",
    "penalty_given": "penalty",
    "penalty_lifted": "penalty",
    "round_unpaired": "unpairing",
    "bye_given": "given_bye",
    "player_dropped": "drop",
    "player_returned": "drop",
    "player_renamed": "rename",
    "link_replaced": "replaced_link",
    "rounds_set": "rounds_changed",
    "time_called": "clock",
    "time_extended": "clock",
    "time_ran_out": "clock",
}


def caveats_of(state: TournamentState, entry: TournamentEntry) -> Iterator[str]:
    """The kinds of caveat that an entry needs, which the tournament has checked and is yet to apply."""
    event = entry.event
    kind = event.WhichOneof("kind")
    if state.closed:
        yield "after_close"
    match kind:
        case "slip":
            yield "reported" if event.slip.paper else "table_ruled"
        case "players_added" if state.pairings:
            yield "late_entry"
        case "deck_registered":
            player = event.deck_registered.player
            if state.roster[player].deck or any(player in paired.table_of for paired in state.pairings.values()):
                yield "replaced_deck"
        case "round_paired":
            yield from ["own_pairing"] * event.round_paired.by_hand
            seated = (player for table in event.round_paired.tables for player in table.players)
            if state.plan.spec.decks and not all(state.roster[player].deck for player in seated):
                yield "unregistered_deck"
        case "game_ended":
            table = state.pairings[event.game_ended.pairing].table(event.game_ended.table)
            if table.games[event.game_ended.game - 1].results and not (table.unpaired or table.paper):
                yield "corrected_result"
        case "closed" if state.rounds_left:
            yield "early_close"
        case str() if kind in _BY_EVENT:
            yield _BY_EVENT[kind]
