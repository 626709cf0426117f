"""What organisers ask for: new matches, forks, simulations and lists."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from random import Random

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Setting
from match_api.v1.store_pb2 import MatchSecrets
from match_domain.analysis.bots import BOTS, find_bot
from match_domain.analysis.playout import play_out
from match_domain.analysis.simulation import MAX_SIMULATIONS, Simulation
from match_domain.engine.errors import MatchError, Reason, bad_request, quoted
from match_domain.engine.spec import GameSpec
from match_domain.engine.text import check_name
from match_domain.games import GAMES, all_versions, find_game, newest_game
from match_domain.log.admission import admit_log
from match_domain.log.chain import Sealed, encode
from match_domain.log.dice import SEED_BYTES
from match_domain.log.replay import check_entry_number
from match_domain.log.signed_match import SignedMatch, too_early_to_fork
from match_domain.match.checks import check_command_id
from match_domain.match.opening import MAX_LABELS, draft_opening, plain_plan, tidy_labels
from match_service.application.archive import require_clean
from match_service.application.batches import in_batches
from match_service.application.heavy_work import HeavyWork
from match_service.application.match_ids import new_match_id, whole_id
from match_service.auth.caller import Caller
from match_service.auth.keyring import Keyring
from match_service.auth.tickets import check_address, new_lock, tickets_for
from match_service.runtime.heartbeat import now
from match_service.runtime.writer import Writer
from match_service.store import NEWEST, Change, ConflictError, Store

MAX_PAGE = 500
# The second finds the match, if the same command was being carried out elsewhere.
_ATTEMPTS = 2

_Written = tuple[SignedMatch, list[Sealed]]


def describe_games(request: api.ListGamesRequest) -> list[api.GameInfo]:
    if request.newest:
        return [_describe_game(newest_game(game)) for game in GAMES]
    return [_describe_game(spec) for spec in all_versions() if spec.rules_version == (request.rules_version or 1)]


def _describe_game(spec: GameSpec) -> api.GameInfo:
    info = api.GameInfo(id=spec.id, title=spec.title, seats=spec.seat_counts, rules_version=spec.rules_version)
    info.newest_rules_version = newest_game(spec.id).rules_version
    for option in spec.options:
        info.options.add(
            name=option.name,
            default_value=option.default,
            allowed=option.allowed,
            rule=option.rule,
            meaning=option.meaning,
        )
    return info


class Organising:
    def __init__(self, store: Store, writer: Writer, keyring: Keyring, heavy: HeavyWork) -> None:
        self._heavy = heavy
        self._store = store
        self._writer = writer
        self._keyring = keyring
        # Where the server listens, for tickets.
        self.address = ""

    async def list_games(self, caller: Caller, request: api.ListGamesRequest) -> api.ListGamesResponse:
        return api.ListGamesResponse(games=describe_games(request))

    async def get_server_key(self, caller: Caller, request: api.GetServerKeyRequest) -> api.GetServerKeyResponse:
        current, *retired = self._keyring.keys_in_use()
        return api.GetServerKeyResponse(server_key=current, retired_keys=retired)

    async def create_match(self, caller: Caller, request: api.CreateMatchRequest) -> api.CreateMatchResponse:
        def write(match_id: str, seed: bytes) -> _Written:
            return SignedMatch.open(draft_opening(request.plan), match_id, seed, self._keyring.current, now())

        return await self._open(caller, request.command_id, encode(plain_plan(request.plan)), request.address, write)

    async def fork_match(self, caller: Caller, request: api.ForkMatchRequest) -> api.ForkMatchResponse:
        parent_id = await whole_id(self._store, caller, request.match_id)
        # What can be refused without the parent's log is refused first.
        bot = find_bot(request.playout_bot) if request.playout_bot else None
        if summary := await asyncio.to_thread(self._store.matches.summary, parent_id):
            if not summary.released:
                raise too_early_to_fork()
            check_entry_number(request.at, summary.entries)

        def write(match_id: str, seed: bytes) -> _Written:
            parent = self._store.matches.log(parent_id)
            require_clean(parent, unfinished_too=True)
            key = self._keyring.current
            signed_match, log = SignedMatch.fork(parent, request.at, request.same_dice, match_id, seed, key, now())
            if bot is not None:
                bots = [bot] * signed_match.match.setup.seats
                play_out(signed_match, log, bots, Random(secrets.token_bytes(16)), now)
            admit_log(sealed.entry for sealed in log)
            return signed_match, log

        asked = f"fork {parent_id} {request.at} {request.same_dice} {request.playout_bot}".encode()
        fork = await self._open(caller, request.command_id, asked, request.address, write)
        return api.ForkMatchResponse(match=fork.match, tickets=() if fork.match.HasField("result") else fork.tickets)

    async def simulate_matches(
        self, caller: Caller, request: api.SimulateMatchesRequest
    ) -> AsyncIterator[api.SimulateMatchesResponse]:
        if not 1 <= request.count <= MAX_SIMULATIONS:
            raise bad_request(f"A simulation plays 1 to {MAX_SIMULATIONS:,} matches, not {request.count:,}.")
        with self._heavy.admitted(caller):
            bots = [find_bot(name) for name in request.bots or BOTS[:1]]
            simulation = await self._heavy.run(caller, partial(Simulation.of, request.plan, bots, request.seed))
            for index in range(request.count):
                play = partial(simulation.play, index, new_match_id(), self._keyring.current, now)
                entries, outcome = await self._heavy.run(caller, play)
                await self._writer.commit(Change(outcome.match.id, entries, outcome.match))
                yield outcome

    async def list_matches(self, caller: Caller, request: api.ListMatchesRequest) -> api.ListMatchesResponse:
        token = request.page_token
        if token and not (token.isdecimal() and len(token) < 18):
            raise bad_request(f"{quoted(token)} is not a page token from this server.")
        if len(request.labels) > MAX_LABELS:
            raise bad_request(f"A match has at most {MAX_LABELS} labels, so {len(request.labels)} cannot all fit one.")
        game = find_game(request.game).id if request.game else ""
        size = min(request.page_size or MAX_PAGE, MAX_PAGE)
        labels = tidy_labels(request.labels)
        for label in labels:
            check_name("A label's name", label.name)
            check_name("A label's value", label.value)
        return await self._heavy.call(caller, partial(self._page, game, labels, int(token or NEWEST), size))

    def _page(self, game: str, labels: Sequence[Setting], before: int, size: int) -> api.ListMatchesResponse:
        rows = self._store.matches.page(game, labels, before, size + 1)
        for _, summary in rows:
            # A summary that was stored without a version is of version 1. A damaged match's has no game.
            if summary.game and not summary.rules_version:
                summary.rules_version = 1
        fitting = next(in_batches([summary for _, summary in rows[:size]]))
        token = str(rows[len(fitting) - 1][0]) if len(rows) > len(fitting) else ""
        return api.ListMatchesResponse(matches=fitting, next_page_token=token)

    async def _open(
        self, caller: Caller, command_id: str, asked: bytes, address: str, write: Callable[[str, bytes], _Written]
    ) -> api.CreateMatchResponse:
        """Store a new match, unless the command has made one. The store itself stops a second copy."""
        address = self.ticket_address(address)
        check_command_id(command_id)
        command_key, request_hash = command_id and self._store.command_key(command_id), sha256(asked).digest()
        for _ in range(_ATTEMPTS):
            if command_key and (made := await asyncio.to_thread(self._store.matches.made_by, command_key)):
                break
            match_id = new_match_id()
            signed_match, log = await self._heavy.call(
                caller, partial(write, match_id, secrets.token_bytes(SEED_BYTES))
            )
            match, key = signed_match.match, self._keyring.signer(signed_match.chain.server_key)
            locks = [new_lock(key) for _ in match.game.seats]
            kept = MatchSecrets(seeds=signed_match.seeds, tickets=locks, request_hash=request_hash)
            entries = [sealed.entry for sealed in log]
            with suppress(ConflictError):
                await self._writer.commit(Change(match_id, entries, match.summary(), kept, command_key=command_key))
                return api.CreateMatchResponse(match=match.summary(), tickets=tickets_for(match_id, kept, key, address))
        else:
            raise MatchError(Reason.REASON_UNAVAILABLE, "The store did not take the new match. Try again.")
        if (await asyncio.to_thread(self._store.matches.secrets, made)).request_hash != request_hash:
            raise _reused(command_id, made)
        return await self._heavy.call(caller, partial(self._made_before, made, address))

    def _made_before(self, match_id: str, address: str) -> api.CreateMatchResponse:
        """The match that this command made earlier, or the rewind that counts in its place."""
        while later := (match := self._store.matches.get(match_id)).era.superseded_by:
            match_id = later
        key = self._keyring.signer(match.era.opening.server_key)
        tickets = tickets_for(match_id, self._store.matches.secrets(match_id), key, address)
        return api.CreateMatchResponse(match=match.summary(), tickets=tickets, existed=True)

    def ticket_address(self, asked_for: str) -> str:
        return check_address(asked_for) if asked_for else self.address


def _reused(command_id: str, match_id: str) -> MatchError:
    message = f"The command id {quoted(command_id)} already made a different match, {match_id}."
    return MatchError(Reason.REASON_COMMAND_ID_REUSED, message)
