"""What must hold of its keys before a server starts."""

from match_domain.engine.errors import bad_request
from match_service.auth.keyring import Keyring
from match_service.store import NEWEST, Store

_MATCHES_LOOKED_AT = 500


def check_keys_are_private(keyring: Keyring) -> None:
    if exposed := keyring.exposed_files():
        raise bad_request(
            f"Anyone on this machine can read {exposed[0]}. On a disk that keeps no permissions, such as FAT, mount it"
            f" with umask=077 or move MATCHCTL_HOME to another. Otherwise run: chmod 600 {exposed[0]}"
        )


def check_keys_are_present(keyring: Keyring, store: Store) -> None:
    """Refuse to start with no key on a store in use.

    A replica that made a key of its own would look healthy, and refuse every match of the others.
    """
    if keyring.public_keys():
        return
    if unfinished := _unfinished(store):
        raise bad_request(
            f"The store has unfinished {unfinished}, and {keyring.folder} has no key to sign them with."
            " Copy that folder from the server that opened them. If it is lost, `matchctl key` makes a new key."
        )


def _unfinished(store: Store) -> str:
    if any(not match.released for _, match in store.matches.page("", (), NEWEST, _MATCHES_LOOKED_AT)):
        return "matches"
    logs = (store.tournaments.entries(one.tournament_id) for one in reversed(store.tournaments.listed()))
    return "" if all(any(entry.event.HasField("closed") for entry in log) for log in logs) else "tournaments"
