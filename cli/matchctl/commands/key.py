"""`matchctl key` prints or rotates the key that signs matches."""

from typing import Annotated

import typer

from match_domain.engine.errors import bad_request
from match_domain.log.keys import fingerprint
from matchctl.commands import flags
from matchctl.commands.context import CommandContext


def command(
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Retire the key, and sign new matches with another.")
    ] = False,
    everything: Annotated[bool, typer.Option("--all", help="Print the retired keys too.")] = False,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Print the public key that signs matches. Publish it, so that anyone can audit with --server-key."""
    if rotate and server:
        raise bad_request(
            "A key is rotated where it is kept. Run this in the server's MATCHCTL_HOME, without --server."
        )
    with CommandContext(store, server, as_json) as context:
        if server:
            current, *retired = context.source.client.server_keys()
        else:
            keyring = context.source.home.keyring
            current, retired = (keyring.rotate() if rotate else keyring.current).public, keyring.public_keys()[1:]
        for key in [current, *retired] if everything else [current]:
            context.out.record({"server_key": key.hex(), "fingerprint": fingerprint(key), "retired": key != current})
            context.out.say(key.hex())
