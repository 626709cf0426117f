"""Prints players' links."""

from collections.abc import Sequence

from match_api.v1.tournament_pb2 import PlayerLink
from match_service.auth.links import Link
from match_service.auth.tickets import is_loopback
from matchctl.terminal.output import Output


def print_links(out: Output, links: Sequence[PlayerLink]) -> None:
    if not links:
        return
    out.columns([(f"{one.player.number:>3}", one.player.name, one.link) for one in links])
    out.say("Give each player their own link only. They play with: matchctl play LINK")
    note_local_links(out, links)


def note_local_links(out: Output, links: Sequence[PlayerLink]) -> None:
    address = Link.parse(links[0].link).address
    if not out.as_json and (not address or is_loopback(address)):
        out.note(f"These links name {address or 'no server'}, so they work on this machine only.")
        out.note("For players elsewhere: matchctl tournament link T --address HOST:PORT")
