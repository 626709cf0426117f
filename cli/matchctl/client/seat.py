"""A seat at a match."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any, Self

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1 import service_pb2 as api
from match_api.v1.games_pb2 import Choice, MatchEnded
from match_api.v1.log_pb2 import Action, Cause, Join, Resignation, Update
from match_api.v1.receipts_pb2 import Receipt, RefusedCause
from match_domain.engine.bots import find_bot
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.authorship import cause_to_sign
from match_domain.log.chain import BrokenChainError
from match_domain.log.keys import SigningKey
from match_domain.match.envelopes import wrap
from match_domain.match.match import Match
from match_service.auth.tickets import Ticket
from matchctl.client.connection import Connection
from matchctl.client.doorbell import Doorbell
from matchctl.client.transport import Transport
from matchctl.home import Home

# The match moved on while the answer was on its way, which is no mistake of the caller's.
_LAPSED = (Reason.REASON_STALE_DECISION, Reason.REASON_MATCH_OVER, Reason.REASON_TOO_LATE, Reason.REASON_MATCH_PAUSED)


@dataclass(frozen=True)
class Habits:
    patience: float = 60
    sign: bool = True
    receipts: Path | None = None
    on_update: Callable[[Update], None] | None = None
    # Called before each new try to reach the server.
    on_outage: Callable[[], None] | None = None
    doorbell: Doorbell | None = None


class Seat:
    """Made by `Client.join`. Every update is checked against the chain; one that fails raises BrokenChainError.

    If the match is rewound, the seat follows it into the fork, and `match_id` changes.
    """

    def __init__(
        self, transport: Transport, ticket: Ticket, deck: Callable[[Match], Deck | None], habits: Habits
    ) -> None:
        self.number = ticket.seat
        self._transport = transport
        self._deck = deck
        self._habits = habits
        self._brought_deck = False
        self._take_up(ticket)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def match_id(self) -> str:
        return self._ticket.match_id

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
        """All that this seat has been shown, with the server's signatures."""
        return list(self._connection.witness.updates)

    def decisions(self) -> Iterator[api.Decision]:
        """Wait for each decision that this seat must make, until the match ends."""
        while not self._finished:
            if self._is_asked():
                yield self._connection.decision
            else:
                self._listen()

    def act(self, action: Message, text: str = "") -> int | None:
        """Answer the open decision with one of its `actions`, a Choice, or one of the game's action messages.

        Returns the number of the committed entry, or None if the decision lapsed before the answer arrived.
        """
        connection = self._connection
        decision, was_asked = connection.decision, self._is_asked()
        sent = Action(decision=decision.id if was_asked else 0, choice=_as_choice(action), text=text)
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

    def play(self, bot: str = "greedy") -> MatchEnded:
        """Have a built-in bot, "greedy" or "random", play this seat to the end."""
        choose, rng = find_bot(self._match.spec, bot), Random()
        for _ in self.decisions():
            self.act(choose(self._match.game, self.number, self._match.legal_actions(self.number), rng))
        assert self.result is not None
        return self.result

    def resign(self) -> None:
        cause = self._signed(Cause(resignation=Resignation(after=self._match.number)))
        request = api.ResignRequest(
            command_id=cause.command_id, resignation=cause.resignation, signature=cause.signature
        )
        self._confirm(self._connection.call("Resign", request).entry, cause)

    def close(self) -> None:
        """Hang up. The seat stays taken, and its ticket takes it up again."""
        self._connection.close()
        if self._receipts is not None:
            self._receipts.close()

    @property
    def _match(self) -> Match:
        return self._connection.witness.match

    @property
    def _finished(self) -> bool:
        return self._connection.up_to_date and self.result is not None

    def _listen(self) -> None:
        """Wait for the next news, or for the doorbell."""
        if self._connection.up_to_date and self._match.over:
            self._follow_rewind()
        else:
            self._connection.receive()

    def _take_up(self, ticket: Ticket) -> None:
        habits = self._habits
        self._ticket = ticket
        self._key: SigningKey | None = None
        self._connection = Connection(
            self._transport, ticket, habits.patience, self._note, habits.on_outage, habits.doorbell
        )
        self._receipts = None
        if habits.receipts is not None:
            from matchctl.files.receipts import ReceiptsFile

            self._receipts = ReceiptsFile(Path(habits.receipts), ticket.match_id, ticket.seat)

    def _sit_down(self) -> None:
        """Join, unless that was done before. The entropy is chosen only after the commitment has been seen."""
        connection = self._connection
        connection.receive_until(1)
        match = self._match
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

    def _join(self) -> None:
        self._key = self._own_key() if self._habits.sign else None
        deck = None if self._match.game.began else self._deck(self._match)
        join = Join(entropy=secrets.token_bytes(32), deck=deck, public_key=self._key.public if self._key else b"")
        cause = self._signed(Cause(join=join))
        request = api.JoinRequest(command_id=cause.command_id, join=join, signature=cause.signature)
        try:
            self._confirm(self._connection.call("Join", request).entry, cause)
            self._brought_deck = deck is not None
        except MatchError as error:
            if error.code not in (Reason.REASON_ALREADY_JOINED, Reason.REASON_MATCH_OVER):
                raise
            while self.number in self._match.awaited and not self._match.over:
                self._connection.receive()

    def _own_key(self) -> SigningKey:
        try:
            return SigningKey(Home.find().player_key.derive(f"seat {self.number} of {self.match_id}".encode()))
        except OSError:
            # With nowhere to keep a key, it lasts as long as this seat does.
            return SigningKey(secrets.token_bytes(32))

    def _follow_rewind(self) -> None:
        before, hashes = self._match, self._connection.witness.hashes
        self.close()
        self._take_up(replace(self._ticket, match_id=before.era.superseded_by))
        self._sit_down()
        era = self._match.era
        kept = era.first_entry - 1
        if era.opening.parent.rewind_of != before.id or self._connection.witness.hashes[:kept] != hashes[:kept]:
            raise BrokenChainError(
                era.first_entry, "receipts", f"This is not a rewind of {before.id} as it was played."
            )

    def _is_asked(self) -> bool:
        match = self._match
        decision = match.decisions.get(self.number)
        return decision is not None and decision.id == self._connection.decision.id and match.clocks.paused_at is None

    def _signed(self, cause: Cause) -> Cause:
        cause.seat, cause.command_id = self.number, secrets.token_hex(8)
        if self._key is not None and (message := cause_to_sign(self._match, self._connection.witness.hashes, cause)):
            cause.signature = self._key.sign(message)
        return cause

    def _confirm(self, entry: int, sent: Cause) -> None:
        self._connection.receive_until(entry)
        if self._connection.witness.updates[entry - 1].sight.cause != sent:
            problem = f"The {sent.WhichOneof('kind')} in the log is not the one that this seat sent."
            raise BrokenChainError(entry, "authorship", problem)

    def _note(self, update: Update) -> None:
        if self._receipts is not None:
            self._keep(Receipt(update=update))
        if self._habits.on_update is not None:
            self._habits.on_update(update)

    def _keep(self, receipt: Receipt) -> None:
        if self._receipts is not None:
            self._receipts.keep(receipt)


def _as_choice(action: Message) -> Choice:
    if isinstance(action, api.LegalAction):
        return action.choice
    if isinstance(action, Choice):
        return action
    try:
        return wrap(Choice, action)
    except (KeyError, AttributeError):
        raise MatchError(Reason.REASON_MALFORMED_ACTION, f"A {type(action).__name__} is not an action.") from None
