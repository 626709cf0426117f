"""Organisers' rulings."""

import secrets
from functools import partial

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Cause, Pause, Ruling
from match_api.v1.store_pb2 import MatchSecrets
from match_domain.log.dice import SEED_BYTES
from match_domain.log.signed_match import SignedMatch
from match_domain.match.rulings import check_ruling
from match_domain.match.state import SPECTATOR
from match_service.application.match_ids import new_match_id, whole_id
from match_service.application.organising import Organising
from match_service.application.reseats import reseated
from match_service.application.tournaments.match_checks import MatchChecks
from match_service.auth.caller import Caller
from match_service.auth.tickets import tickets_for
from match_service.runtime.heartbeat import now
from match_service.runtime.live_match import LiveMatch
from match_service.runtime.live_matches import LiveMatches
from match_service.store import Change, Store


class Judging:
    def __init__(self, store: Store, matches: LiveMatches, organising: Organising, tournaments: MatchChecks) -> None:
        self._tournaments = tournaments
        self._store = store
        self._matches = matches
        self._organising = organising

    async def rule(self, caller: Caller, request: api.RuleRequest) -> api.RuleResponse:
        address = self._organising.ticket_address(request.address)
        live = await self._matches.get(await whole_id(self._store, caller, request.match_id))
        cause = Cause(command_id=request.command_id, ruling=request.ruling)
        ruling = cause.ruling
        ruling.organiser = caller.organiser
        if ruling.HasField("rewind"):
            ruling.rewind.fork_id = new_match_id()
        saved_with = partial(self._saved_with, ruling)
        if live.secrets.HasField("tournament"):
            entry = await self._tournaments.rule(live, cause, caller, saved_with)
        else:
            entry = await self._matches.record(live, cause, saved_with=saved_with)
        match = live.as_known_to(SPECTATOR)
        response = api.RuleResponse(match=match.summary(), entry=entry)
        key = live.signer(match.era.opening.server_key)
        if ruling.HasField("reseat"):
            response.tickets.append(tickets_for(live.id, live.secrets, key, address)[ruling.reseat.seat - 1])
        elif ruling.HasField("rewind"):
            fork = await self._matches.get(live.entry(entry).cause.ruling.rewind.fork_id)
            response.fork.CopyFrom(fork.as_known_to(SPECTATOR).summary())
            response.tickets.extend(tickets_for(fork.id, fork.secrets, key, address))
        return response

    async def _saved_with(self, ruling: Ruling, live: LiveMatch) -> list[Change]:
        """A reseat's new lock, or a rewind's fork."""
        signed_match = live.signed_match
        check_ruling(signed_match.match, ruling)
        if ruling.HasField("rewind"):
            return [await self._matches.replays.run(live.id, partial(_rewound, live, signed_match, ruling))]
        return [Change(live.id, (), secrets=reseated(live, ruling.reseat.seat))] if ruling.HasField("reseat") else []


def _rewound(live: LiveMatch, signed_match: SignedMatch, ruling: Ruling) -> Change:
    fork, log = signed_match.rewound(live.entries(live.number), ruling, secrets.token_bytes(SEED_BYTES), now())
    if signed_match.match.clocks.paused_at is not None:
        # Or the players' clients would follow, and their clocks run, while they are away.
        pause = Ruling(organiser=ruling.organiser, reason=ruling.reason, pause=Pause())
        log += fork.record(Cause(ruling=pause), now())
    # The same locks, so that each player's client can follow with the ticket that it has.
    kept = MatchSecrets(seeds=fork.seeds, tickets=live.secrets.tickets)
    if live.secrets.HasField("tournament"):
        kept.tournament.CopyFrom(live.secrets.tournament)
    return Change(ruling.rewind.fork_id, [sealed.entry for sealed in log], fork.match.summary(), kept)
