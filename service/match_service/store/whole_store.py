"""A whole store in one file: every log, live or not, with its seeds, tickets, links, decks and tokens."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace

from google.protobuf import proto
from google.protobuf.message import DecodeError

from match_api.v1.store_pb2 import StoredMatch, StoredTournament, StorePart
from match_domain.engine.errors import MatchError, Reason, bad_request, quoted
from match_domain.log.audit import audit
from match_domain.log.chain import BrokenChainError, encode
from match_domain.log.replay import replay
from match_domain.match.envelopes import has_unknown_fields
from match_domain.match.opening import newer
from match_domain.tournament.chain import check_signature, seed_commitment
from match_domain.tournament.signed_tournament import SignedTournament
from match_service.disk import sync_file, sync_folder
from match_service.store.errors import ConflictError
from match_service.store.matches import Change
from match_service.store.store import STORE_VERSION, Store
from match_service.store.tournaments import TournamentChange

_MAGIC = b"matchctl-store\n"

# Given the number of matches, and gives what to call as each is done.
Progress = Callable[[int], AbstractContextManager[Callable[[], object]]]


def is_store_file(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def write_store_file(store: Store, path: Path, progress: Progress) -> int:
    """Write a store to a new file, and return the number of matches."""
    # Before the matches, so that no result in a tournament's log is ahead of its match.
    tournaments = [store.tournaments.whole(listed) for listed in store.tournaments.listed()]
    ids, keys = store.matches.ids(), store.matches.command_keys()
    claims = store.tournaments.claims(ids) if tournaments else {}
    opened = os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600)
    with os.fdopen(opened, "wb") as file, progress(len(ids)) as advance:
        file.write(_MAGIC)
        checksum = sha256()

        def write(part: StorePart) -> None:
            checksum.update(encode(part))
            proto.serialize_length_prefixed(part, file)  # type: ignore[arg-type]

        write(StorePart(identity=store.present_identity()))
        for change in store.tokens.changes():
            write(StorePart(tokens=change))
        for match_id in ids:
            entries, secrets = store.matches.entries(match_id), store.matches.secrets(match_id)
            kept = StoredMatch(
                entries=entries,
                secrets=secrets if secrets.seeds else None,
                command_key=keys.get(match_id, ""),
                claim=claims.get(match_id),
            )
            write(StorePart(match=kept))
            advance()
        for tournament in tournaments:
            write(StorePart(tournament=tournament))
        write(StorePart(checksum=checksum.digest()))
        file.flush()
        sync_file(file.fileno())
    sync_folder(path.parent)
    return len(ids)


def read_store_file(path: Path, store: Store, progress: Progress) -> int:
    """Move a file's matches, tournaments and tokens into a store.

    All of the file is audited before any of it is written. Running it again finishes an interrupted move.
    """
    identity = next(_parts(path)).identity
    in_use = store.matches.ids() or store.tokens.changes() or store.tournaments.listed()
    if identity.store_id != store.identity.store_id and in_use:
        raise bad_request(f"{path} is a whole store, and can only go into an empty one.")
    count = 0
    for part in _parts(path):
        if part.HasField("match"):
            count += _check(part.match, store)
        elif part.HasField("tournament"):
            _check_tournament(part.tournament, store)
    try:
        _fill(store, path, progress(count))
    except ConflictError:
        raise MatchError(
            Reason.REASON_DIFFERENT_LOG,
            f"The store has been changed in ways that {path} does not continue."
            " Stop its servers and run this again, or use an empty store.",
        ) from None
    return count


def _fill(store: Store, path: Path, progress: AbstractContextManager[Callable[[], object]]) -> None:
    identity = next(_parts(path)).identity
    if identity.store_id != store.identity.store_id:
        store.take_identity(identity)
    tokens = [part.tokens for part in _parts(path) if part.HasField("tokens")]
    for version in range(len(store.tokens.changes()), len(tokens)):
        store.tokens.save(tokens[:version], tokens[version])
    with progress as advance:
        for part in _parts(path):
            if part.HasField("match"):
                _save(part.match, store)
                advance()
            elif part.HasField("tournament"):
                _save_tournament(part.tournament, store)


def _parts(path: Path) -> Iterator[StorePart]:
    with path.open("rb") as file:
        file.seek(len(_MAGIC))
        checksum, first = sha256(), True
        # A read sets aside all the memory that it asks for, and a damaged length can ask for any amount.
        size = os.fstat(file.fileno()).st_size
        bounded = SimpleNamespace(read=lambda wanted: file.read(min(wanted, size)))
        while True:
            try:
                part = proto.parse_length_prefixed(StorePart, bounded)  # type: ignore[arg-type]
            except (DecodeError, ValueError) as error:
                if "Arena alloc failed" in str(error):
                    raise MemoryError from None
                part = None
            if (
                part is None
                or part.HasField("identity") != first
                or (part.HasField("checksum") and part.checksum != checksum.digest())
            ):
                raise bad_request(f"{path} is cut short or damaged. Export the store again.")
            if part.identity.format_version > STORE_VERSION or has_unknown_fields(part):
                raise newer(f"{path} is in a newer format")
            if part.HasField("checksum"):
                return
            checksum.update(encode(part))
            first = False
            yield part


def _check(match: StoredMatch, store: Store) -> bool:
    entries = list(match.entries)
    report = audit(entries, seeds=match.secrets.seeds, check_rewinds=False)
    if not entries or report.HasField("fault"):
        problem = f"Match {report.match_id} fails its audit at entry {report.fault.entry}."
        raise MatchError(Reason.REASON_FAULTY_LOG, problem)
    if any(kept != offered for kept, offered in zip(store.matches.entries(report.match_id), entries, strict=False)):
        raise MatchError(Reason.REASON_DIFFERENT_LOG, f"The store has a different log for match {report.match_id}.")
    return True


def _save(match: StoredMatch, store: Store) -> None:
    entries = list(match.entries)
    summary = replay(entries).summary()
    match_id = summary.id
    stored = len(store.matches.entries(match_id))
    if added := entries[stored:]:
        secrets = (
            match.secrets if match.HasField("secrets") and match.secrets != store.matches.secrets(match_id) else None
        )
        # After a restore, the command may have made another match here.
        key = match.command_key if match.command_key and not store.matches.made_by(match.command_key) else ""
        follows = entries[stored - 1] if stored else None
        store.matches.save([Change(match_id, added, summary, secrets, follows, command_key=key)])
    if match.HasField("claim") and not store.tournaments.claims([match_id]):
        store.matches.save([TournamentChange(match.secrets.tournament.tournament_id, claims={match_id: match.claim})])


def _check_tournament(tournament: StoredTournament, store: Store) -> None:
    tournament_id, entries = tournament.listed.tournament_id, list(tournament.entries)
    try:
        opened = SignedTournament.of(entries).tournament.plan.opened
        for entry in entries:
            check_signature(entry, opened)
        sound = (tournament_id, seed_commitment(tournament.secrets[0].seed)) == (
            opened.tournament_id,
            opened.seed_commitment,
        )
    except (BrokenChainError, IndexError):
        sound = False
    if not sound:
        raise MatchError(Reason.REASON_FAULTY_LOG, f"The log of tournament {quoted(tournament_id)} is damaged.")
    if any(kept != offered for kept, offered in zip(store.tournaments.entries(tournament_id), entries, strict=False)):
        raise MatchError(Reason.REASON_DIFFERENT_LOG, f"The store has a different log for tournament {tournament_id}.")


def _save_tournament(tournament: StoredTournament, store: Store) -> None:
    listed, entries = tournament.listed, list(tournament.entries)
    stored = len(store.tournaments.entries(listed.tournament_id))
    secrets = [one for one in tournament.secrets if one.entry > stored]
    if not stored:
        change = store.tournaments.opening(store.tournaments.listed(), listed, entries, secrets)
    else:
        change = TournamentChange(listed.tournament_id, entries[stored:], secrets, entries[:stored][-1])
    if change.entries:
        store.matches.save([replace(change, every_table=True)])
