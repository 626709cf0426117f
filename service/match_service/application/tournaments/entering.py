"""Players enter a tournament, and register their decks."""

import hmac
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from hashlib import sha256

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1 import tournament_pb2 as api
from match_api.v1.store_pb2 import PlayerSecrets
from match_api.v1.tournament_log_pb2 import DeckRegistered, TournamentEvent
from match_domain.engine.decks import deck_problems
from match_domain.engine.errors import MatchError, Reason, bad_request, quoted
from match_domain.engine.text import check_name, clean, folded
from match_domain.log.admission import MAX_DECK_NAME
from match_domain.match.opening import refuse_problems
from match_domain.tournament.chain import deck_digest
from match_domain.tournament.errors import not_allowed, not_now
from match_domain.tournament.plan import MAX_PLAYERS, Plan
from match_service.application.heavy_work import HeavyWork
from match_service.application.tournaments.access import Access
from match_service.application.tournaments.commands import Command, Commands, Decision
from match_service.application.tournaments.links import Links
from match_service.auth.caller import Caller
from match_service.auth.limits import Limiter
from match_service.auth.links import new_link_lock, sign_up_code
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.parts import TournamentRuntime

_SHORTEST_SIGN_UP_ID = 16


class Entering:
    def __init__(
        self,
        runtime: TournamentRuntime,
        access: Access,
        commands: Commands,
        links: Links,
        heavy: HeavyWork,
        limiter: Limiter,
    ) -> None:
        self._runtime = runtime
        self._access = access
        self._commands = commands
        self._links = links
        self._heavy = heavy
        self._limiter = limiter

    async def add_players(self, caller: Caller, request: api.AddPlayersRequest) -> api.AddPlayersResponse:
        address, command = self._links.address_for(request.address), Command.of(caller, request)
        if not request.players:
            raise bad_request("Name at least one player.")
        if len(request.players) > MAX_PLAYERS:
            message = f"A tournament takes at most {MAX_PLAYERS:,} players, and this names {len(request.players):,}."
            raise MatchError(Reason.REASON_OVER_LIMIT, message)
        live = await self._access.enter(caller, request.tournament)
        players = await self._heavy.call(caller, partial(_checked, live.state.plan, request.players))
        done = await self._commands.carry_out(live, command, partial(_adding, live, players, request.only_new))
        links = self._links.of(live, done.named, address)
        for link in links:
            link.existed = live.state.roster[link.player.number].entered_at < done.entry
        return api.AddPlayersResponse(links=links)

    async def sign_up(self, caller: Caller, request: api.SignUpRequest) -> api.SignUpResponse:
        command = Command.of(Caller(account=caller.account), request)
        if 0 < len(command.id) < _SHORTEST_SIGN_UP_ID:
            raise bad_request(
                f"A sign-up's command id must be hard to guess: {_SHORTEST_SIGN_UP_ID} random characters or more."
            )
        if command.id:
            command = command._replace(id=sha256(b"matchctl/1/sign-up\0" + command.id.encode()).hexdigest())
        live = await self._runtime.settler.settled(await self._access.whole_id(caller, request.tournament))
        if (0, command.id) not in live.commands:
            # Neither a retry nor a wrong code uses up what the rest of the hall needs.
            check_sign_up_code(live, request.code)
            self._limiter.count_sign_up(caller)

        def decide() -> Decision:
            check_sign_up_code(live, request.code)
            return _adding(live, [api.NewPlayer(name=clean(request.name))], only_new=False)

        done = await self._commands.carry_out(live, command, decide)
        if live.link_entries[done.named[0]] != done.entry:
            raise not_allowed("You have signed up, and your link has been replaced since. Ask the organiser for it.")
        return api.SignUpResponse(link=self._links.of(live, done.named, self._links.address_for(""))[0])

    async def register_deck(self, caller: Caller, request: api.RegisterDeckRequest) -> api.RegisterDeckResponse:
        command = Command.of(caller, request)
        live = await self._access.enter(caller, request.tournament)
        player = live.state.roster[request.player or live.player_of(caller)].number
        await self._heavy.call(caller, partial(_check_deck, live.state.plan, request.deck, "deck"))

        def decide() -> Decision:
            event = _registering(live, live.number + 1, player, request.deck)
            return Decision([event], {0: [PlayerSecrets(player=player, deck=request.deck)]})

        return api.RegisterDeckResponse(entry=live.entry((await self._commands.carry_out(live, command, decide)).entry))


def check_sign_up_code(live: LiveTournament, given: str) -> str:
    """Raise unless sign-up is open with this code. Returns the code as it is handed out."""
    if not live.state.sign_up:
        raise not_now("Sign-up is closed. Ask the organiser to add you.")
    code = sign_up_code(live.key, live.entry(live.state.sign_up).hash)
    if not hmac.compare_digest(code.encode(), given.strip().lower().encode()):
        raise not_allowed("That is not the code for this sign-up. Scan it again, or ask the organiser.")
    return code


def _checked(plan: Plan, asked: Sequence[api.NewPlayer]) -> list[api.NewPlayer]:
    players, member_ids = [], set()
    for one in asked:
        player = api.NewPlayer(name=clean(one.name), member_id=clean(one.member_id))
        if player.member_id:
            check_name("A member id", player.member_id)
            if player.member_id in member_ids:
                raise bad_request(f"The member id {quoted(player.member_id)} is given to two players.")
            member_ids.add(player.member_id)
        if one.HasField("deck"):
            _check_deck(plan, one.deck, f"deck of {quoted(player.name)}")
            player.deck.CopyFrom(one.deck)
        players.append(player)
    return players


def _check_deck(plan: Plan, deck: Deck, what: str) -> None:
    """As a join does."""
    if plan.spec.decks is None:
        raise bad_request(f"Players bring no deck to {plan.spec.title}.")
    if len(deck.name) > MAX_DECK_NAME:
        raise bad_request(f"A deck's name has at most {MAX_DECK_NAME} characters, not {len(deck.name)}.")
    refuse_problems(
        what, plan.spec.decks.rule, deck_problems(plan.spec, plan.setup.materials, deck, plan.setup.options)
    )


def _adding(live: LiveTournament, players: Sequence[api.NewPlayer], only_new: bool) -> Decision:
    """One who has entered already keeps any deck that is registered, and otherwise takes the one that is given."""
    roster, numbers = live.state.roster, _entered(live, players, only_new)
    added, new = TournamentEvent(), list[PlayerSecrets]()
    for index, player in enumerate(players):
        if not numbers[index]:
            numbers[index] = number = len(roster) + len(new) + 1
            deck = player.deck if player.HasField("deck") else None
            digest = deck_digest(live.seed, live.number + 1, number, deck) if deck else b""
            added.players_added.players.add(name=player.name, deck_digest=digest)
            new.append(
                PlayerSecrets(player=number, link=new_link_lock(live.key), member_id=player.member_id, deck=deck)
            )
    events, secrets = ([added], {0: new}) if new else ([], {})
    for number, player in zip(numbers, players, strict=True):
        if number <= len(roster) and player.HasField("deck") and roster[number].deck is None:
            secrets[len(events)] = [PlayerSecrets(player=number, deck=player.deck)]
            events.append(_registering(live, live.number + len(events) + 1, number, player.deck))
    return Decision(events, secrets, named=numbers)


def _entered(live: LiveTournament, players: Sequence[api.NewPlayer], only_new: bool) -> list[int]:
    """For each, the number under which the player has entered already, or 0. Namesakes are taken in order."""
    members = {member_id: number for number, member_id in live.member_ids.items()}
    numbers = [members.get(player.member_id, 0) for player in players]
    if not only_new:
        if taken := next(filter(None, numbers), 0):
            name, member_id = live.state.roster.names[taken], quoted(live.member_ids[taken])
            raise bad_request(f"{name} has entered already, with the member id {member_id}.")
        return numbers
    called: dict[str, list[int]] = defaultdict(list)
    for one in live.state.roster:
        for name in {folded(one.entered_as), folded(one.name)}:
            called[name].append(one.number)
    found = set(numbers)
    for index, player in enumerate(players):
        # Two member ids that differ are two people.
        free = (one for one in called[folded(player.name)] if not (player.member_id and one in live.member_ids))
        numbers[index] = numbers[index] or next((one for one in free if one not in found), 0)
        found.add(numbers[index])
    return numbers


def _registering(live: LiveTournament, entry: int, player: int, deck: Deck) -> TournamentEvent:
    digest = deck_digest(live.seed, entry, player, deck)
    return TournamentEvent(deck_registered=DeckRegistered(player=player, deck_digest=digest))
