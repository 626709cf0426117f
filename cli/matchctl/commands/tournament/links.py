"""The commands that hand out links, and those by which players enter themselves."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from match_api.v1.tournament_log_pb2 import SignUpSet, TournamentEvent
from match_domain.engine.errors import bad_request
from match_domain.scenes.parts import counted
from match_service.auth.links import bare
from match_service.pages import printouts
from match_service.web.qr import qr_path
from matchctl.commands import flags
from matchctl.commands.tournament import context as shared
from matchctl.commands.tournament.context import TournamentContext
from matchctl.files.html.document import check_target
from matchctl.files.links import check_links_file, write_links
from matchctl.terminal.tournament.links import note_local_links, print_links
from matchctl.terminal.tournament.records import link_record, tournament_record


def link(
    name: shared.Name,
    player: Annotated[str, Argument(metavar="PLAYER", help="A name or number. Default: everyone.")] = "",
    replace: Annotated[
        bool, Option("--replace", help="Revoke the link and make another, as when someone else has seen it.")
    ] = False,
    csv: Annotated[Path | None, Option("--csv", metavar="FILE", help="Write a sheet, for a mail merge.")] = None,
    html: Annotated[Path | None, Option("--html", metavar="FILE", help="Write cards with QR codes, to print.")] = None,
    reason: shared.Reason = "",
    address: shared.Address = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Show players' links again, or replace one."""
    if reason and not replace:
        raise bad_request("--reason goes with --replace. Showing a link again is not recorded.")
    if csv:
        check_links_file(csv)
    if html:
        check_target(html)
    with TournamentContext(name, store, server, as_json) as context:
        out, tournament = context.out, context.tournament
        if replace:
            links = [tournament.replace_link(context.player(player), reason=reason, address=address)]
            out.say("The old link is revoked. A game in play goes on with the new one.")
        else:
            links = list(tournament.links([context.player(player)] if player else (), address=address).links)
        for one in links:
            out.record(link_record(one))
        if not links:
            out.say("Nobody has entered yet.")
        elif csv or html:
            if csv:
                write_links(csv, links)
                out.say(f"Wrote {counted(len(links), 'link')} to {csv}.", hang=2)
            if html:
                context.write_page(
                    html, printouts.link_cards(context.overview.tournament, links, qr_path), private=True
                )
            out.say("Give each player their own link only.")
            note_local_links(out, links)
        else:
            print_links(out, links)


def sign_up(
    name: shared.Name,
    close: Annotated[bool, Option("--close", help="Stop it. Pairing a round does so too.")] = False,
    html: Annotated[Path | None, Option("--html", metavar="FILE", help="Write a poster with a QR code.")] = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Let players enter themselves, and print the invitation."""
    if html and close:
        raise bad_request("--html does not go with --close. Leave one out.")
    if html:
        check_target(html)
    event = TournamentEvent(sign_up_set=SignUpSet(open=not close))
    with TournamentContext(name, store, server, as_json) as context:
        if close:
            context.record(event)
            return
        out, summary = context.out, context.overview.tournament
        if not summary.sign_up:
            summary = context.tournament.record(event).tournament
        links = context.tournament.links()
        invitation = links.sign_up_link or f"{summary.id}.{links.sign_up_code}"
        out.record(tournament_record(summary) | {"invitation": invitation})
        out.say("Sign-up is open until the next pairing. Anyone with this invitation can enter:")
        out.say((f"  {invitation}", "bold"))
        out.say("In a terminal: matchctl tournament enter INVITATION NAME --server HOST:PORT")
        if html and links.sign_up_link:
            context.write_page(html, printouts.sign_up_poster(summary, invitation, qr_path), private=True)
        elif html:
            out.note(f"{html} is not written: a poster leads to a page, which needs a server with --web.")


def enter(
    invitation: Annotated[str, Argument(metavar="INVITATION", help="From the organiser.")],
    player: Annotated[str, Argument(metavar="NAME", help="Your name. It is public.")],
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Enter a tournament whose sign-up is open, and print your link."""
    parts = bare(invitation).split(".")
    if len(parts) != 2 or not all(parts):
        raise bad_request("That is not a whole invitation. It ends with the tournament's id, a dot and a code.")
    with TournamentContext(parts[0], store, server, as_json) as context:
        own = context.tournament.sign_up(player, parts[1])
        context.out.record(link_record(own))
        context.out.say(f"You are player {own.player.number}, {own.player.name}. Keep this link to yourself:", hang=2)
        context.out.say((f"  {own.link}", "bold"))
        context.out.say("Play with: matchctl play LINK")
