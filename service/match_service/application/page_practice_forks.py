"""Makes the what-if fork in which a player plays on. It is the only match that a ticket can make."""

import secrets
from functools import partial

from match_api.v1.log_pb2 import Cause, Join, Setting
from match_api.v1.store_pb2 import MatchSecrets
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.log.admission import admit_log
from match_domain.log.dice import SEED_BYTES
from match_domain.log.replay import replay
from match_domain.log.signed_match import SignedMatch
from match_domain.match.match import Match
from match_service.application.application import Application
from match_service.application.archive import require_clean
from match_service.application.match_ids import new_match_id
from match_service.application.page_reviews import MAX_ENTRIES
from match_service.auth.caller import Caller
from match_service.auth.tickets import Ticket, new_lock, tickets_for
from match_service.runtime.heartbeat import now
from match_service.runtime.live_match import LiveMatch
from match_service.store import NEWEST, Change

MAX_FORKS_EACH = 20
# A fork's only label, so that it is not chosen along with its parent's tournament. It serves to count, and no more.
_LABEL = "practice"


def owner_of(match: Match, seat: int) -> str:
    """Whom a fork is counted against: a seat of the match that the first of a line of forks came from."""
    opening = match.era.opening
    inherited = (label.value for label in opening.labels if label.name == _LABEL and opening.parent.match_id)
    return next(inherited, f"{match.id}/{seat}")


class PracticeForks:
    def __init__(self, application: Application) -> None:
        self._application = application

    async def make(self, caller: Caller, parent: LiveMatch, owner: str, at: int, seat: int) -> Ticket:
        """Every seat has joined, and only this seat's ticket is given out."""
        if parent.number > MAX_ENTRIES:
            raise _over_limit(f"A server plays on from logs of up to {MAX_ENTRIES:,} entries.")
        application = self._application
        change, ticket = await application.heavy_work.call(caller, partial(self._write, parent, owner, at, seat))
        await application.writer.commit(change)
        return ticket

    def _write(self, parent: LiveMatch, owner: str, at: int, seat: int) -> tuple[Change, Ticket]:
        labels = [Setting(name=_LABEL, value=owner)]
        if len(self._application.store.matches.page("", labels, NEWEST, MAX_FORKS_EACH)) >= MAX_FORKS_EACH:
            raise _over_limit(f"A player may play on from one match {MAX_FORKS_EACH} times.")
        entries, key = parent.entries(parent.number), self._application.keyring.current
        require_clean(entries)
        seed, match_id = secrets.token_bytes(SEED_BYTES), new_match_id()
        fork, log = SignedMatch.fork(entries, at, False, match_id, seed, key, now(), labels)
        match = fork.match
        _check_seat(match, seat, at)
        # Before the deal, each seat brings the deck that it went on to bring.
        eras = [] if match.game.began else replay(entries).eras
        decks = {one: deck for era in eras for one, deck in era.decks.items()}
        for joining in match.awaited:
            join = Join(entropy=secrets.token_bytes(32), deck=decks.get(joining))
            log += fork.record(Cause(seat=joining, join=join), now())
        written = [sealed.entry for sealed in log]
        admit_log(written)
        kept = MatchSecrets(seeds=fork.seeds, tickets=[new_lock(key) for _ in match.game.seats])
        ticket = Ticket.parse(tickets_for(match_id, kept, key, "")[seat - 1])
        return Change(match_id, written, match.summary(), kept), ticket


def _check_seat(match: Match, seat: int, at: int) -> None:
    if match.over:
        raise bad_request(f"The match is over by entry {at}, so there is nothing to play. Choose an earlier one.")
    if seat not in match.game.seats:
        raise bad_request(f"This match has no seat {seat}.")
    if seat in match.resigned or (match.game.began and seat not in {*match.game.contenders(), *match.game.questions()}):
        raise bad_request(f"{match.players[seat - 1]} is out by entry {at}. Choose another seat, or an earlier entry.")


def _over_limit(limit: str) -> MatchError:
    return MatchError(Reason.REASON_OVER_LIMIT, f"{limit} Save the log, and go on with matchctl play LOG --at N.")
