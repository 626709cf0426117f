"""Practice against bots: the forks that a player plays on in, and hints.

A match is practice only if this process was told so by whoever runs its bots. Nothing in a log makes it so.
"""

import asyncio
import logging
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from match_api.pages.v1.pages_pb2 import GetHintRequest, GetHintResponse, PlayOnRequest, PlayOnResponse
from match_api.v1.log_pb2 import Action, Cause, Result, Ruling
from match_domain.analysis.bots import find_bot
from match_domain.engine.errors import MatchError, Reason
from match_domain.match.envelopes import unwrap
from match_service.application.application import Application
from match_service.application.page_practice_forks import PracticeForks, owner_of
from match_service.application.page_reviews import check_released
from match_service.auth.caller import Caller
from match_service.pages import jobs
from match_service.pages.changes import json_text
from match_service.pages.view import choice_json
from match_service.runtime.live_match import LiveMatch
from match_service.runtime.worker import Worker

IDLE_SECONDS = 20 * 60
# The name on the ruling that ends a fork.
_SERVER = "the server"
_RETRY_SECONDS = 1
_SECONDS_TO_END = 3

logger = logging.getLogger(__name__)


@dataclass
class _Practice:
    # The person's. Bots have all the others.
    seat: int
    bot: str
    # Held while a hint is made, so that one seat has one job waiting at most.
    hinting: asyncio.Lock = field(default_factory=asyncio.Lock)
    # The latest, after the id of its decision.
    hint: tuple[int, str] = (0, "")
    # Why it is to end now.
    ending: str = ""
    # Only then may its task be cancelled. Before and after, that would leave the fork unvoided.
    playing: bool = False
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    def end(self, why: str) -> None:
        self.ending = why
        self.woken.set()


class PagePractice:
    def __init__(self, application: Application, worker: Worker) -> None:
        self._playing = application.playing
        self._matches = application.matches
        self._forks = PracticeForks(application)
        self._most = application.limiter.limits.practice
        self._worker = worker
        self._practices: dict[str, _Practice] = {}
        # The fork that each player has in play, and the players for whom one is being made.
        self._of_owner: dict[str, _Practice] = {}
        self._forking: set[str] = set()
        self._bots: dict[asyncio.Task[None], _Practice] = {}

    def add(self, match_id: str, seat: int, bot: str) -> None:
        """Take a match for practice, on the word of a caller in this process who runs its bots."""
        self._practices[match_id] = _Practice(seat, bot)

    def bot_against(self, live: LiveMatch, seat: int) -> str:
        """Empty unless the seat is a person's in practice. A reseat may have brought another person in."""
        practice = self._practices.get(live.id)
        return practice.bot if practice and practice.seat == seat and not live.secrets.reseats else ""

    async def get_hint(self, caller: Caller, request: GetHintRequest) -> GetHintResponse:
        live, seat = await self._playing.enter(caller, "", to_read=True)
        if not self.bot_against(live, seat):
            raise MatchError(Reason.REASON_NOT_ALLOWED, "Hints are only for practice against bots.")
        practice = self._practices[live.id]
        async with practice.hinting:
            decision = live.as_known_to(seat).decisions.get(seat)
            if decision is None or decision.id != request.decision:
                raise MatchError(Reason.REASON_STALE_DECISION, "That decision is not open, so it has no hint.")
            if practice.hint[0] != decision.id:
                chosen = unwrap((await self._action("search", live, seat, decision.id)).choice)
                assert chosen is not None
                practice.hint = decision.id, json_text(choice_json(chosen))
            return GetHintResponse(choice=practice.hint[1])

    async def play_on(self, caller: Caller, request: PlayOnRequest) -> PlayOnResponse:
        parent, viewer = await self._playing.enter(caller, "", to_read=True)
        check_released(parent, viewer)
        find_bot(request.bot)
        owner = owner_of(parent.as_known_to(viewer), viewer)
        self._check_room(owner)
        self._forking.add(owner)
        try:
            ticket = await self._forks.make(caller, parent, owner, request.at, request.seat)
        finally:
            self._forking.remove(owner)
        if earlier := self._of_owner.get(owner):
            earlier.end("Its player has begun another.")
        practice = _Practice(request.seat, request.bot.lower())
        self._practices[ticket.match_id] = self._of_owner[owner] = practice
        bots = asyncio.create_task(self._run(ticket.match_id, owner, practice))
        self._bots[bots] = practice
        bots.add_done_callback(self._bots.pop)
        return PlayOnResponse(ticket=str(ticket))

    async def close(self) -> None:
        for bots, practice in self._bots.items():
            if not practice.ending:
                practice.end("The server has stopped.")
                if practice.playing:
                    bots.cancel()
        if self._bots:
            await asyncio.wait(self._bots, timeout=_SECONDS_TO_END)
        self._worker.close()

    def _check_room(self, owner: str) -> None:
        if not self._most:
            raise MatchError(Reason.REASON_NOT_ALLOWED, "The organiser has switched practice off on this server.")
        if owner in self._forking:
            raise MatchError(Reason.REASON_TOO_FAST, "A fork is being made for you already.")
        if len({owner, *self._of_owner, *self._forking}) > self._most:
            message = f"This server is at its limit of {self._most:,} in practice at once. Try again later."
            raise MatchError(Reason.REASON_OVER_LIMIT, message)

    async def _run(self, match_id: str, owner: str, practice: _Practice) -> None:
        """Play the bots' seats to the end, and void a fork that is left unfinished."""
        try:
            live = await self._matches.get(match_id, even_if_full=True)
            practice.playing = True
            try:
                await self._play(live, practice)
            finally:
                practice.playing = False
                match = live.as_known_to(practice.seat)
                if not match.over and not live.secrets.reseats:
                    void = Result(voided=match.game.seats)
                    ruling = Ruling(organiser=_SERVER, reason=practice.ending or "The bot has failed.", result=void)
                    await self._matches.record(live, Cause(ruling=ruling))
        except MatchError as error:
            logger.warning("Practice in match %s has stopped: %s", match_id, error)
        except Exception:
            logger.exception("Practice in match %s has failed", match_id)
        finally:
            del self._practices[match_id]
            if self._of_owner.get(owner) is practice:
                del self._of_owner[owner]

    async def _play(self, live: LiveMatch, practice: _Practice) -> None:
        seen, last_moved = live.number, time.monotonic()
        with self._matches.watching(live) as practice.woken:
            while not (practice.ending or live.secrets.reseats or live.as_known_to(practice.seat).over):
                practice.woken.clear()
                live.check_not_lost()
                if any(live.entry(number + 1).cause.seat == practice.seat for number in range(seen, live.number)):
                    last_moved = time.monotonic()
                seen, left = live.number, last_moved + IDLE_SECONDS - time.monotonic()
                if left <= 0:
                    practice.end(f"Its player made no move for {IDLE_SECONDS / 60:g} minutes.")
                elif not await self._move(live, practice):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(practice.woken.wait(), left)

    async def _move(self, live: LiveMatch, practice: _Practice) -> bool:
        """False if no bot is asked."""
        match = live.as_known_to(practice.seat)
        asked = [seat for seat in match.decisions if seat != practice.seat and match.may_answer(seat)]
        if not asked:
            return False
        # The decision that has waited longest, so that seats asked together take turns.
        seat, number = min(asked, key=lambda seat: match.decisions[seat].id), live.number
        try:
            action = await self._action(practice.bot, live, seat, secrets.randbits(64))
            if not (practice.ending or live.secrets.reseats):
                await self._matches.record(live, Cause(seat=seat, action=action))
        except MatchError as error:
            if error.code == Reason.REASON_UNAVAILABLE:
                await asyncio.sleep(_RETRY_SECONDS)
            # A refusal is no fault of the bot's if the match has moved on while it thought.
            elif live.number == number:
                raise
        return True

    async def _action(self, bot: str, live: LiveMatch, seat: int, seed: int) -> Action:
        return Action.FromString(await self._worker.run(partial(jobs.choose, bot, live.stored(), seat, seed)))
