"""What seats and spectators ask for: joining, acting, views and streams."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from typing import NamedTuple

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Cause
from match_domain.engine.decks import deck_problems
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.log.wire import field
from match_domain.match.opening import refuse_problems
from match_domain.match.state import SPECTATOR
from match_service.application.encoded import EncodedPlayResponse
from match_service.application.heavy_work import HeavyWork
from match_service.application.match_ids import whole_id
from match_service.application.tournaments.match_checks import MatchChecks
from match_service.auth.caller import Caller
from match_service.auth.limits import Limiter
from match_service.runtime.feed import Feed
from match_service.runtime.live_match import LiveMatch
from match_service.runtime.live_matches import LiveMatches
from match_service.store import Store, for_callers

# An answer repeats no more of a command id than this, which is far more than one may have.
_ECHOED = 1000
_NEWS, _ANSWER = api.PlayResponse.NEWS_FIELD_NUMBER, api.PlayResponse.ANSWER_FIELD_NUMBER


class Following(NamedTuple):
    """An open stream's hold on its match."""

    live: LiveMatch
    viewer: int
    feed: Feed
    # Set when the match grows, and when a seat comes or goes.
    woken: asyncio.Event


class Playing:
    def __init__(
        self, store: Store, matches: LiveMatches, limits: Limiter, heavy: HeavyWork, tournaments: MatchChecks
    ) -> None:
        self._tournaments = tournaments
        self._heavy = heavy
        self._limits = limits
        self._store = store
        self._matches = matches

    async def join(self, caller: Caller, request: api.JoinRequest) -> api.JoinResponse:
        if request.join.HasField("deck"):
            await self._check_deck(caller, request.match_id, request.join.deck)
        live, seat = await self.enter(caller, request.match_id)
        cause = Cause(seat=seat, command_id=request.command_id, join=request.join, signature=request.signature)
        if live.secrets.HasField("tournament"):
            return api.JoinResponse(entry=await self._tournaments.join(live, cause, caller))
        return api.JoinResponse(entry=await self._matches.record(live, cause, caller))

    async def submit(self, caller: Caller, request: api.SubmitRequest) -> api.SubmitResponse:
        live, seat = await self.enter(caller, request.match_id)
        return api.SubmitResponse(entry=await self._matches.record(live, _action(seat, request), caller))

    async def resign(self, caller: Caller, request: api.ResignRequest) -> api.ResignResponse:
        live, seat = await self.enter(caller, request.match_id)
        cause = Cause(
            seat=seat, command_id=request.command_id, resignation=request.resignation, signature=request.signature
        )
        return api.ResignResponse(entry=await self._matches.record(live, cause, caller))

    async def get_view(self, caller: Caller, request: api.GetViewRequest) -> api.GetViewResponse:
        live, viewer = await self.enter(caller, request.match_id, to_read=True)
        feed = Feed(live, caller, api.WatchRequest(after=live.number), self._matches.replays)
        news = api.News.FromString(await feed.encoded_news())
        return api.GetViewResponse(
            match=live.as_known_to(viewer).summary(),
            seat=viewer,
            table=news.table,
            asked=news.asked,
            decision=news.decision if news.HasField("decision") else None,
        )

    async def watch(self, caller: Caller, request: api.WatchRequest) -> AsyncIterator[api.WatchResponse]:
        async with self.following(caller, request) as (_, _, feed, woken):
            while True:
                woken.clear()
                if feed.has_news:
                    yield api.WatchResponse(news=api.News.FromString(await feed.encoded_news()))
                elif feed.finished:
                    return
                else:
                    await woken.wait()

    async def play(
        self, caller: Caller, requests: AsyncIterator[api.PlayRequest]
    ) -> AsyncIterator[EncodedPlayResponse]:
        first = await anext(requests, None)
        if first is None or not first.HasField("start"):
            raise bad_request("The first message of a play stream must be start.")
        async with self.following(caller, first.start) as (live, seat, feed, woken):
            # One at a time: a seat that does not read its answers is not read from either.
            answers: asyncio.Queue[api.Answer] = asyncio.Queue(1)
            answering = asyncio.create_task(self._answer(live, caller, seat, requests, answers, woken))
            answering.add_done_callback(lambda _: woken.set())
            try:
                while True:
                    woken.clear()
                    answer = b"" if answers.empty() else field(_ANSWER, answers.get_nowait().SerializeToString())
                    news = field(_NEWS, await feed.encoded_news()) if feed.has_news else b""
                    if news or answer:
                        yield EncodedPlayResponse(news + answer, feed.sent)
                    elif answering.done() and (failure := answering.exception()):
                        raise failure
                    elif feed.finished:
                        return
                    else:
                        await woken.wait()
            finally:
                answering.cancel()

    @asynccontextmanager
    async def following(self, caller: Caller, request: api.WatchRequest) -> AsyncIterator[Following]:
        """Let a caller follow a match, as every kind of stream does. A seat that waits for more is connected."""
        live, viewer = await self.enter(caller, request.match_id, to_read=True)
        attends = viewer != SPECTATOR and not request.stop_at_latest
        with self._matches.watching(live) as woken:
            await self._matches.catch_up(live)
            feed = Feed(live, caller, request, self._matches.replays)
            with live.attended_by(viewer, woken) if attends else nullcontext():
                yield Following(live, viewer, feed, woken)

    async def enter(self, caller: Caller, name: str, *, to_read: bool = False) -> tuple[LiveMatch, int]:
        """The match that a caller names, and the viewer that the caller is in it."""
        match_id = await whole_id(self._store, caller, name)
        if not to_read:
            # Recording checks the ticket, and notices for itself if this copy is behind.
            return await self._matches.get(match_id), caller.ticket.seat if caller.ticket else SPECTATOR
        live = await self._matches.latest(match_id)
        viewer = caller.seat_in(live.secrets)
        match = live.as_known_to(viewer)
        if viewer != SPECTATOR and match.era.superseded_by and not match.released:
            # The hand here is the one in play there, so a ticket that was revoked there must not open it.
            caller.seat_in((await self._matches.last_rewind(live.id)).secrets)
        if viewer == SPECTATOR and not caller.organiser and match.era.opening.private:
            raise MatchError(Reason.REASON_NOT_ALLOWED, "This match is closed to spectators.")
        return live, viewer

    async def _answer(
        self,
        live: LiveMatch,
        caller: Caller,
        seat: int,
        requests: AsyncIterator[api.PlayRequest],
        answers: asyncio.Queue[api.Answer],
        woken: asyncio.Event,
    ) -> None:
        async for request in requests:
            if not request.HasField("submit"):
                raise bad_request("After start, every message of a play stream must be submit.")
            submit = request.submit
            answer = api.Answer(command_id=submit.command_id[:_ECHOED])
            try:
                self._limits.charge(caller)
                answer.entry = await self._matches.record(live, _action(seat, submit), caller)
            except MatchError as error:
                refusal = api.Refusal(
                    reason=error.code, message=for_callers(error), rule=error.rule, signed=error.signed
                )
                answer.refusal.CopyFrom(refusal)
            await answers.put(answer)
            woken.set()

    async def _check_deck(self, caller: Caller, name: str, deck: Deck) -> None:
        """Check a join's deck before the match does, since guessing at each misspelt name is long work."""
        live, seat = await self.enter(caller, name, to_read=True)
        match = live.as_known_to(seat)
        if match.spec.decks is not None and seat in match.awaited and not (match.game.began or match.over):
            check = partial(deck_problems, match.spec, match.setup.materials, deck, match.setup.options)
            refuse_problems("deck", match.spec.decks.rule, await self._heavy.call(caller, check))


def _action(seat: int, request: api.SubmitRequest) -> Cause:
    return Cause(seat=seat, command_id=request.command_id, action=request.action, signature=request.signature)
