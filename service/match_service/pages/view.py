"""All that a live page shows one viewer, as JSON. web/assets/play/view.js declares the same shape."""

from collections.abc import Iterable
from functools import lru_cache

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from match_api.v1.games_pb2 import Choice
from match_api.v1.log_pb2 import Sight
from match_domain.engine.decks import deck_for
from match_domain.log.replay import applying
from match_domain.match.checks import MAX_TEXT
from match_domain.match.envelopes import wrap
from match_domain.match.state import SPECTATOR
from match_domain.review.decisions import mildest_first, notice_of
from match_domain.review.story import Narrator, ShortStory, Told
from match_service.pages.frames import Drawing, Json, frame, passage
from match_service.pages.proto_json import message_json
from match_service.pages.text import leftward, page_text


class ViewMaker:
    """Folds one viewer's sights, and has nothing else to draw from. A view that it gave is never changed."""

    def __init__(self, first: Sight, viewer: int) -> None:
        self._viewer = viewer
        self._narrator = Narrator(first)
        self._match = self._narrator.match
        self._short_story = ShortStory()
        self._passages: list[Json] = []
        self._acted = 0
        self._rolled: Json | None = None
        self._notice: Json | None = None
        self._pause = ""
        self._what_if = False
        self._names: tuple[str, ...] = ()
        self._drawing = Drawing()
        # A decision's id and its offers, which stay while other seats answer theirs.
        self._offered: tuple[int, list[Json]] | None = None
        self.view: Json = {}

    @property
    def number(self) -> int:
        return self._match.number

    def take(self, sights: Iterable[Sight]) -> None:
        """Take in one or more entries, and make the view that follows them."""
        for sight in sights:
            told = self._narrator.tell(sight)
            self._note(told)
        with applying(self.number):
            self.view = self._view(told)

    def _note(self, told: Told) -> None:
        cause, number = told.sight.cause, self.number
        if cause.HasField("opening"):
            self._what_if, self._names = self._match.summary().what_if, leftward(self._match.players)
        if not cause.HasField("action"):
            self._offered = None
        for place in sorted(self._short_story.add(told)):
            self._passages[place : place + 1] = [passage(self._short_story.passages[place], self._names)]
        if cause.seat == self._viewer and cause.HasField("action"):
            self._acted, self._rolled, self._notice = number, None, None
        elif cause.seat and (self._match.over or (self._viewer == SPECTATOR and cause.HasField("action"))):
            self._notice = None
        if told.rolls:
            self._rolled = {"entry": number, "rolls": [vars(roll) for roll in told.rolls]}
        if cause.opening.parent.rewind_of:
            reason = cause.opening.parent.set_aside[-1].ruling.reason
            self._notice = {"entry": number, "text": self._text(f'An organiser has rewound the match: "{reason}".')}
        elif cause.ruling.HasField("pause"):
            self._pause = self._text(notice_of(self._match, self._viewer, cause))
        elif notice := notice_of(self._match, self._viewer, cause):
            self._notice = {"entry": number, "text": self._text(notice)}

    def _view(self, told: Told) -> Json:
        match, clocks = self._match, self._match.clocks
        return {
            "id": match.id,
            "entry": self.number,
            "game": match.spec.title,
            "whatIf": self._what_if,
            "frame": frame(self._narrator, told, self._drawing),
            "story": list(self._passages),
            "rolled": self._rolled,
            "notice": self._notice,
            "pause": None if clocks.paused_at is None else {"since": clocks.paused_at, "text": self._pause},
            "clockSeconds": clocks.limit // 1000,
            "deadlines": [clocks.deadlines.get(seat) for seat in match.game.seats],
            "awaited": match.awaited,
            "out": sorted(match.resigned),
            "over": match.over,
            "released": match.released,
            "supersededBy": match.era.superseded_by,
            "own": self._own() if self._viewer else None,
            "decision": self._decision() if match.may_answer(self._viewer) else None,
        }

    def _own(self) -> Json:
        match, seat = self._match, self._viewer
        brings_deck = match.spec.decks is not None and not match.game.began
        ready = deck_for(seat, {}, match.setup.materials.decks) if brings_deck else None
        return {
            "seat": seat,
            "acted": self._acted,
            "signs": bool(match.era.keys.get(seat)),
            "bringsDeck": brings_deck,
            "readyDeck": None if ready is None else self._text(ready.name),
        }

    def _decision(self) -> Json:
        match, scene, seat = self._match, self._narrator.scene, self._viewer
        decision, only_declines = match.decisions[seat], match.game.can_only_decline(seat)
        if self._offered is None or self._offered[0] != decision.id:
            actions = mildest_first(self._narrator, match.legal_actions(seat))
            self._offered = decision.id, [self._offer(action) for action in actions]
        return {
            "id": decision.id,
            "prompt": scene.prompts.get(decision.question, decision.question),
            "situation": self._text(scene.situation(seat)),
            "onlyDeclines": only_declines,
            "whyNoChoice": self._text(scene.why_no_choice(seat)) if only_declines else "",
            "offers": self._offered[1],
        }

    def _offer(self, action: Message) -> Json:
        scene, seat = self._narrator.scene, self._viewer
        group, text = scene.offer(seat, action)
        offer = {
            "group": self._text(group),
            "text": self._text(text),
            "taps": scene.taps(seat, action),
            "choice": choice_json(action),
        }
        return offer | {"longestText": MAX_TEXT} if isinstance(action, self._match.game.actions_with_text) else offer

    def _text(self, text: str) -> str:
        return page_text(text, self._names)


def choice_json(action: Message) -> Json:
    """An action as Submit takes it."""
    return _choice(action.DESCRIPTOR, action.SerializeToString())


@lru_cache(maxsize=20_000)
def _choice(kind: Descriptor, action: bytes) -> Json:
    """The same actions come up again and again, and protobuf's JSON is slow to make."""
    return message_json(wrap(Choice, GetMessageClass(kind).FromString(action)))
