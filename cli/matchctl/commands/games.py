"""`matchctl games` lists the games and their options."""

from typing import Annotated

import typer

from match_api.v1.service_pb2 import ListGamesRequest
from match_domain.engine.errors import bad_request
from match_domain.games import GAMES, find_game
from match_service.application.organising import describe_games
from matchctl.commands.context import CommandContext
from matchctl.commands.flags import Json, RulesVersion, Server, StoreFlag


def command(
    game: Annotated[str, typer.Argument(help="Only this game.", autocompletion=lambda: list(GAMES))] = "",
    rules_version: RulesVersion = None,
    as_json: Json = False,
    store: StoreFlag = "",
    server: Server = "",
) -> None:
    """List the games, their options and rules versions."""
    with CommandContext(store, server, as_json) as context:
        wanted = find_game(game).id if game else None
        out = context.out
        request = ListGamesRequest(rules_version=rules_version) if rules_version else ListGamesRequest(newest=True)
        every = context.source.client.games(rules_version) if server else describe_games(request)
        games = [info for info in every if wanted in (None, info.id)]
        if rules_version and not games:
            raise bad_request(
                f"There is no rules version {rules_version} of {wanted or 'any game'}."
                " Leave out --rules-version to see the newest."
            )
        for info in games:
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
                    "newest_rules_version": info.newest_rules_version,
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
