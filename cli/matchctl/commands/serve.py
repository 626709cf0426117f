import asyncio
import logging
import signal
from typing import Annotated

import typer

from match_service.server import DEFAULT_LISTEN, serving
from matchctl.commands import flags
from matchctl.commands.desk import Desk


def command(
    listen: Annotated[str, typer.Option(metavar="HOST:PORT", help="Port 0 picks a free one.")] = DEFAULT_LISTEN,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
) -> None:
    """Run the gRPC service until it is interrupted."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    asyncio.run(_serve(Desk(store, "", as_json, may_create=True), listen))


async def _serve(desk: Desk, listen: str) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    key = desk.home.keyring.current.public.hex()
    application = desk.application()
    try:
        async with serving(application, listen) as address:
            desk.out.record({"address": address, "server_key": key, "store": str(desk.store_path)})
            if not desk.out.as_json:
                print(f"Listening on {address}", flush=True)
                desk.out.note(f"Store: {desk.store_path}. For an organiser's token, run `matchctl token` on it.")
            await stop.wait()
    finally:
        await application.close()
