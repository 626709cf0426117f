from match_domain.log.keys import fingerprint
from matchctl.commands import flags
from matchctl.commands.desk import Desk


def command(as_json: flags.Json = False, store: flags.StoreFlag = "", server: flags.Server = "") -> None:
    """Print the public key that signs matches. Publish it, so that anyone can audit with --server-key."""
    with Desk(store, server, as_json) as desk:
        key = desk.client.server_key() if server else desk.home.keyring.current.public
        desk.out.record({"server_key": key.hex(), "fingerprint": fingerprint(key)})
        desk.out.say(key.hex())
