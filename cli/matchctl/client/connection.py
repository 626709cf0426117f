"""One seat's play stream on one match. It reconnects by itself, and checks all that arrives."""

from collections.abc import Callable, Generator
from queue import SimpleQueue
from threading import Lock
from typing import Any

from google.protobuf.message import Message

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Update
from match_domain.engine.errors import MatchError, Reason
from match_service.auth.tickets import Ticket
from matchctl.client.backoff import TRANSIENT, Backoff
from matchctl.client.interrupter import Interrupter
from matchctl.client.transport import Transport
from matchctl.client.verified_view import VerifiedView


class Connection:
    def __init__(
        self,
        transport: Transport,
        ticket: Ticket,
        patience: float,
        on_update: Callable[[Update], None],
        on_outage: Callable[[], None] | None = None,
        interrupter: Interrupter | None = None,
    ) -> None:
        self.verified = VerifiedView(ticket.match_id, ticket.seat, ticket.fingerprint)
        # The last one that the server sent, which may have closed since.
        self.decision = api.Decision()
        self.up_to_date = False
        self._transport = transport
        self._credential = str(ticket)
        self._backoff = Backoff(transport, patience)
        self._on_update = on_update
        self._on_outage = on_outage
        self._interrupter = interrupter
        self._requests: SimpleQueue[api.PlayRequest | None] = SimpleQueue()
        self._responses: Generator[api.PlayResponse, None, None] | None = None
        self._reading = Lock()
        self._pending: api.SubmitRequest | None = None
        self._answer: api.Answer | None = None

    def submit(self, request: api.SubmitRequest) -> api.Answer:
        self._pending, self._answer = request, None
        self._requests.put(api.PlayRequest(submit=request))
        try:
            while self._answer is None and not self.verified.over:
                self.receive()
        finally:
            self._pending = None
        over = api.Refusal(reason=Reason.REASON_MATCH_OVER, message="The match is over.")
        return self._answer or api.Answer(refusal=over)

    def call(self, method: str, request: Message) -> Any:
        while True:
            try:
                return self._transport.call(method, request, self._credential)
            except MatchError as error:
                self._wait_out(error)

    def receive_until(self, entry: int) -> None:
        while not self.up_to_date or len(self.verified.updates) < entry:
            self.receive()

    def receive(self) -> None:
        """Take in one message. After an outage, resume, and send the unanswered action again under its id."""
        try:
            with self._reading:
                self._responses = self._responses or self._connect()
                response = next(self._responses, None)
            if response is None:
                raise MatchError(Reason.REASON_UNAVAILABLE, "The server ended the stream before the match ended.")
            if response.HasField("news") or response.HasField("answer"):
                self._take(response)
        except MatchError as error:
            self.close()
            self._wait_out(error)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """End the stream.

        A thread that is reading keeps the stream, and closes it when the transport's closing wakes it.
        """
        self._requests.put(None)
        if not self._reading.acquire(blocking=False):
            return
        try:
            if self._responses is not None:
                self._responses.close()
            self._responses, self.up_to_date = None, False
        finally:
            self._reading.release()

    def _wait_out(self, error: MatchError) -> None:
        self._backoff.wait_out(error)
        if self._interrupter is not None:
            self._interrupter.check()
        if self._on_outage is not None:
            self._on_outage()

    def _connect(self) -> Generator[api.PlayResponse, None, None]:
        self._requests = SimpleQueue()
        self._requests.put(api.PlayRequest(start=api.WatchRequest(after=len(self.verified.updates), lean=True)))
        if self._pending is not None:
            self._requests.put(api.PlayRequest(submit=self._pending))
        responses = self._transport.stream("Play", iter(self._requests.get, None), self._credential)
        return self._interrupter.relay(responses) if self._interrupter else responses

    def _take(self, response: api.PlayResponse) -> None:
        command_id = self._pending.command_id if self._pending else None
        news, answer = response.news, response.answer
        for update in news.updates:
            self.verified.take(update)
            if update.sight.cause.command_id == command_id:
                self._answer = api.Answer(entry=update.sight.number)
            self._on_update(update)
        if response.HasField("news"):
            self.up_to_date = news.latest
        if news.latest:
            self.verified.check_identity()
        if news.HasField("decision"):
            self.decision = news.decision
        if response.HasField("answer") and answer.command_id == command_id:
            if answer.refusal.reason in TRANSIENT:
                raise MatchError(answer.refusal.reason, answer.refusal.message)
            self._answer = answer
        if self._pending is None or self._answer is not None:
            self._backoff.reset()
