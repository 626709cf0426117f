"""One stream's place in a match, and what it is sent next."""

from collections.abc import Callable
from functools import partial

from match_api.v1 import service_pb2 as api
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.authorship import choice_to_sign
from match_domain.log.chain import Sealed
from match_domain.log.wire import field
from match_domain.match.clocks import timestamp
from match_service.auth.caller import Caller
from match_service.runtime.lane import Lane
from match_service.runtime.live_match import LiveMatch
from match_service.runtime.viewpoint import EncodedActions

UPDATES_A_MESSAGE = 100
_BYTES_A_MESSAGE = 1_000_000
# A stream that is further behind has its updates made off the event loop.
NEARLY_UP_TO_DATE = 16
_ACTIONS = EncodedActions()
_UPDATES, _DECISION = api.News.UPDATES_FIELD_NUMBER, api.News.DECISION_FIELD_NUMBER
_LATEST = api.News(latest=True).SerializeToString()


class Feed:
    def __init__(self, live: LiveMatch, caller: Caller, request: api.WatchRequest, replays: Lane) -> None:
        if request.after > live.number:
            raise MatchError(
                Reason.REASON_NO_SUCH_ENTRY,
                f"A stream cannot resume after entry {request.after}: the log ends at {live.number}."
                " If you were sent more, the store has gone back, as after a restore or a failover."
                " Keep your receipts, and ask the organiser to rewind the match.",
            )
        self._live = live
        self._replays = replays
        self._caller = caller
        self._secrets = live.secrets
        self._viewer = caller.seat_in(live.secrets)
        self._lean, self._stops_at_latest = request.lean, request.stop_at_latest
        self.sent = request.after
        self._greeted = False
        self._decision_sent = 0

    @property
    def has_news(self) -> bool:
        return not self._greeted or self.sent < self._live.number or bool(self._live.loss)

    @property
    def finished(self) -> bool:
        return self._stops_at_latest or self._live.over

    def skip_updates(self) -> None:
        """Move on to the latest entry, for a reader that keeps no updates."""
        self.sent = self._live.number

    async def encoded_news(self) -> bytes:
        """The next message's news, joined from bytes that are made once for all the streams that need them."""
        news, live = await self._encoded_updates(), self._live
        if self.sent < live.number:
            return news
        news += _LATEST if self._lean else _LATEST + live.viewpoint(self._viewer).encoded_table()
        asked = live.asked.get(self._viewer)
        return news + self._encoded_decision() if asked and asked.id != self._decision_sent else news

    async def write_updates(self, news: api.News) -> None:
        """Write the next updates, and whether they reach the latest entry."""
        news.MergeFromString(await self._encoded_updates())
        news.latest = self.sent == self._live.number

    async def _encoded_updates(self) -> bytes:
        live = self._live
        live.check_not_lost()
        if live.secrets is not self._secrets:
            # A reseat ends the streams of the old ticket before they are sent anything more.
            self._caller.seat_in(live.secrets)
            self._secrets = live.secrets
        self._greeted = True
        if live.number - self.sent <= NEARLY_UP_TO_DATE:
            return self._updates_up_to(live.number, live.sealed)
        last = min(live.number, self.sent + UPDATES_A_MESSAGE)
        return await self._replays.run(self._caller.account, partial(self._updates_up_to, last, live.sealed_again))

    def _updates_up_to(self, last: int, sealed_at: Callable[[int], Sealed]) -> bytes:
        live, size = self._live, 0
        updates: list[bytes] = []
        for number in range(self.sent + 1, last + 1):
            size += live.size_of(number)
            if size > _BYTES_A_MESSAGE and updates:
                break
            updates.append(field(_UPDATES, sealed_at(number).encoded_update(self._viewer)))
            if number == live.last_ruling:
                self._decision_sent = 0
            self.sent = number
        return b"".join(updates)

    def _encoded_decision(self) -> bytes:
        seat = self._viewer
        match = self._live.as_known_to(seat)
        if not match.may_answer(seat):
            return b""
        asked, due = match.decisions[seat], match.clocks.deadline(seat)
        self._decision_sent = asked.id
        decision = api.Decision(id=asked.id, question=asked.question, deadline=timestamp(due) if due else None)
        actions = _ACTIONS.decision_with(match.legal_actions(seat))
        if self._lean or not match.era.keys[seat]:
            return field(_DECISION, decision.SerializeToString() + actions)
        decision.MergeFromString(actions)
        anchor = self._live.hash_of(asked.id)
        for legal in decision.actions:
            legal.to_sign = choice_to_sign(match.id, seat, anchor, legal.choice)
        return field(_DECISION, decision.SerializeToString())
