"""A seat at a match, played on one stream that reconnects by itself."""

import secrets
from collections.abc import Callable, Generator, Iterator
from queue import SimpleQueue
from random import Random
from typing import Any, Self

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1 import service_pb2 as api
from match_api.v1.games_pb2 import Choice, MatchEnded
from match_api.v1.log_pb2 import Action, Join, Update
from match_domain.log.chain import BrokenChainError
from match_domain.match.bots import find_bot
from match_domain.match.envelopes import wrap
from match_domain.match.errors import MatchError, Reason
from match_domain.match.match import Match
from match_service.tickets import Ticket
from matchctl.client.transport import Patience, Transport
from matchctl.client.witness import Witness

_LAPSED = (Reason.REASON_STALE_DECISION, Reason.REASON_MATCH_OVER)


class Seat:
    """Made by `Client.join`. Every update is checked against the chain; one that fails raises BrokenChainError."""

    def __init__(
        self,
        transport: Transport,
        ticket: Ticket,
        patience: float,
        on_update: Callable[[Update], None] | None,
    ) -> None:
        self.number = ticket.seat
        self.match_id = ticket.match_id
        self._transport = transport
        self._credential = str(ticket)
        self._patience = Patience(transport, patience)
        self._on_update = on_update
        self._witness = Witness(ticket.match_id, ticket.seat, ticket.fingerprint)
        self._decision = api.Decision()
        self._latest = False
        self._requests: SimpleQueue[api.PlayRequest | None] = SimpleQueue()
        self._responses: Generator[api.PlayResponse, None, None] | None = None
        self._pending: api.SubmitRequest | None = None
        self._answer: api.Answer | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def view(self) -> Any:
        """The game's View message, folded from the updates that this seat has checked."""
        return self._match.game.view()

    @property
    def result(self) -> MatchEnded | None:
        return self._match.result

    @property
    def summary(self) -> api.MatchSummary:
        return self._match.summary()

    @property
    def updates(self) -> list[Update]:
        """All that this seat has been shown, with the server's signatures: its receipts."""
        return list(self._witness.updates)

    def decisions(self) -> Iterator[api.Decision]:
        """Wait for each decision that this seat must make, until the match ends."""
        while not (self._latest and self.result is not None):
            if self._is_asked():
                yield self._decision
            else:
                self._receive()

    def act(self, action: Message, text: str = "") -> int | None:
        """Answer the open decision with one of its `actions`, a Choice, or one of the game's action messages.

        Returns the number of the committed entry, or None if the decision lapsed before the answer arrived.
        """
        was_asked = self._is_asked()
        request = Action(decision=self._decision.id if was_asked else 0, choice=_as_choice(action), text=text)
        self._pending, self._answer = api.SubmitRequest(command_id=secrets.token_hex(8), action=request), None
        self._requests.put(api.PlayRequest(submit=self._pending))
        try:
            while self._answer is None and not self._witness.released:
                self._receive()
        finally:
            self._pending = None
        over = api.Refusal(reason=Reason.REASON_MATCH_OVER, message="The match has ended.")
        answer = self._answer or api.Answer(refusal=over)
        if answer.entry:
            self._receive_until(answer.entry)
            self._check_logged(answer.entry, "action", request)
            return answer.entry
        refusal = answer.refusal
        if was_asked and refusal.reason in _LAPSED:
            self._decision = api.Decision() if self._decision.id == request.decision else self._decision
            return None
        raise MatchError(refusal.reason, refusal.message, refusal.rule)

    def play(self, bot: str = "greedy") -> MatchEnded:
        """Have a built-in bot, "greedy" or "random", play this seat to the end."""
        match, rng = self._match, Random()
        choose = find_bot(match.spec, bot)
        for _ in self.decisions():
            self.act(choose(match.game, self.number, match.legal_actions(self.number), rng))
        assert self.result is not None
        return self.result

    def resign(self) -> None:
        self._receive_until(self._call("Resign", api.ResignRequest(command_id=secrets.token_hex(8))).entry)

    def close(self) -> None:
        """Hang up. The seat stays taken, and its ticket takes it up again."""
        self._requests.put(None)
        if self._responses is not None:
            self._responses.close()
        self._responses, self._latest = None, False

    @property
    def _match(self) -> Match:
        return self._witness.match

    def _sit_down(self, deck: Callable[[Match], Deck | None]) -> None:
        """Join, unless that was done before. The entropy is chosen only after the commitment has been seen."""
        self._receive_until(1)
        if self.result is not None or self.number not in self._match.awaited:
            return
        join = Join(entropy=secrets.token_bytes(32), deck=deck(self._match))
        try:
            entry = self._call("Join", api.JoinRequest(command_id=secrets.token_hex(8), join=join)).entry
        except MatchError as error:
            if error.code not in (Reason.REASON_ALREADY_JOINED, Reason.REASON_MATCH_OVER):
                raise
        else:
            self._receive_until(entry)
            self._check_logged(entry, "join", join)

    def _is_asked(self) -> bool:
        decision = self._match.decisions.get(self.number)
        return decision is not None and decision.id == self._decision.id

    def _check_logged(self, entry: int, kind: str, sent: Message) -> None:
        cause = self._witness.updates[entry - 1].sight.cause
        if cause.seat != self.number or getattr(cause, kind) != sent:
            raise BrokenChainError(entry, "actions", f"The {kind} in the log is not the one that this seat sent.")

    def _call(self, method: str, request: Message) -> Any:
        while True:
            try:
                return self._transport.call(method, request, self._credential)
            except MatchError as error:
                self._patience.wait_out(error)

    def _receive_until(self, entry: int) -> None:
        while not self._latest or len(self._witness.updates) < entry:
            self._receive()

    def _receive(self) -> None:
        """Take in one message. After an outage, resume, and send the unanswered action again under its id."""
        try:
            self._responses = self._responses or self._connect()
            response = next(self._responses, None)
            if response is None:
                raise MatchError(Reason.REASON_UNAVAILABLE, "The server ended the stream before the match ended.")
            self._take(response)
        except MatchError as error:
            self.close()
            self._patience.wait_out(error)
        except BaseException:
            self.close()
            raise

    def _connect(self) -> Generator[api.PlayResponse, None, None]:
        self._requests = SimpleQueue()
        start = api.WatchRequest(after=len(self._witness.updates), skip_tables=True)
        self._requests.put(api.PlayRequest(start=start))
        if self._pending is not None:
            self._requests.put(api.PlayRequest(submit=self._pending))
        return self._transport.stream("Play", iter(self._requests.get, None), self._credential)

    def _take(self, response: api.PlayResponse) -> None:
        command_id = self._pending.command_id if self._pending else None
        news, answer = response.news, response.answer
        for update in news.updates:
            self._witness.take(update)
            if update.sight.cause.command_id == command_id:
                self._answer = api.Answer(entry=update.sight.number)
            if self._on_update is not None:
                self._on_update(update)
        if response.HasField("news"):
            self._latest = news.latest
        if news.latest:
            self._witness.check_identity()
        if news.HasField("decision"):
            self._decision = news.decision
        if response.HasField("answer") and answer.command_id == command_id:
            if answer.refusal.reason == Reason.REASON_UNAVAILABLE:
                raise MatchError(answer.refusal.reason, answer.refusal.message)
            self._answer = answer
        if self._pending is None or self._answer is not None:
            self._patience.renew()


def _as_choice(action: Message) -> Choice:
    if isinstance(action, api.LegalAction):
        return action.choice
    if isinstance(action, Choice):
        return action
    try:
        return wrap(Choice, action)
    except (KeyError, AttributeError):
        raise MatchError(Reason.REASON_MALFORMED_ACTION, f"A {type(action).__name__} is not an action.") from None
