"""`matchctl games` lists the games and their options."""

from typing import Annotated

import typer

from match_domain.games import GAMES, all_games, find_game
from match_service.application.organising import describe_game
from matchctl.commands.context import CommandContext
from matchctl.commands.flags import Json, Server, StoreFlag


def command(
    game: Annotated[str, typer.Argument(help="Only this game.", autocompletion=lambda: list(GAMES))] = "",
    as_json: Json = False,
    store: StoreFlag = "",
    server: Server = "",
) -> None:
    """List the games, their options and rules versions."""
    with CommandContext(store, server, as_json) as context:
        wanted = find_game(game).id if game else None
        out = context.out
        for info in context.source.client.games() if server else map(describe_game, all_games()):
            if wanted not in (None, info.id):
                continue
            options = [
                {"name": one.name, "default": one.default_value, "allowed": one.allowed, "rule": one.rule}
                for one in info.options
            ]
            out.record(
                {
                    "id": info.id,
                    "title": info.title,
                    "seats": list(info.seats),
                    "rules_version": info.rules_version,
                    "options": options,
                }
            )
            seats = " or ".join(map(str, sorted(info.seats)))
            out.say(
                [
                    (info.id, "bold"),
                    (f"  {info.title}, {seats} seats, rules version {info.rules_version}", ""),
                ]
            )
            out.columns(
                [
                    (f"{one.name}={one.default_value}", f"{one.meaning}: {one.allowed} ({one.rule})")
                    for one in info.options
                ],
                indent=2,
            )
