"""`matchctl token` issues, lists and revokes organisers' tokens."""

from typing import Annotated

import typer

from match_domain.engine.errors import bad_request
from match_domain.scenes.parts import counted
from matchctl.commands import flags
from matchctl.commands.context import CommandContext


def command(
    name: Annotated[str, typer.Argument(help="The organiser's name, as logs will show it. Default: organiser.")] = "",
    revoke: Annotated[str, typer.Option(metavar="NAME", help="Revoke every token of this organiser.")] = "",
    show: Annotated[bool, typer.Option("--list", help="List the organisers who hold a token.")] = False,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Issue an organiser's token, to be set as MATCHCTL_TOKEN. It is shown only once."""
    if bool(name) + bool(revoke) + show > 1:
        raise bad_request("Give only one of NAME, --revoke NAME and --list.")
    with CommandContext(store, server, as_json, may_create=not (revoke or show)) as context:
        out = context.out
        if show:
            for organiser in context.source.client.organisers():
                out.record({"organiser": organiser})
                out.say(organiser)
        elif revoke:
            revoked = context.source.client.revoke_tokens(revoke)
            out.record({"organiser": revoke, "revoked": revoked})
            out.say(f"Revoked {counted(revoked, 'token')} of {revoke}.")
        else:
            name = name or "organiser"
            token = context.source.client.issue_token(name)
            out.record({"organiser": name, "token": token})
            out.say(token)
