"""One stream's place in a match, and what it is sent next."""

from collections.abc import Callable
from functools import lru_cache, partial

from google.protobuf.descriptor import Descriptor
from google.protobuf.message_factory import GetMessageClass

from match_api.v1 import service_pb2 as api
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.authorship import choice_to_sign
from match_domain.log.chain import Sealed
from match_domain.match.clocks import timestamp
from match_domain.match.envelopes import put
from match_domain.match.match import Match
from match_service.auth.caller import Caller
from match_service.runtime.lane import Lane
from match_service.runtime.live_match import LiveMatch

UPDATES_A_MESSAGE = 100
_BYTES_A_MESSAGE = 1_000_000
# A stream that is further behind has its updates made off the event loop.
NEARLY_UP_TO_DATE = 16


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
        self._request = request
        self._sent = request.after
        self._greeted = False
        self._decision_sent = 0

    @property
    def has_news(self) -> bool:
        return not self._greeted or self._sent < self._live.number or bool(self._live.loss)

    @property
    def finished(self) -> bool:
        return self._request.stop_at_latest or self._live.as_known_to(self._viewer).over

    def skip_updates(self) -> None:
        """Move on to the latest entry, for a reader that keeps no updates."""
        self._sent = self._live.number

    async def write(self, news: api.News) -> None:
        await self.write_updates(news)
        if not news.latest:
            return
        match = self._live.as_known_to(self._viewer)
        if not self._request.lean:
            put(news.table, match.game.view())
            for seat, decision in sorted(match.decisions.items()):
                due = match.clocks.deadline(seat)
                news.asked.add(seat=seat, question=decision.question, deadline=timestamp(due) if due else None)
        self._write_decision(news.decision, match)

    async def write_updates(self, news: api.News) -> None:
        """Write the next updates, and whether they reach the latest entry."""
        live = self._live
        live.check_not_lost()
        if live.secrets is not self._secrets:
            # A reseat ends the streams of the old ticket before they are sent anything more.
            self._caller.seat_in(live.secrets)
            self._secrets = live.secrets
        add_updates = partial(self._add_updates, news, min(live.number, self._sent + UPDATES_A_MESSAGE))
        if live.number - self._sent > NEARLY_UP_TO_DATE:
            await self._replays.run(self._caller.account, partial(add_updates, live.sealed_again))
        else:
            add_updates(live.sealed)
        self._greeted = True
        news.latest = self._sent == live.number

    def _add_updates(self, news: api.News, last: int, sealed_at: Callable[[int], Sealed]) -> None:
        size = 0
        for number in range(self._sent + 1, last + 1):
            size += self._live.size_of(number)
            if size > _BYTES_A_MESSAGE and news.updates:
                return
            sealed = sealed_at(number)
            sealed.update(self._viewer, into=news.updates.add())
            if sealed.entry.cause.WhichOneof("kind") in ("ruling", "outage"):
                self._decision_sent = 0
            self._sent = number

    def _write_decision(self, decision: api.Decision, match: Match) -> None:
        seat = self._viewer
        if not match.may_answer(seat):
            return
        asked, due = match.decisions[seat], match.clocks.deadline(seat)
        if self._decision_sent == asked.id:
            return
        self._decision_sent = asked.id
        decision.id, decision.question = asked
        if due:
            decision.deadline.CopyFrom(timestamp(due))
        listed = [_listed(action.DESCRIPTOR, action.SerializeToString()) for action in match.legal_actions(seat)]
        decision.MergeFromString(b"".join(listed))
        if match.era.keys[seat] and not self._request.lean:
            anchor = self._live.hash_of(asked.id)
            for legal in decision.actions:
                legal.to_sign = choice_to_sign(match.id, seat, anchor, legal.choice)


@lru_cache(maxsize=50_000)
def _listed(kind: Descriptor, action: bytes) -> bytes:
    """A decision with only this action. Joining such bytes is far cheaper than building the list anew."""
    decision = api.Decision()
    put(decision.actions.add().choice, GetMessageClass(kind).FromString(action))
    return decision.SerializeToString()
