"""The little of a match that a tournament's audit needs, so that no log has to be kept."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.games_pb2 import MatchEnded
from match_api.v1.log_pb2 import Entry, Opening, Update
from match_api.v1.receipts_pb2 import Seal
from match_domain.log.chain import encode
from match_domain.log.replay import applying
from match_domain.match.clocks import milliseconds
from match_domain.match.match import Match


class Stand(NamedTuple):
    """The result after one entry."""

    seal: Seal
    result: MatchEnded


@dataclass
class Outline:
    """Times are in milliseconds."""

    # Those of each opening.
    terms: list[dict[str, str]] = field(default_factory=list)
    opened: int = 0
    # By seat: when it first joined, and when it gave up.
    joined: dict[int, int] = field(default_factory=dict)
    left: dict[int, int] = field(default_factory=dict)
    # What each seat began play with, or None for a ready deck. Empty before play, and while the log is secret.
    decks: dict[int, Deck | None] = field(default_factory=dict)
    # The time of each entry that gives a result.
    results: dict[int, int] = field(default_factory=dict)
    # For each entry from the first result on.
    stands: dict[int, Stand] = field(default_factory=dict)


def terms_of(opening: Opening) -> dict[str, str]:
    """All that an opening fixes, apart from its seed, in words."""
    setup = opening.setup
    return {
        "id": opening.match_id,
        "key": opening.server_key.hex(),
        "game": f"{setup.game}, rules version {opening.rules_version}, format {setup.format_version}",
        "options": str([(one.name, one.value) for one in setup.options]),
        "board or cards": f"digest {sha256(encode(setup.materials)).hexdigest()}",
        "players": str(list(opening.players)),
        "labels": str([(one.name, one.value) for one in opening.labels]),
        "clock": f"{opening.clock_seconds} seconds",
        "audience": "private" if opening.private else "public",
        "hold": "held" if opening.hold else "not held",
    }


def outline_of(chain: Sequence[Entry] | Sequence[Update]) -> Outline:
    """Of entries that have passed their audit, or of a secret log's public updates."""
    logged = [item if isinstance(item, Entry) else item.sight for item in chain]
    match, outline = Match(logged[0].cause.opening), Outline(opened=milliseconds(logged[0].time))
    for number, one in enumerate(logged, 1):
        began, cause = match.game.began, one.cause
        with applying(number):
            match.apply(one)
        if cause.HasField("opening"):
            outline.terms.append(terms_of(cause.opening))
        elif cause.HasField("join"):
            outline.joined.setdefault(cause.seat, milliseconds(one.time))
        elif cause.seat in match.resigned:
            outline.left.setdefault(cause.seat, milliseconds(one.time))
        if match.game.began and not began and isinstance(one, Entry):
            outline.decks = {seat: match.era.decks.get(seat) for seat in match.era.entropy}
        if match.result is not None:
            if not outline.stands or cause.ruling.HasField("result"):
                outline.results[number] = milliseconds(one.time)
            item = chain[number - 1]
            outline.stands[number] = Stand(Seal(entry=number, hash=item.hash, signature=item.signature), match.result)
    return outline
