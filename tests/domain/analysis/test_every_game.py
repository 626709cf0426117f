"""What positions, samples, the search and the analysis must do in every version of every game."""

import dataclasses
import json
import math
from functools import cache
from random import Random

import pytest
from google.protobuf.message import Message

from match_domain.analysis.estimates import estimates
from match_domain.analysis.knowledge import asked_in
from match_domain.analysis.position import Position
from match_domain.analysis.search import search
from match_domain.analysis.win_chances import shares, win_chances
from match_domain.engine.game_files import game_text
from match_domain.engine.pile import Pile
from match_domain.games import find_game, lookahead_of
from match_domain.log.dice import dice_key
from match_domain.log.replay import replay, reveal_of
from match_domain.log.sight import sight_of
from match_domain.match.envelopes import unwrap
from match_domain.match.match import Match
from match_domain.match.opening import draft_opening
from tests.support.matches import START, action_cause, frozen, join_cause, judge_of, open_match, plan_for, played
from tests.support.versions import VERSIONS, every_version

every_variant = pytest.mark.parametrize(
    ("game", "version", "variant"),
    [
        pytest.param(game, version, variant, marks=[pytest.mark.slow] * (place > 0))
        for game, version in VERSIONS
        for place, variant in enumerate(judge_of(game).VARIANTS[version])
    ],
)


@cache
def log_of(game, version):
    return min((played(game, seed, rules_version=version) for seed in range(2)), key=len)


def dealt(game, version, variant=None, seed=0):
    plan = plan_for(game, rules_version=version, **judge_of(game).VARIANTS[version].get(variant, {}))
    return Position.dealt(draft_opening(plan), {}, bytes([seed]))


def walk(position, rng, random_share=0.3):
    """Plays the position to its end, and gives the seat that is asked before each action."""
    while asked := asked_in(position.game):
        seat = rng.choice(asked)
        yield seat
        legal = position.game.legal_actions(seat)
        greedy = rng.random() >= random_share
        position.apply(seat, position.spec.greedy(position.game, seat, legal, rng) if greedy else rng.choice(legal))


def parts(value):
    """Everything inside a state that can be changed. What is frozen may be shared."""
    if dataclasses.is_dataclass(value) and not value.__dataclass_params__.frozen:
        inside = [getattr(value, field.name) for field in dataclasses.fields(value)]
    elif isinstance(value, Pile):
        inside = [value.known]
    elif isinstance(value, dict | list | set | tuple):
        inside = value.values() if isinstance(value, dict) else value
    else:
        inside = () if isinstance(value, Message) else None
    if inside is not None:
        yield from [value] * (not isinstance(value, tuple))
        for one in inside:
            yield from parts(one)


@every_version
def test_a_position_plays_as_the_server_does(game, version):
    entries = log_of(game, version)
    opening, seats = entries[0].cause.opening, len(entries[0].cause.opening.players)
    entropies = [entry.cause.join.entropy for entry in entries[1 : seats + 1]]
    position = Position.dealt(opening, {}, dice_key(reveal_of(entries).seeds[0], entropies))
    full, folds = Match(opening), {viewer: Match(opening) for viewer in (0, 1, seats)}
    for entry in entries:
        full.apply(entry)
        if action := unwrap(entry.cause.action.choice):
            position.apply(entry.cause.seat, action)
        for viewer, own in folds.items():
            own.apply(sight_of(entry, viewer))
            if full.game.began and entry.number % 3 == viewer % 3:
                assert position.seen_by(viewer).game.view() == own.game.view()
        if full.game.began:
            assert (position.game.view(), asked_in(position.game)) == (full.game.view(), sorted(full.decisions))
    assert position.game.result == full.result is not None


@every_version
def test_a_position_from_a_log_is_the_match_at_that_entry(game, version):
    entries = log_of(game, version)
    for at in (1, 2, len(entries) // 2, len(entries)):
        position, match = Position.after(entries[:at], b"key"), replay(entries[:at])
        assert (frozen(position.game.state), asked_in(position.game)) == (
            frozen(match.game.state),
            sorted(match.decisions),
        )
        for viewer in (0, 2):
            known = position.seen_by(viewer)
            assert frozen(known.game.state) == frozen(replay(entries[:at], viewer).game.state)
            assert Position.sample(known, Random(0)).seen_by(viewer).game.view() == known.game.view()


@every_variant
def test_a_copy_shares_nothing_that_changes(game, version, variant):
    position = dealt(game, version, variant)
    # The cards and the board are fixed for the match.
    fixed = {id(part) for name in ("cards", "board") for part in parts(getattr(position.game.state, name, None))}
    for step, _ in enumerate(walk(position, Random(1))):
        if step % 5 == 0:
            one, other = position.game, position.copy().game
            own, others = ({id(part) for part in parts(of.state)} for of in (one, other))
            assert [part for part in parts(one.state) if id(part) in (own & others) - fixed] == []
            assert one.state == other.state
            assert one.resigned is not other.resigned
            assert one.left is not other.left


@every_version
def test_a_copy_has_the_same_dice_and_leaves_the_original_alone(game, version):
    position = dealt(game, version)
    before, copy = (frozen(position.game.state), position.seen_by(1).game.view()), position.copy()
    list(walk(copy, Random(2)))
    assert copy.seen_by(1).game.result == copy.game.result
    assert (frozen(position.game.state), position.seen_by(1).game.view()) == before
    list(walk(position, Random(2)))
    assert position.game.state == copy.game.state


@every_variant
def test_a_sample_is_a_whole_game_that_agrees_with_its_viewer(game, version, variant):
    judge, rng, position = judge_of(game), Random(3), dealt(game, version, variant)
    fitted = json.loads(game_text(f"{position.spec.package}.lookahead", "weights", version, "json"))
    guessed = 0
    for step, _ in enumerate(walk(position, Random(4))):
        if guessed and step > 30 and step % 7:
            continue
        viewer = step % (position.setup.seats + 1)
        known = position.seen_by(viewer)
        before, sample = frozen(known.game.state), Position.sample(known, rng)
        whole = sample.game
        judge.check_cards(whole)
        judge.check_knowledge(whole, known.game, viewer)
        assert not [pile for pile in parts(whole.state) if isinstance(pile, Pile) and pile.unknown]
        assert whole.questions() == position.game.questions()
        assert list(whole.legal_actions(viewer)) == list(position.game.legal_actions(viewer))
        for row in lookahead_of(position.spec).features(whole.state).values():
            assert (len(row), all(map(math.isfinite, row))) == (len(fitted["weights"]), True)
        guessed += whole.state != position.game.state
        for _ in zip(range(6), walk(sample, rng, random_share=1), strict=False):
            judge.check_cards(whole)
            judge.check_knowledge(whole, sample.seen_by(viewer).game, viewer)
        assert frozen(known.game.state) == before
    assert guessed


def twin_logs(game, version):
    """Pairs of logs that one seat cannot tell apart, though they differ, and in which it has a real choice."""
    rng = Random(5)
    signed_match, log = open_match(plan_for(game, rules_version=version), rng)
    log += [sealed for seat in signed_match.match.game.seats for sealed in signed_match.record(join_cause(seat), START)]

    def move(signed, rng):
        seat = min(signed.match.decisions)
        return signed.record(action_cause(signed.match, seat, rng.choice(signed.match.legal_actions(seat))), START)

    while not signed_match.match.over:
        other = signed_match.copy()
        other.seeds = [rng.randbytes(32)]
        mine, theirs = move(signed_match, rng), move(other, rng)
        for _ in range(8):
            if signed_match.match.over or other.match.over:
                break
            seat = min(signed_match.match.decisions)
            ours, twins = ([sealed.sights[seat] for sealed in one] for one in (mine, theirs))
            differ = signed_match.match.game.state != other.match.game.state
            if ours == twins and differ and len(signed_match.match.legal_actions(seat)) > 1:
                pair = [
                    [sealed.entry for sealed in (*log, *own, *move(signed.copy(), Random(6)))]
                    for own, signed in ((mine, signed_match), (theirs, other))
                ]
                yield seat, len(log) + len(mine) + 1, pair
                break
            if not differ or all(mine[-1].sights[one] != theirs[-1].sights[one] for one in other.match.game.seats):
                break
            seed = rng.random()
            mine, theirs = mine + move(signed_match, Random(seed)), theirs + move(other, Random(seed))
        log += mine


@every_version
def test_neither_the_search_nor_the_analysis_uses_what_is_hidden_from_the_seat(game, version):
    seat, number, logs = next(twin_logs(game, version))
    judged = [next(estimates(log, luck=False, only=[number])).choosing for log in logs]
    assert judged[0] == judged[1] is not None
    knowledge = [Position.after(log[: number - 1], b"").seen_by(seat) for log in logs]
    rngs = Random(7), Random(7)
    chosen = [search(known, seat, rng) for known, rng in zip(knowledge, rngs, strict=True)]
    assert chosen[0] == chosen[1]
    assert chosen[0] in knowledge[0].game.legal_actions(seat)
    assert rngs[0].getstate() == rngs[1].getstate()


@every_version
def test_the_weights_still_fit_the_features(game, version):
    """After a change to a game's features, run scripts/fit_win_chances.py."""
    model, errors, guesses = win_chances(find_game(game, version)), 0, 0
    for seed in range(12):
        position = dealt(game, version, seed=seed)
        forecasts = [model.of(position.game) for step, _ in enumerate(walk(position, Random(seed), 0)) if step % 4 == 0]
        result = shares(position.game.result, position.game.seats)
        assert model.of(position.game) == result
        for chances in forecasts[len(forecasts) // 2 :]:
            assert sum(chances) == pytest.approx(1, abs=1e-5)
            errors += math.dist(chances, result) ** 2
            guesses += math.dist([1 / len(result)] * len(result), result) ** 2
    assert errors < 0.85 * guesses
