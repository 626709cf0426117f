"""The commands that change a tournament's roster."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.tournament_pb2 import NewPlayer
from match_domain.engine.errors import MatchError, bad_request, quoted
from match_domain.scenes.parts import counted
from match_domain.tournament.plan import DRAW, LOSS, WIN
from matchctl.client.errors import sentence
from matchctl.commands import flags
from matchctl.commands.tournament import context as shared
from matchctl.commands.tournament.context import TournamentContext, refuse_all
from matchctl.files.decks import read_deck
from matchctl.files.roster import read_roster
from matchctl.terminal.tournament.links import print_links
from matchctl.terminal.tournament.records import link_record

_WORTHS = {"win": WIN, "draw": DRAW, "loss": LOSS, "full": WIN, "half": DRAW, "zero": LOSS}


def add(
    name: shared.Name,
    names: Annotated[list[str] | None, Argument(metavar="NAME", help="A player. Names are public.")] = None,
    roster: Annotated[
        Path | None, Option("--from", metavar="FILE", help="A list or sheet of players. Nobody is added twice.")
    ] = None,
    address: shared.Address = "",
    encoding: flags.Encoding = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Enter players, and print their links."""
    if not (names or roster):
        raise bad_request("Name the players, or give a sheet of them with --from FILE.")
    with TournamentContext(name, store, server, as_json) as context:
        out = context.out
        players = _on_roster(context, roster, encoding) if roster else []
        players += [NewPlayer(name=one) for one in names or ()]
        links = context.tournament.add(players, only_new=roster is not None, address=address)
        for link in links:
            out.record(link_record(link) | {"existed": link.existed})
        new = [link for link in links if not link.existed]
        before = f" {len(links) - len(new):,} had entered before." * (len(new) < len(links))
        out.say((f"Added {counted(len(new), 'player')}.{before}", "bold"))
        print_links(out, new)
        if namesakes := [one.player.name for one in new if one.player.name.endswith(f" ({one.player.number})")]:
            out.note(f"Players who share a name are shown with their number: {', '.join(namesakes)}.")


def deck(
    name: shared.NameOrLink,
    player: Annotated[str, Argument(metavar="PLAYER", help="A name or number. With a link, give only the file.")],
    file: Annotated[Path | None, Argument(metavar="FILE", help="The deck list.")] = None,
    reason: shared.Reason = "",
    encoding: flags.Encoding = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Check a player's deck, and register it for the rounds to come."""
    with TournamentContext(name, store, server, as_json) as context:
        if file is None:
            if context.link is None:
                raise bad_request("Give the player and the deck's file: matchctl tournament deck T PLAYER FILE")
            player, file = "", Path(player)
        number = context.player(player)
        entry = context.tournament.register_deck(read_own_deck(context, file, encoding), number, reason=reason)
        context.out.record({"number": number, "player": context.names[number], "entry": entry.number})
        context.out.say(f"Entry {entry.number}: the deck of {context.names[number]} is legal, and registered.", hang=2)
        if context.overview.tournament.tables_out:
            context.out.say("It counts from the next round on.")


def rename(
    name: shared.Name,
    player: shared.PlayerName,
    new_name: Annotated[str, Argument(metavar="NAME", help="The new name. The old one stays in the log.")],
    reason: shared.Reason = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Give a player another name."""
    with TournamentContext(name, store, server, as_json) as context:
        renamed = log.PlayerRenamed(player=context.player(player), name=new_name)
        context.record(log.TournamentEvent(player_renamed=renamed), reason)


def bye(
    name: shared.Name,
    player: shared.PlayerName,
    round: Annotated[
        int | None, Option("--round", min=1, max=shared.LARGEST, metavar="R", help="Default: the next.")
    ] = None,
    worth: Annotated[str, Option("--as", metavar="win|draw|loss", help="What it scores as. Default: win.")] = "",
    cancel: Annotated[bool, Option("--cancel", help="Take the bye back.")] = False,
    reason: shared.Reason = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Let a player sit out a Swiss round."""
    if cancel and worth:
        raise bad_request("--as does not go with --cancel. Leave one out.")
    if (outcome := _WORTHS.get(worth.strip().lower() or "win")) is None:
        raise bad_request(f"A bye scores as a win, a draw or a loss, not as {quoted(worth)}.")
    with TournamentContext(name, store, server, as_json) as context:
        given = log.ByeGiven(player=context.player(player), round=round or 0, outcome=outcome)
        if cancel:
            given.ClearField("outcome")
        context.record(log.TournamentEvent(bye_given=given), reason)


def drop(
    name: shared.NameOrLink,
    player: shared.PlayerOrOwn = "",
    reason: shared.Reason = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Pair a player no more. Their results stand."""
    with TournamentContext(name, store, server, as_json) as context:
        number = context.player(player)
        context.record(log.TournamentEvent(player_dropped=log.PlayerDropped(player=number)), reason)
        for table in context.overview.round.tables:
            if not table.HasField("result") and any(one.number == number for one in table.players):
                context.out.note(f"Table {table.number} is still out. It must be finished, or reported as a forfeit.")


def bring_back(
    name: shared.Name,
    player: shared.PlayerName,
    reason: shared.Reason = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Pair a player who dropped again."""
    with TournamentContext(name, store, server, as_json) as context:
        context.record(log.TournamentEvent(player_returned=log.PlayerReturned(player=context.player(player))), reason)


def read_own_deck(context: TournamentContext, file: Path, encoding: str) -> Deck:
    """A deck, checked against the tournament's card set and options."""
    spec, setup = context.plan.spec, context.plan.setup
    if spec.decks is None:
        raise bad_request(f"Players bring no deck to {spec.title}.")
    return read_deck(file, spec, setup.materials, encoding, context.out.note, setup.options)


def _on_roster(context: TournamentContext, path: Path, encoding: str) -> list[NewPlayer]:
    roster = read_roster(path, encoding)
    for notice in roster.notices:
        context.out.note(notice)
    with_decks = any(row.deck for row in roster.players)
    if with_decks and context.plan.spec.decks is None:
        context.out.note(f"The decks are left out: players bring none to {context.plan.spec.title}.")
        with_decks = False
    players, problems = [], []
    for row in roster.players:
        try:
            own = read_own_deck(context, path.parent / row.deck, encoding) if with_decks and row.deck else None
            players.append(NewPlayer(name=row.name, member_id=row.member_id, deck=own))
        except (MatchError, OSError) as error:
            problems.append((row.place, bad_request(sentence(error))))
    refuse_all(path, problems)
    return players
