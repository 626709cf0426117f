"""What an opening may say, and how a plan for a match becomes one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from match_api.v1.games_pb2 import Materials
from match_api.v1.log_pb2 import Opening, Setting, Setup
from match_api.v1.service_pb2 import MatchPlan
from match_domain.engine.decks import ready_deck_problems
from match_domain.engine.errors import MatchError, Reason, bad_request, quoted
from match_domain.engine.game import GameSetup
from match_domain.engine.materials import materials_problems
from match_domain.engine.options import option_values
from match_domain.engine.spec import GameSpec, Problem
from match_domain.engine.text import check_name, tidy
from match_domain.games import GAMES, find_game, newest_game
from match_domain.match.envelopes import put, unwrap

FORMAT_VERSION = 1
MAX_SEATS = 8
MAX_LABELS = 20
MAX_CLOCK_SECONDS = 7 * 24 * 3600
MATCH_ID = re.compile(r"[0-9a-f]{16}")
# Words that stand where a player's name could, as in `replay --as spectator`.
_RESERVED_NAMES = ("spectator",)
_PROBLEMS_SHOWN = 10


def draft_opening(plan: MatchPlan) -> Opening:
    """The opening that a plan asks for, still without the server's part: id, commitment and key."""
    spec = find_game(plan.game, plan.rules_version)
    seats = plan.seats or (len(plan.players) if len(plan.players) in spec.seat_counts else spec.seat_counts[0])
    _check_seats(spec, max(seats, len(plan.players)) if not plan.seats else seats)
    if len(plan.players) > seats:
        raise bad_request(f"{len(plan.players)} players are named for {seats} seats.")
    names = [tidy(name) for name in plan.players]
    names += [f"Seat {seat}" for seat in range(len(names) + 1, seats + 1)]
    options = [Setting(name=name, value=value) for name, value in option_values(spec.options, plan.options).items()]
    setup = Setup(format_version=FORMAT_VERSION, game=spec.id, options=options)
    if plan.materials.WhichOneof("kind"):
        setup.materials.CopyFrom(plan.materials)
        setup.DiscardUnknownFields()
    elif spec.materials:
        put(setup.materials, spec.materials.house())
    opening = Opening(
        rules_version=spec.rules_version,
        players=names,
        labels=tidy_labels(plan.labels),
        private=plan.private,
        clock_seconds=plan.clock_seconds,
        hold=plan.hold,
        setup=setup,
    )
    _check_plan(opening)
    read_setup(opening)
    return opening


def plain_plan(plan: MatchPlan) -> MatchPlan:
    """The plan with version 1 left unnamed. A retry is known by its bytes, which must not depend on who sends it."""
    plain = MatchPlan()
    plain.CopyFrom(plan)
    if plain.rules_version == 1:
        plain.ClearField("rules_version")
    return plain


def tidy_labels(labels: Iterable[Setting]) -> list[Setting]:
    pairs = {(tidy(label.name).lower(), tidy(label.value)) for label in labels}
    return [Setting(name=name, value=value) for name, value in sorted(pairs)]


def read_setup(opening: Opening) -> tuple[GameSpec, GameSetup]:
    """The game and setup of a log's first opening. Matches with equal setups share them, so do not change them."""
    return _read_setup(opening.setup.SerializeToString(), opening.rules_version, len(opening.players))


@lru_cache(maxsize=64)
def _read_setup(encoded: bytes, rules_version: int, seats: int) -> tuple[GameSpec, GameSetup]:
    setup = Setup.FromString(encoded)
    if not setup.format_version or not setup.game:
        raise bad_request("The first entry must be an opening that names the game and the format version.")
    if setup.format_version > FORMAT_VERSION:
        raise newer(f"The log is in format version {setup.format_version}")
    if setup.game not in GAMES:
        raise newer(f"The log is of a game called {quoted(setup.game)}")
    check_rules_version(setup.game, rules_version)
    spec = find_game(setup.game, rules_version)
    _check_seats(spec, seats)
    options = option_values(spec.options, setup.options)
    materials = _read_materials(spec, setup.materials, options)
    return spec, GameSetup(seats, options, materials, spec.rules_version)


def check_rules_version(game: str, version: int) -> None:
    spec = newest_game(game)
    if version > spec.rules_version:
        raise newer(f"The log uses version {version} of the rules of {spec.title}")


def newer(finding: str) -> MatchError:
    return MatchError(
        Reason.REASON_NEWER_FORMAT, f"{finding}, which this matchctl does not know. Upgrade it to read this."
    )


def check_opening(opening: Opening) -> None:
    """Check what holds for every opening, a fork's included."""
    if not MATCH_ID.fullmatch(opening.match_id):
        raise bad_request(f"A match id is 16 hexadecimal digits, not {quoted(opening.match_id)}.")
    if len(opening.seed_commitment) != 32 or not opening.rules_version:
        raise bad_request("An opening needs a rules version and a 32-byte commitment to its seed.")
    _check_plan(opening)


def refuse_problems(what: str, rule: str, problems: Sequence[Problem]) -> None:
    if problems:
        told = " ".join(problem.message for problem in problems[:_PROBLEMS_SHOWN])
        more = f" ({len(problems) - _PROBLEMS_SHOWN} more problems.)" * (len(problems) > _PROBLEMS_SHOWN)
        raise bad_request(f"The {what} cannot be used. {told}{more}", rule)


def _check_seats(spec: GameSpec, seats: int) -> None:
    if seats not in spec.seat_counts:
        allowed = " or ".join(map(str, sorted(spec.seat_counts)))
        raise bad_request(f"{spec.title} is played by {allowed} seats, not {seats}.")


def _check_plan(opening: Opening) -> None:
    if opening.clock_seconds > MAX_CLOCK_SECONDS:
        raise bad_request(f"A clock allows at most {MAX_CLOCK_SECONDS} seconds, a week, not {opening.clock_seconds}.")
    taken: set[str] = set()
    for name in opening.players:
        check_name("A player's name", name)
        if name.casefold() in _RESERVED_NAMES:
            raise bad_request(f"A player cannot be called {quoted(name)}: the word names a viewer.")
        if name.casefold() in taken:
            raise bad_request(f"Two players are called {quoted(name)}. Give each a name of their own.")
        taken.add(name.casefold())
    if len(opening.labels) > MAX_LABELS:
        raise bad_request(f"A match has at most {MAX_LABELS} labels, not {len(opening.labels)}.")
    names = [label.name for label in opening.labels]
    for label in opening.labels:
        check_name("A label's name", label.name)
        check_name("A label's value", label.value)
        if names.count(label.name) > 1:
            raise bad_request(f"The label {quoted(label.name)} is given two values.")


def _read_materials(spec: GameSpec, envelope: Materials, options: Mapping[str, str]) -> object:
    materials = unwrap(envelope)
    if spec.materials is None:
        if materials is not None:
            raise bad_request(f"{spec.title} takes no board and no card set.")
    elif materials is None or not spec.owns(materials):
        raise bad_request(f"{spec.title} needs a {spec.materials.noun} of its own kind.", spec.materials.rule)
    else:
        problems = materials_problems(spec, materials) or ready_deck_problems(spec, materials, options)
        refuse_problems(spec.materials.noun, spec.materials.rule, problems)
    return materials
