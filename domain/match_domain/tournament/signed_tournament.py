"""A tournament with its log, which seals what is to come next."""

from collections.abc import Iterable, Sequence
from typing import Self

from match_api.v1.tournament_log_pb2 import TournamentEntry, TournamentEvent, TournamentOpened
from match_domain.log.keys import SigningKey
from match_domain.match.clocks import milliseconds, timestamp
from match_domain.tournament.admission import admit
from match_domain.tournament.chain import check_follows, seed_commitment, sign
from match_domain.tournament.table import Table
from match_domain.tournament.tournament import Tournament


def first_entry(
    draft: TournamentOpened, tournament_id: str, seed: bytes, key: SigningKey, organiser: str, now: int
) -> TournamentEntry:
    entry = TournamentEntry(number=1, time=timestamp(now), organiser=organiser, event=TournamentEvent(opened=draft))
    opened = entry.event.opened
    opened.tournament_id, opened.seed_commitment, opened.server_key = tournament_id, seed_commitment(seed), key.public
    tournament = Tournament.before(entry)
    tournament.check(entry)
    admit(tournament, entry)
    sign(entry, tournament_id, key)
    return entry


class SignedTournament:
    """Sealing changes nothing, and an entry is followed once it is stored. So the state is never ahead of the store."""

    def __init__(self, first: TournamentEntry) -> None:
        self.tournament = Tournament.before(first)
        self.entries: list[TournamentEntry] = []
        self.follow(first)

    @classmethod
    def of(cls, entries: Sequence[TournamentEntry]) -> Self:
        signed = cls(entries[0])
        for entry in entries[1:]:
            signed.follow(entry)
        return signed

    def follow(self, entry: TournamentEntry) -> list[Table]:
        """Take in the log's next entry, and return the tables that it bears on.

        Raises BrokenChainError or MatchError, and changes nothing, if it cannot come next. Signatures are not checked.
        """
        check_follows(entry, self.tournament.last)
        self.tournament.check(entry)
        self.entries.append(entry)
        return self.tournament.apply(entry)

    def sealed(self, drafts: Iterable[TournamentEntry], key: SigningKey, now: int) -> list[TournamentEntry]:
        """The next entries, from drafts that have an event and its author.

        Each is checked against the tournament as it stands, so no two may bear on the same table or player.
        """
        tournament, before = self.tournament, self.tournament.last
        time, entries = timestamp(max(now, milliseconds(before.time))), []
        for draft in drafts:
            entry = TournamentEntry(number=before.number + 1, time=time, previous_hash=before.hash)
            entry.MergeFrom(draft)
            tournament.check(entry)
            admit(tournament, entry)
            sign(entry, tournament.id, key)
            entries.append(entry)
            before = entry
        return entries
