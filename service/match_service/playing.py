"""What seats and spectators ask for: joining, acting, views and streams."""

import asyncio
from collections.abc import AsyncIterator

from match_api.v1 import service_pb2 as api
from match_api.v1.games_pb2 import Table
from match_api.v1.log_pb2 import Cause, Resignation
from match_domain.match.envelopes import put, wrap
from match_domain.match.errors import MatchError, Reason, bad_request
from match_domain.match.match import SPECTATOR, Match
from match_service.access import Access, Caller
from match_service.live_match import LiveMatch
from match_service.live_matches import LiveMatches

UPDATES_A_MESSAGE = 100


class Playing:
    def __init__(self, access: Access, matches: LiveMatches) -> None:
        self._access = access
        self._matches = matches

    async def join(self, caller: Caller, request: api.JoinRequest) -> api.JoinResponse:
        live, seat = await self._enter(caller, request.match_id)
        cause = Cause(seat=seat, command_id=request.command_id, join=request.join)
        return api.JoinResponse(entry=await self._matches.record(live, cause))

    async def submit(self, caller: Caller, request: api.SubmitRequest) -> api.SubmitResponse:
        live, seat = await self._enter(caller, request.match_id)
        return api.SubmitResponse(entry=await self._act(live, seat, request))

    async def resign(self, caller: Caller, request: api.ResignRequest) -> api.ResignResponse:
        live, seat = await self._enter(caller, request.match_id)
        cause = Cause(seat=seat, command_id=request.command_id, resignation=Resignation())
        return api.ResignResponse(entry=await self._matches.record(live, cause))

    async def get_view(self, caller: Caller, request: api.GetViewRequest) -> api.GetViewResponse:
        live, viewer = await self._enter(caller, request.match_id)
        await self._matches.catch_up(live)
        match = live.as_known_to(viewer)
        response = api.GetViewResponse(
            match=match.summary(),
            seat=viewer,
            table=wrap(Table, match.game.view()),
            deciding=sorted(match.decisions),
        )
        if viewer in match.decisions:
            _write_decision(response.decision, match, viewer)
        return response

    async def watch(self, caller: Caller, request: api.WatchRequest) -> AsyncIterator[api.WatchResponse]:
        live, viewer = await self._enter(caller, request.match_id)
        with self._matches.watching(live) as woken:
            await self._matches.catch_up(live)
            feed = _Feed(live, viewer, request)
            while True:
                woken.clear()
                if feed.has_news:
                    response = api.WatchResponse()
                    feed.write(response.news)
                    yield response
                elif feed.finished:
                    return
                else:
                    await woken.wait()

    async def play(self, caller: Caller, requests: AsyncIterator[api.PlayRequest]) -> AsyncIterator[api.PlayResponse]:
        first = await anext(requests, None)
        if first is None or not first.HasField("start"):
            raise bad_request("The first message of a play stream must be start.")
        live, seat = await self._enter(caller, first.start.match_id)
        with self._matches.watching(live) as woken:
            await self._matches.catch_up(live)
            feed = _Feed(live, seat, first.start)
            # One at a time: a seat that does not read its answers is not read from either.
            answers: asyncio.Queue[api.Answer] = asyncio.Queue(1)
            answering = asyncio.create_task(self._answer(live, seat, requests, answers, woken))
            answering.add_done_callback(lambda _: woken.set())
            try:
                while True:
                    woken.clear()
                    if feed.has_news or not answers.empty():
                        response = api.PlayResponse(answer=None if answers.empty() else answers.get_nowait())
                        if feed.has_news:
                            feed.write(response.news)
                        yield response
                    elif answering.done() and (failure := answering.exception()):
                        raise failure
                    elif feed.finished:
                        return
                    else:
                        await woken.wait()
            finally:
                answering.cancel()

    async def _answer(
        self,
        live: LiveMatch,
        seat: int,
        requests: AsyncIterator[api.PlayRequest],
        answers: asyncio.Queue[api.Answer],
        woken: asyncio.Event,
    ) -> None:
        async for request in requests:
            if not request.HasField("submit"):
                raise bad_request("After start, every message of a play stream must be submit.")
            answer = api.Answer(command_id=request.submit.command_id)
            try:
                answer.entry = await self._act(live, seat, request.submit)
            except MatchError as error:
                answer.refusal.CopyFrom(api.Refusal(reason=error.code, message=error.message, rule=error.rule))
            await answers.put(answer)
            woken.set()

    async def _act(self, live: LiveMatch, seat: int, request: api.SubmitRequest) -> int:
        return await self._matches.record(live, Cause(seat=seat, command_id=request.command_id, action=request.action))

    async def _enter(self, caller: Caller, name: str) -> tuple[LiveMatch, int]:
        live = await self._matches.get(await self._access.match_id(caller, name))
        viewer = caller.seat_in(live.secrets)
        if viewer == SPECTATOR and not caller.organiser and live.as_known_to(viewer).era.opening.private:
            raise MatchError(Reason.REASON_NOT_ALLOWED, "This match is closed to spectators.")
        return live, viewer


class _Feed:
    """One stream's place in a match."""

    def __init__(self, live: LiveMatch, viewer: int, request: api.WatchRequest) -> None:
        if request.after > live.number:
            raise MatchError(
                Reason.REASON_NO_SUCH_ENTRY,
                f"A stream cannot resume after entry {request.after}: the log ends at {live.number}.",
            )
        self._live = live
        self._viewer = viewer
        self._request = request
        self._sent = request.after
        self._greeted = False
        self._decision_sent = 0

    @property
    def has_news(self) -> bool:
        return not self._greeted or self._sent < self._live.number

    @property
    def finished(self) -> bool:
        return self._request.stop_at_latest or self._live.as_known_to(self._viewer).released

    def write(self, news: api.News) -> None:
        live, viewer = self._live, self._viewer
        last = min(live.number, self._sent + UPDATES_A_MESSAGE)
        news.updates.extend(live.update(number, viewer) for number in range(self._sent + 1, last + 1))
        self._sent, self._greeted = last, True
        if last < live.number:
            return
        news.latest = True
        match = live.as_known_to(viewer)
        if not self._request.skip_tables:
            put(news.table, match.game.view())
        if viewer in match.decisions and match.decisions[viewer].id != self._decision_sent:
            _write_decision(news.decision, match, viewer)
            self._decision_sent = news.decision.id


def _write_decision(decision: api.Decision, match: Match, seat: int) -> None:
    decision.id, decision.question = match.decisions[seat]
    for action in match.legal_actions(seat):
        put(decision.actions.add().choice, action)
