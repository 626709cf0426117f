"""Plays one seat: joins, signs, acts, keeps receipts and follows rewinds. `Seat` is its public part."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from threading import RLock

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1 import service_pb2 as api
from match_api.v1.games_pb2 import MatchEnded
from match_api.v1.log_pb2 import Action, Cause, Entry, Join, Resignation, Update
from match_api.v1.receipts_pb2 import Receipt, RefusedCause
from match_domain.analysis.bots import Bot, find_bot
from match_domain.analysis.knowledge import Knowledge
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.authorship import cause_to_sign
from match_domain.log.chain import BrokenChainError
from match_domain.log.keys import SigningKey
from match_domain.match.match import Match
from match_service.auth.tickets import Ticket
from matchctl.client.arguments import as_choice
from matchctl.client.connection import Connection
from matchctl.client.interrupter import Interrupter
from matchctl.client.transport import Transport
from matchctl.home import Home

# The match moved on while the answer was on its way, which is no mistake of the caller's.
_LAPSED = (Reason.REASON_STALE_DECISION, Reason.REASON_MATCH_OVER, Reason.REASON_TOO_LATE, Reason.REASON_MATCH_PAUSED)

# Gives the deck to join with, once the match and its card set are known.
DeckChooser = Callable[[Match], Deck | None]


@dataclass(frozen=True)
class SeatOptions:
    # Seconds for which an outage is waited out.
    patience: float = 60
    sign: bool = True
    receipts: Path | None = None
    on_update: Callable[[Update], None] | None = None
    # Called before each new try to reach the server.
    on_outage: Callable[[], None] | None = None
    interrupter: Interrupter | None = None


class SeatClient:
    """Plays one seat.

    If the match is rewound, the seat follows it into the fork, with another ticket and connection.
    """

    def __init__(self, transport: Transport, ticket: Ticket, deck: DeckChooser, options: SeatOptions) -> None:
        self.number = ticket.seat
        self._transport = transport
        self._deck = deck
        self._options = options
        self.brought_deck = False
        # Another thread may close the client while a receipt is being written.
        self._keeping = RLock()
        self._use_ticket(ticket)

    def _use_ticket(self, ticket: Ticket) -> None:
        options = self._options
        self._ticket = ticket
        self._key: SigningKey | None = None
        self.connection = Connection(
            self._transport, ticket, options.patience, self._note, options.on_outage, options.interrupter
        )
        self._receipts = None
        if options.receipts is not None:
            from matchctl.files.receipts import ReceiptsFile

            self._receipts = ReceiptsFile(Path(options.receipts), ticket.match_id, ticket.seat)

    @property
    def match_id(self) -> str:
        return self._ticket.match_id

    @property
    def match(self) -> Match:
        """The match as this seat knows it."""
        return self.connection.verified.match

    @property
    def result(self) -> MatchEnded | None:
        return self.match.result

    @property
    def finished(self) -> bool:
        return self.connection.up_to_date and self.result is not None

    @property
    def is_asked(self) -> bool:
        """Whether the connection's decision is open, and may be answered."""
        match = self.match
        decision = match.decisions.get(self.number)
        return decision is not None and decision.id == self.connection.decision.id and match.clocks.paused_at is None

    @property
    def updates(self) -> list[Update]:
        return list(self.connection.verified.updates)

    def take_seat(self) -> None:
        """Join, unless that was done before. The entropy is chosen only after the commitment has been seen."""
        connection = self.connection
        connection.receive_until(1)
        match = self.match
        if self._receipts is not None and len(self._receipts) > match.number:
            problem = f"The server no longer has it, though {self._receipts.path} holds its signature."
            raise BrokenChainError(match.number + 1, "receipts", problem)
        if match.over or self.number in match.resigned:
            return
        if self.number in match.awaited:
            self._join()
        registered = match.era.keys.get(self.number)
        self._key = (self._key or self._own_key()) if registered else None
        if self._key is not None and self._key.public != registered:
            raise MatchError(
                Reason.REASON_BAD_SIGNATURE,
                f"Seat {self.number} was taken with a key that is not in this MATCHCTL_HOME."
                " Play on from where it joined, or ask the organiser to reseat you.",
            )

    def listen(self) -> None:
        """Wait for the next news, or until the interrupter wakes the seat."""
        if self.connection.up_to_date and self.match.over:
            self._follow_rewind()
        else:
            self.connection.receive()

    def decisions(self) -> Iterator[api.Decision]:
        while not self.finished:
            if self.is_asked:
                yield self.connection.decision
            else:
                self.listen()

    def act(self, action: Message, text: str = "") -> int | None:
        """Answer the open decision.

        Returns the entry's number, or None if the decision lapsed before the answer arrived.
        """
        connection = self.connection
        decision, was_asked = connection.decision, self.is_asked
        sent = Action(decision=decision.id if was_asked else 0, choice=as_choice(action), text=text)
        cause = self._signed(Cause(action=sent))
        answer = connection.submit(
            api.SubmitRequest(command_id=cause.command_id, action=sent, signature=cause.signature)
        )
        if answer.entry:
            self._confirm(answer.entry, cause)
            return answer.entry
        refusal = answer.refusal
        error = MatchError(refusal.reason, refusal.message, refusal.rule)
        if refusal.HasField("signed"):
            error.signed = refusal.signed
            self._keep(Receipt(refused=RefusedCause(sent=cause, refusal=refusal.signed)))
        if not (was_asked and refusal.reason in _LAPSED):
            raise error
        if connection.decision is decision:
            connection.decision = api.Decision()
        return None

    def play(self, bot: str | Bot) -> MatchEnded:
        """A name is that of a built-in bot."""
        choose, rng = find_bot(bot) if isinstance(bot, str) else bot, Random()
        for _ in self.decisions():
            known = Knowledge.of(self.match, self.number, self.connection.verified.sights)
            self.act(choose(known, self.number, rng))
        assert self.result is not None
        return self.result

    def resign(self) -> None:
        cause = self._signed(Cause(resignation=Resignation(after=self.match.number)))
        request = api.ResignRequest(
            command_id=cause.command_id, resignation=cause.resignation, signature=cause.signature
        )
        self._confirm(self.connection.call("Resign", request).entry, cause)

    def read_log(self) -> list[Entry]:
        """The whole log, once it is released."""
        responses = self._transport.stream("ReadLog", api.ReadLogRequest(), str(self._ticket))
        return [entry for response in responses for entry in response.entries]

    def close(self) -> None:
        self.connection.close()
        if self._receipts is not None:
            with self._keeping:
                self._receipts.close()

    def _join(self) -> None:
        self._key = self._own_key() if self._options.sign else None
        deck = None if self.match.game.began else self._deck(self.match)
        join = Join(entropy=secrets.token_bytes(32), deck=deck, public_key=self._key.public if self._key else b"")
        cause = self._signed(Cause(join=join))
        request = api.JoinRequest(command_id=cause.command_id, join=join, signature=cause.signature)
        try:
            self._confirm(self.connection.call("Join", request).entry, cause)
            self.brought_deck = deck is not None
        except MatchError as error:
            if error.code not in (Reason.REASON_ALREADY_JOINED, Reason.REASON_MATCH_OVER):
                raise
            while self.number in self.match.awaited and not self.match.over:
                self.connection.receive()

    def _own_key(self) -> SigningKey:
        try:
            return SigningKey(Home.find().player_key.derive(f"seat {self.number} of {self.match_id}".encode()))
        except OSError:
            # With nowhere to keep a key, it lasts as long as this seat does.
            return SigningKey(secrets.token_bytes(32))

    def _follow_rewind(self) -> None:
        before, hashes = self.match, self.connection.verified.hashes
        self.close()
        self._use_ticket(replace(self._ticket, match_id=before.era.superseded_by))
        self.take_seat()
        era = self.match.era
        kept = era.first_entry - 1
        if era.opening.parent.rewind_of != before.id or self.connection.verified.hashes[:kept] != hashes[:kept]:
            raise BrokenChainError(
                era.first_entry, "receipts", f"This is not a rewind of {before.id} as it was played."
            )

    def _signed(self, cause: Cause) -> Cause:
        cause.seat, cause.command_id = self.number, secrets.token_hex(8)
        if self._key is not None and (message := cause_to_sign(self.match, self.connection.verified.hashes, cause)):
            cause.signature = self._key.sign(message)
        return cause

    def _confirm(self, entry: int, sent: Cause) -> None:
        self.connection.receive_until(entry)
        if self.connection.verified.updates[entry - 1].sight.cause != sent:
            problem = f"The {sent.WhichOneof('kind')} in the log is not the one that this seat sent."
            raise BrokenChainError(entry, "authorship", problem)

    def _note(self, update: Update) -> None:
        if self._receipts is not None:
            self._keep(Receipt(update=update))
        if self._options.on_update is not None:
            self._options.on_update(update)

    def _keep(self, receipt: Receipt) -> None:
        if self._receipts is not None:
            with self._keeping:
                self._receipts.keep(receipt)
