"""Carries out a caller's command on a tournament, once."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple

from match_api.v1.store_pb2 import PlayerSecrets, TableClaim, TournamentSecrets
from match_api.v1.tournament_log_pb2 import TournamentEntry, TournamentEvent
from match_domain.engine.errors import MatchError, Reason, bad_request, quoted
from match_domain.log.chain import encode
from match_domain.match.checks import check_command_id
from match_domain.match.envelopes import has_unknown_fields
from match_service.auth.caller import Caller
from match_service.runtime.heartbeat import now
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.parts import TournamentRuntime
from match_service.runtime.tournaments.settler import too_busy
from match_service.store import ConflictError, TournamentChange

_ATTEMPTS = 20


class Command(NamedTuple):
    caller: Caller
    id: str = ""
    # Tells a retry from another use of the id.
    request_hash: bytes = b""
    reason: str = ""

    @classmethod
    def of(cls, caller: Caller, request: Any) -> "Command":
        check_command_id(request.command_id)
        return cls(caller, request.command_id, request_hash(request), getattr(request, "reason", "").strip())


@dataclass
class Decision:
    """What a command comes to, as the tournament stands. Each event becomes an entry."""

    events: list[TournamentEvent]
    # The links and decks that go with an event, by its index.
    secrets: Mapping[int, Sequence[PlayerSecrets]] = field(default_factory=dict)
    claims: Mapping[str, TableClaim] = field(default_factory=dict)
    # For the answer, which a retry must get too.
    named: Sequence[int] = ()
    # A last check on the sealed entries.
    check: Callable[[Sequence[TournamentEntry]], None] = lambda entries: None


class Done(NamedTuple):
    # The command's first entry. If it needed none, the number that the next will have.
    entry: int
    named: Sequence[int]


def request_hash(request: Any) -> bytes:
    """It leaves out what a retry may give in another way."""
    if has_unknown_fields(request):
        raise bad_request("The request has fields that this server does not know.")
    asked = type(request)()
    asked.CopyFrom(request)
    for name in {"tournament", "command_id", "address"}.intersection(asked.DESCRIPTOR.fields_by_name):
        asked.ClearField(name)
    return sha256(asked.DESCRIPTOR.name.encode() + b"\0" + encode(asked)).digest()


def reused(command_id: str, where: str) -> MatchError:
    message = f"The command id {quoted(command_id)} was used for something else, in {where}."
    return MatchError(Reason.REASON_COMMAND_ID_REUSED, message)


class Commands:
    def __init__(self, runtime: TournamentRuntime) -> None:
        self._runtime = runtime

    async def carry_out(
        self,
        live: LiveTournament,
        command: Command,
        decide: Callable[[], Decision],
        commit: Callable[[TournamentChange], Awaitable[None]] | None = None,
    ) -> Done:
        """Commit what a command comes to, and then do all that follows from it.

        `decide` is run off the event loop, on a tournament that has every result, and again if another process writes
        first. `commit` stands in for the writer, where more must be saved in the same transaction.
        """
        settler, tournaments = self._runtime.settler, self._runtime.tournaments

        async def attempt() -> Done:
            for _ in range(_ATTEMPTS):
                await settler.settle_locked(live)
                player = live.player_of(command.caller)
                if first := live.commands.get((player, command.id)):
                    if first.request_hash != command.request_hash:
                        raise reused(command.id, f"entry {first.entry}")
                    return Done(first.entry, first.named)
                change, done = await tournaments.off_the_loop(live, partial(_change_for, live, command, player, decide))
                if not change.entries:
                    return done
                with suppress(ConflictError):
                    await (commit or self._runtime.writer.commit)(change)
                    await self._follow_up(live, change.entries[-1].number)
                    return done
            raise too_busy()

        return await tournaments.locked(live, attempt)

    async def _follow_up(self, live: LiveTournament, last: int) -> None:
        try:
            await self._runtime.settler.settle_locked(live)
        except MatchError as error:
            # The command stands, and its tasks are in the store.
            if live.number < last or live.loss:
                raise
            self._runtime.settler.note_failure(live.id, error)


def _change_for(
    live: LiveTournament, command: Command, player: int, decide: Callable[[], Decision]
) -> tuple[TournamentChange, Done]:
    decision = decide()
    author = TournamentEntry(
        command_id=command.id, organiser=command.caller.organiser, player=player, reason=command.reason
    )
    drafts = [TournamentEntry(event=event) for event in decision.events]
    for draft in drafts:
        draft.MergeFrom(author)
    entries = live.signed.sealed(drafts, live.key, now())
    decision.check(entries)
    secrets = {index: TournamentSecrets(players=players) for index, players in decision.secrets.items()}
    if command.id and entries:
        first = secrets.setdefault(0, TournamentSecrets())
        first.MergeFrom(TournamentSecrets(request_hash=command.request_hash, named=decision.named))
    for index, one in secrets.items():
        one.entry = entries[index].number
    change = TournamentChange(live.id, entries, list(secrets.values()), live.state.last, decision.claims)
    return change, Done(live.number + 1, decision.named)
