"""What a match's page fetches beside its table: the rules, a deck's reading, the log file and the replay."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from match_api.cards.v1.deck_pb2 import Deck
from match_api.pages.v1 import pages_pb2 as pages
from match_api.v1.log_pb2 import Entry
from match_api.v1.service_pb2 import ReadLogRequest
from match_domain.engine.errors import bad_request
from match_domain.engine.game import GameSetup
from match_domain.engine.spec import GameSpec
from match_domain.log.evidence import Evidence
from match_domain.log.findings import Finding
from match_domain.review.viewers import VisibleLog
from match_service.application.archive import Archive
from match_service.application.heavy_work import HeavyWork
from match_service.application.playing import Playing
from match_service.auth.caller import Caller
from match_service.pages.analysis import analysis_data
from match_service.pages.changes import json_text
from match_service.pages.replay import Replay, replay_data
from match_service.pages.rules import rules_for
from match_service.runtime.live_match import LiveMatch


class FileFormats(NamedTuple):
    """The command line's readers and writers, which the service cannot import."""

    # From a list's name and bytes: the deck, and remarks on how it was read.
    read_deck: Callable[[str, bytes, GameSpec, GameSetup], tuple[Deck, list[str]]]
    log_text: Callable[[Sequence[Entry]], str]


class PageFiles:
    def __init__(self, playing: Playing, archive: Archive, heavy: HeavyWork, formats: FileFormats) -> None:
        self._playing = playing
        self._archive = archive
        self._heavy = heavy
        self._formats = formats

    async def get_rules(self, caller: Caller, request: pages.GetRulesRequest) -> pages.GetRulesResponse:
        live, viewer = await self._playing.enter(caller, request.match_id, to_read=True)
        match = live.as_known_to(viewer)
        return await self._heavy.call(caller, partial(rules_for, match.spec, match.setup))

    async def read_deck(self, caller: Caller, request: pages.ReadDeckRequest) -> pages.ReadDeckResponse:
        live, seat = await self._playing.enter(caller, "", to_read=True)
        match = live.as_known_to(seat)
        if match.spec.decks is None:
            raise bad_request(f"Players bring no deck to {match.spec.title}.")
        read = partial(self._formats.read_deck, request.name, request.content, match.spec, match.setup)
        deck, remarks = await self._heavy.call(caller, read)
        return pages.ReadDeckResponse(deck=deck, remarks=remarks)

    async def get_log_file(self, caller: Caller, request: pages.GetLogFileRequest) -> pages.GetLogFileResponse:
        entries = await self._log(caller, request.match_id)
        return pages.GetLogFileResponse(text=await self._heavy.call(caller, partial(self._formats.log_text, entries)))

    async def get_replay(self, caller: Caller, request: pages.GetReplayRequest) -> pages.GetReplayResponse:
        live, viewer = await self._playing.enter(caller, request.match_id, to_read=True)
        if live.as_known_to(viewer).released and (caller.ticket or caller.organiser):
            make = partial(whole_replay, await self._log(caller, live.id))
        else:
            make = partial(_viewers_replay, live, viewer, live.number)
        return pages.GetReplayResponse(data=await self._heavy.call(caller, lambda: json_text(make().data)))

    async def _log(self, caller: Caller, match_id: str) -> list[Entry]:
        responses = self._archive.read_log(caller, ReadLogRequest(match_id=match_id))
        return [entry async for response in responses for entry in response.entries]


def whole_replay(entries: list[Entry]) -> Replay:
    log, evidence = VisibleLog(None, entries), Evidence()
    finding = evidence.finding(evidence.audit(entries), entries)
    views = {viewer: log.seen_by(viewer) for viewer in log.viewpoints}
    return replay_data(views, finding, analysis_data(entries, finding))


def _viewers_replay(live: LiveMatch, viewer: int, last: int) -> Replay:
    sights = [live.sight_again(number, viewer) for number in range(1, last + 1)]
    return replay_data({viewer: sights}, Finding(error="The whole log is not open to you."))
