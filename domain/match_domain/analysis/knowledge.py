"""A match as one viewer knows it, and the whole games that would agree with that."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Any, Self

from google.protobuf.message import Message

from match_api.v1.log_pb2 import Sight
from match_domain.engine.events import Emitted
from match_domain.engine.game import Game, GameSetup
from match_domain.engine.spec import GameSpec
from match_domain.games import find_game, lookahead_of
from match_domain.match.envelopes import event_in
from match_domain.match.match import Match


@dataclass(frozen=True, slots=True)
class Knowledge:
    """It is folded from what the viewer was sent, so nothing that is worked out from it can rest on a secret."""

    spec: GameSpec
    setup: GameSetup
    viewer: int
    game: Game[Any]
    # Every event that the viewer was sent. Only a guess needs them.
    sent: Callable[[], Iterable[Message]]

    @classmethod
    def of(cls, match: Match, viewer: int, sights: Sequence[Sight]) -> Self:
        """From a viewer's fold and its sights. It shares the fold's game, and so holds until that moves on."""
        count = match.number

        def sent() -> Iterable[Message]:
            return (event_in(fact) for sight in islice(sights, count) for fact in sight.events)

        return cls(match.spec, match.setup, viewer, match.game, sent)

    def guesser(self) -> Callable[[Random], Game[Any]]:
        """Makes whole games that agree with this, each with its own guess at what is hidden."""
        known = self.game
        if not known.began:
            return lambda rng: known.copy()
        fill_in = lookahead_of(self.spec).guesser(known, self.setup, self.viewer, self.sent())

        def guess(rng: Random) -> Game[Any]:
            game = known.copy()
            fill_in(game.state, rng)
            game.cached_questions = None
            return game

        return guess

    def __reduce__(self) -> tuple[Any, ...]:
        rules = self.spec.id, self.spec.rules_version
        # A new setup has none of the indexes, whose keys are functions.
        return _unpickled, (rules, replace(self.setup), self.viewer, fit_to_pickle(self.game), tuple(self.sent()))


def _unpickled(
    rules: tuple[str, int], setup: GameSetup, viewer: int, game: Game[Any], sent: Sequence[Message]
) -> Knowledge:
    return Knowledge(find_game(*rules), setup, viewer, game, lambda: sent)


def fit_to_pickle(game: Game[Any]) -> Game[Any]:
    """A copy without its open questions, which hold functions."""
    game = game.copy()
    game.cached_questions = None
    return game


def sent_to(viewer: int, events: Iterable[Emitted]) -> list[Message]:
    """The events that reach a viewer, each in the form that it may see."""
    forms = (full if audience is None or viewer in audience else public for full, audience, public in events)
    return [form for form in forms if form is not None]


def asked_in(game: Game[Any]) -> list[int]:
    """The seats that must act. There are none before play, after it, or while a fork has yet to take a seat out."""
    in_play = game.began and game.result is None and game.resigned <= game.left
    return sorted(game.questions()) if in_play else []
