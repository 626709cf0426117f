"""All that one organiser did and looked at, in a tournament and its matches."""

from collections.abc import AsyncIterator, Sequence
from functools import partial

from match_api.v1 import tournament_pb2 as api
from match_domain.engine.errors import bad_request
from match_domain.engine.text import folded
from match_domain.log.replay import own_entries
from match_domain.review.outcomes import tell_intervention
from match_domain.tournament.views import act_view
from match_service.application.batches import in_batches
from match_service.application.heavy_work import HeavyWork
from match_service.application.tournaments.access import Access
from match_service.auth.caller import Caller
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.parts import TournamentRuntime

_GAMES_A_JOB = 100


class JudgeActs:
    def __init__(self, runtime: TournamentRuntime, access: Access, heavy: HeavyWork) -> None:
        self._runtime = runtime
        self._access = access
        self._heavy = heavy

    async def list_judge_acts(
        self, caller: Caller, request: api.ListJudgeActsRequest
    ) -> AsyncIterator[api.ListJudgeActsResponse]:
        if not (name := folded(request.organiser)):
            raise bad_request("Name the organiser, as on their token. `matchctl token --list` shows the names.")
        live, tournaments = await self._access.enter(caller, request.tournament), self._runtime.tournaments
        with self._heavy.admitted(caller):
            acts, ids = await tournaments.locked(
                live, partial(tournaments.off_the_loop, live, partial(_own, live, name))
            )
            for first in range(0, len(ids), _GAMES_A_JOB):
                acts += await self._heavy.run(
                    caller, partial(self._in_matches, ids[first : first + _GAMES_A_JOB], name)
                )
        acts.sort(key=lambda act: (act.time.seconds, act.time.nanos))
        for batch in in_batches(acts):
            yield api.ListJudgeActsResponse(acts=batch)

    def _in_matches(self, ids: Sequence[str], name: str) -> list[api.Act]:
        matches, acts = self._runtime.store.matches, []
        for match in (match for chain in matches.with_rewinds(ids).values() for match in chain):
            for entry in own_entries(matches.log(match.id)):
                organiser = entry.cause.ruling.organiser or entry.cause.look.organiser
                if organiser and folded(organiser) == name:
                    text = tell_intervention(match.players, entry.cause)
                    acts.append(api.Act(time=entry.time, match_id=match.id, entry=entry.number, text=text))
        return acts


def _own(live: LiveTournament, name: str) -> tuple[list[api.Act], list[str]]:
    """An organiser's acts in the tournament's own log, and the ids of its games' matches."""
    entries = (entry for entry in live.signed.entries if entry.organiser and folded(entry.organiser) == name)
    return [act_view(live.state, entry) for entry in entries], [game.match_id for _, game in live.state.games()]
