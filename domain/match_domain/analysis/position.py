"""A whole match in play, with no chain, clock or store."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain
from random import Random
from typing import Any, Self

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.games_pb2 import PlayBegan
from match_api.v1.log_pb2 import Entry, Event, Opening
from match_domain.analysis.knowledge import Knowledge, asked_in, fit_to_pickle, sent_to
from match_domain.engine.chance import Chance
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.engine.events import Emitted
from match_domain.engine.game import Game, GameSetup
from match_domain.engine.spec import GameSpec
from match_domain.games import find_game
from match_domain.log.dice import SEED_BYTES, draw
from match_domain.log.replay import replay
from match_domain.match.envelopes import event_in
from match_domain.match.opening import read_setup


class _KeyedChance(Chance):
    """The draws that a server would make with this dice key, after so many."""

    def __init__(self, key: bytes, drawn: int) -> None:
        super().__init__()
        self._key, self._drawn = key, drawn

    def _pick(self, purpose: str, outcomes: Sequence[object]) -> int:
        return draw(self._key, self._drawn + len(self.draws), len(outcomes))


class Position:
    """The full state, with dice of its own, and the events from which each viewer's knowledge is folded."""

    def __init__(self, spec: GameSpec, setup: GameSetup, game: Game[Any], dice_key: bytes) -> None:
        self.spec, self.setup, self.game = spec, setup, game
        self._dice_key, self._drawn = dice_key, 0
        self._events: list[Emitted] = []
        # The latest that was folded for each viewer, and from how many events. A fold is never changed.
        self._folds: dict[int, tuple[Knowledge, int]] = {}
        self._sampled_for: int | None = None

    @classmethod
    def dealt(cls, opening: Opening, decks: Mapping[int, Deck], dice_key: bytes) -> Self:
        """At its first decision. The decks must have been checked."""
        spec, setup = read_setup(opening)
        position = cls(spec, setup, spec.game_class(setup), dice_key)
        game = position._ready()
        game.emit(PlayBegan())
        game.start(decks)
        game.play_on()
        position._note()
        return position

    @classmethod
    def after(cls, entries: Sequence[Entry], dice_key: bytes) -> Self:
        match = replay(entries)
        position = cls(match.spec, match.setup, match.game, dice_key)
        position._events = [_as_emitted(event) for entry in entries for event in entry.events]
        position._drawn = match.draws
        return position

    @classmethod
    def sample(cls, known: Knowledge, rng: Random) -> Self:
        """One that agrees with a viewer's knowledge."""
        position = cls(known.spec, known.setup, known.guesser()(rng), rng.randbytes(SEED_BYTES))
        position._folds[known.viewer] = replace(known, game=known.game.copy()), 0
        position._sampled_for = known.viewer
        return position

    def copy(self, dice_key: bytes = b"") -> Self:
        """With the same dice to come, unless it is given a new key."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        other.game, other._events, other._folds = self.game.copy(), self._events.copy(), self._folds.copy()
        other._dice_key = dice_key or self._dice_key
        return other

    def apply(self, seat: int, action: Message) -> None:
        """Play an action, and all that follows. A refusal changes nothing."""
        check_action(self.spec, self.game, seat, action)
        # Events may keep parts of it, and the caller may go on to change it.
        self._ready().play(seat, copy(action))
        self._note()

    def seen_by(self, viewer: int) -> Knowledge:
        if self._sampled_for not in (None, viewer):
            own, other = _named(self._sampled_for), _named(viewer)
            raise bad_request(f"This sample was drawn for {own}, and cannot tell what {other} was sent.")
        known, folded = self._folds.get(viewer) or (self._before_play(viewer), 0)
        if folded == len(self._events):
            return known
        news = sent_to(viewer, self._events[folded:])
        game, sent = known.game.copy(), tuple(chain(known.sent(), news))
        for event in news:
            game.apply(event)
        known = Knowledge(self.spec, self.setup, viewer, game, lambda: sent)
        self._folds[viewer] = known, len(self._events)
        return known

    def __getstate__(self) -> dict[str, Any]:
        """The rules go by name, since much is kept for each `GameSpec`."""
        rules = self.spec.id, self.spec.rules_version
        return vars(self) | {"spec": rules, "setup": replace(self.setup), "game": fit_to_pickle(self.game)}

    def __setstate__(self, pickled: dict[str, Any]) -> None:
        vars(self).update(pickled, spec=find_game(*pickled["spec"]))

    def _before_play(self, viewer: int) -> Knowledge:
        game = self.spec.game_class(self.setup)
        # A resignation is a cause, which no event tells of.
        game.resigned.update(self.game.resigned)
        return Knowledge(self.spec, self.setup, viewer, game, tuple)

    def _ready(self) -> Game[Any]:
        self.game.chance, self.game.emitted = _KeyedChance(self._dice_key, self._drawn), []
        return self.game

    def _note(self) -> None:
        self._drawn += len(self.game.chance.draws)
        self._events += self.game.emitted


def check_action(spec: GameSpec, game: Game[Any], seat: int, action: Message) -> None:
    """Refuse an action for the reason that a server would give."""
    if game.result is not None:
        raise MatchError(Reason.REASON_MATCH_OVER, "The match has ended.")
    if not spec.owns(action):
        message = f"{action.DESCRIPTOR.full_name} is not an action of {spec.title}. Give one of the legal actions."
        raise MatchError(Reason.REASON_MALFORMED_ACTION, message)
    asked = asked_in(game)
    if not asked:
        raise MatchError(Reason.REASON_MATCH_WAITING, "Play has not begun, as not every seat has joined by this entry.")
    if seat not in asked:
        waiting = " and ".join(f"seat {one}" for one in asked)
        raise MatchError(Reason.REASON_OUT_OF_TURN, f"Seat {seat} has nothing to decide: {waiting} must act.")
    if action not in game.legal_actions(seat):
        raise game.objection(seat, action)


def _as_emitted(event: Event) -> Emitted:
    audience = None if event.audience.everyone else tuple(event.audience.seats)
    return Emitted(event_in(event.full), audience, event_in(event.public) if event.HasField("public") else None)


def _named(viewer: int | None) -> str:
    return f"seat {viewer}" if viewer else "a spectator"
