"""The public interface of a position: a match that a program can hold, copy and play on."""

import secrets
from collections.abc import Mapping, Sequence
from copy import copy
from hashlib import sha256
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any, Self

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.games_pb2 import MatchEnded, Materials
from match_api.v1.log_pb2 import Opening
from match_api.v1.service_pb2 import MatchPlan
from match_domain.analysis import position as whole
from match_domain.analysis.knowledge import Knowledge, asked_in
from match_domain.engine.decks import deck_problems
from match_domain.engine.errors import bad_request
from match_domain.engine.spec import GameSpec
from match_domain.games import find_game
from match_domain.log.dice import SEED_BYTES
from match_domain.log.replay import check_entry_number
from match_domain.match.envelopes import wrap
from match_domain.match.opening import draft_opening, read_setup, refuse_problems
from matchctl.client.arguments import as_action, as_settings
from matchctl.files.materials import takes_cards
from matchctl.files.materials_file import read_materials

File = str | PathLike[str]


class Position:
    """A match with no chain, store or server. It is whole, or it holds only what one viewer was sent.

    Make one with `new` or `from_log`. A refusal raises MatchError, and changes nothing.
    """

    def __init__(self, held: whole.Position | Knowledge) -> None:
        self._held = held

    @classmethod
    def new(
        cls,
        game: str,
        *,
        seed: int | None = None,
        options: Mapping[str, object] | None = None,
        seats: int = 0,
        decks: Mapping[int, Deck | File] | Sequence[Deck | File | None] | None = None,
        materials: Message | File | None = None,
        rules_version: int = 1,
    ) -> Self:
        """A match at its first decision. The same seed gives the same dice.

        `decks` are by seat, and `materials` is a board or card set. Each may be a message or a file.
        """
        spec = find_game(str(game), rules_version)
        if not 0 <= seats < 2**32:
            raise bad_request(f"A match cannot have {seats} seats.")
        plan = MatchPlan(game=spec.id, rules_version=spec.rules_version, seats=seats, options=as_settings(options))
        if materials is not None:
            plan.materials.CopyFrom(_materials(spec, materials))
        opening = draft_opening(plan)
        return cls(whole.Position.dealt(opening, _decks(opening, decks or {}), _dice_key(seed)))

    @classmethod
    def from_log(cls, path: File, at: int | None = None, *, seed: int | None = None) -> Self:
        """The match in a log file after entry `at`, or after its last, with new dice. The log is not audited."""
        from matchctl.files.log_file import read_log_file

        entries = read_log_file(Path(path)).whole()
        at = len(entries) if at is None else at
        check_entry_number(at, len(entries))
        return cls(whole.Position.after(entries[:at], _dice_key(seed)))

    @property
    def asked(self) -> list[int]:
        """The seats that must act, in order. Any of them may go first."""
        return asked_in(self._held.game)

    @property
    def result(self) -> MatchEnded | None:
        return copy(self._held.game.result)

    def view(self) -> Any:
        """The game's View message. That of a whole position shows every card."""
        return self._held.game.view()

    def legal_actions(self, seat: int) -> list[Any]:
        """The game's own action messages. There are none for a seat that is not asked."""
        seat = self._checked_seat(seat, lowest=1)
        if seat not in self.asked:
            return []
        self._check_viewer(seat, "what seat {} may do")
        return [copy(action) for action in self._held.game.legal_actions(seat)]

    def apply(self, seat: int, action: Message) -> None:
        """Play an action in a whole position, with all the dice and forced steps that follow."""
        if isinstance(self._held, Knowledge):
            raise bad_request("This position lacks what is hidden, so it cannot be played on. Play on its sample(rng).")
        seat = self._checked_seat(seat, lowest=1)
        self._held.apply(seat, as_action(action))

    def copy(self) -> Self:
        """One that goes on by itself, with the same dice to come."""
        return type(self)(self._held if isinstance(self._held, Knowledge) else self._held.copy())

    def seen_by(self, seat: int) -> Self:
        """What a seat, or with 0 a spectator, has been sent so far. It stays as it is when this position moves on."""
        seat = self._checked_seat(seat, lowest=0)
        self._check_viewer(seat, "what seat {} was sent" if seat else "what a spectator was sent")
        return type(self)(self._held if isinstance(self._held, Knowledge) else self._held.seen_by(seat))

    def sample(self, rng: Random) -> Self:
        """A whole position that agrees with this one, with all that is hidden invented, and dice of its own."""
        if not hasattr(rng, "randbytes"):
            raise bad_request(f"sample takes a random.Random, as in sample(Random(1)), not {type(rng).__name__}.")
        if isinstance(self._held, Knowledge):
            return type(self)(whole.Position.sample(self._held, rng))
        return type(self)(self._held.copy(rng.randbytes(SEED_BYTES)))

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        held = self._held
        kind = f"seen by {held.viewer or 'a spectator'}" if isinstance(held, Knowledge) else "whole"
        return f"<Position of {held.spec.id}, {kind}, {'over' if held.game.result else f'asking {self.asked}'}>"

    def _checked_seat(self, seat: int, *, lowest: int) -> int:
        """As a plain int, since a number from pandas is none."""
        if seat not in range(lowest, self._held.setup.seats + 1):
            raise bad_request(f"The match has no seat {seat!r}: its seats are 1 to {self._held.setup.seats}.")
        return int(seat)

    def _check_viewer(self, seat: int, wanted: str) -> None:
        if isinstance(self._held, Knowledge) and (viewer := self._held.viewer) != seat:
            own = f"seat {viewer}" if viewer else "a spectator"
            raise bad_request(f"This position holds only what {own} was sent, so it cannot tell {wanted.format(seat)}.")


def _dice_key(seed: int | None) -> bytes:
    return secrets.token_bytes(SEED_BYTES) if seed is None else sha256(f"position {seed}".encode()).digest()


def _materials(spec: GameSpec, given: Message | File) -> Materials:
    if not isinstance(given, Message):
        read = read_materials(spec, *((None, Path(given)) if takes_cards(spec) else (Path(given), None)))
        assert read is not None
        return read
    try:
        return given if isinstance(given, Materials) else wrap(Materials, given)
    except KeyError:
        raise bad_request(f"A {type(given).__name__} is neither a board nor a card set.") from None


def _decks(opening: Opening, given: Mapping[int, Deck | File] | Sequence[Deck | File | None]) -> dict[int, Deck]:
    if isinstance(given, str) or not isinstance(given, Mapping | Sequence):
        raise bad_request("Give the decks by seat, as in decks={1: deck}.")
    (spec, setup), decks = read_setup(opening), {}
    for seat, deck in given.items() if isinstance(given, Mapping) else enumerate(given, 1):
        if deck is None:
            continue
        if spec.decks is None:
            raise bad_request(f"Seats bring no deck to {spec.title}.")
        if seat not in range(1, setup.seats + 1):
            raise bad_request(f"There is a deck for seat {seat!r}, but the seats are 1 to {setup.seats}.")
        if isinstance(deck, Deck):
            refuse_problems("deck", spec.decks.rule, deck_problems(spec, setup.materials, deck, setup.options))
            decks[seat] = copy(deck)
        else:
            from matchctl.files.decks import read_deck

            decks[seat] = read_deck(Path(deck), spec, setup.materials, options=setup.options)
    return decks
