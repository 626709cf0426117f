"""Gives an application the calls that only the pages make.

They are put together here since some need the command line's readers of files, or its worker processes,
which the service cannot import.
"""

from collections.abc import Callable
from typing import Any

from match_api.cards.v1.deck_pb2 import Deck
from match_api.pages.v1 import console_pb2, hall_pb2, pages_pb2
from match_domain.engine.game import GameSetup
from match_domain.engine.spec import GameSpec
from match_service.application.application import ANYONE, ANYONE_AT_A_TOURNAMENT, Application, Role
from match_service.application.page_console import PageConsole
from match_service.application.page_files import FileFormats, PageFiles
from match_service.application.page_hall import PageHall
from match_service.application.page_practice import PagePractice
from match_service.application.page_publishing import PagePublishing
from match_service.application.page_reviews import PageReviews
from match_service.application.page_tables import PageTables
from match_service.auth.caller import Caller
from match_service.runtime.worker import Worker
from match_service.web.qr import qr_path
from matchctl.client.console_publisher import zipped
from matchctl.client.console_readers import READERS
from matchctl.client.practice import Practice
from matchctl.client.workers import background_worker
from matchctl.files.decks import read_deck
from matchctl.files.log_file import log_text
from matchctl.files.problems import Upload


def add_page_services(application: Application, against_bots: Practice | None = None) -> Application:
    """`against_bots` is a match whose bots the caller runs, and whose person may ask for hints."""
    # Two workers, so that a bot's move does not wait for an analysis.
    reviewer, practice = Worker(background_worker), PagePractice(application, Worker(background_worker))
    application.page_work.callback(reviewer.close)
    application.page_work.push_async_callback(practice.close)
    if against_bots:
        practice.add(against_bots.match_id, against_bots.seat, against_bots.bot)
    reviews = PageReviews(application.playing, application.heavy_work, reviewer)
    tables = PageTables(application.playing, application.matches.replays, practice.bot_against)
    formats = FileFormats(_read_sent_deck, log_text)
    files = PageFiles(application.playing, application.archive, application.heavy_work, formats)
    application.add_page_calls(
        pages_pb2.DESCRIPTOR.services_by_name["PageService"],
        {
            "WatchTable": (ANYONE, tables.watch),
            "GetRules": (ANYONE, files.get_rules),
            "ReadDeck": (Role.SEAT, files.read_deck),
            "GetLogFile": (Role.SEAT | Role.ORGANISER, files.get_log_file),
            "GetReplay": (ANYONE, files.get_replay),
            "GetReview": (Role.SEAT | Role.ORGANISER, reviews.get_review),
            "PlayOn": (Role.SEAT, practice.play_on),
            "GetHint": (Role.SEAT, practice.get_hint),
        },
    )
    hall = PageHall(application, tables, formats, qr_path)
    application.add_page_calls(
        hall_pb2.DESCRIPTOR.services_by_name["HallService"],
        {
            "WatchHall": (ANYONE_AT_A_TOURNAMENT, hall.watch),
            "GetInvitation": (Role.SPECTATOR | Role.ORGANISER, hall.get_invitation),
            "ReadTournamentDeck": (Role.PLAYER | Role.ORGANISER, hall.read_deck),
            "GetOwnTicket": (Role.PLAYER, hall.get_own_ticket),
        },
    )
    _add_console(application)
    return application


def _add_console(application: Application) -> None:
    console = PageConsole(application, READERS, qr_path)
    calls: dict[str, Callable[[Caller, Any], Any]] = {
        "SignIn": console.sign_in,
        "DrawQrCode": console.draw_qr_code,
        "ReadMaterials": console.read_materials,
        "ReadRoster": console.read_roster,
        "ReadPairings": console.read_pairings,
        "ListPenalties": console.list_penalties,
        "GetPrintout": console.get_printout,
        "LookAtMatch": console.look_at_match,
        "Publish": PagePublishing(application, zipped).publish,
    }
    service = console_pb2.DESCRIPTOR.services_by_name["ConsoleService"]
    application.add_page_calls(service, {name: (Role.ORGANISER, call) for name, call in calls.items()})


def _read_sent_deck(name: str, content: bytes, spec: GameSpec, setup: GameSetup) -> tuple[Deck, list[str]]:
    remarks: list[str] = []
    deck = read_deck(Upload(name, content), spec, setup.materials, note=remarks.append, options=setup.options)
    return deck, remarks
