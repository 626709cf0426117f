"""What every version of every game must pass. Each game supplies a `judge` module with:

VARIANTS: for each rules version, plans by name that together use every option value and seat count.
check_cards(game): no card of the full state is lost or doubled.
check_knowledge(game, known, viewer): a viewer's fold holds what the rules show it, and nothing else.
check_secrecy(game, events, viewer): the events that a viewer was just sent name nothing that is hidden from it.
"""

from operator import is_
from random import Random

import pytest

from match_api.v1.audit_pb2 import Verdict
from match_api.v1.games_pb2 import Ending
from match_api.v1.log_pb2 import Cause, Join, Resignation
from match_domain.engine.errors import MatchError
from match_domain.engine.rulebook import rules_of, shared_rules
from match_domain.games import find_game
from match_domain.log.audit import audit
from match_domain.log.chain import Chain, viewer_salt
from match_domain.log.dice import SeededChance
from match_domain.log.replay import replay, sights
from match_domain.log.sight import sight_of
from match_domain.log.signed_match import SignedMatch
from match_domain.match.checks import check_cause
from match_domain.match.envelopes import event_in
from match_domain.match.match import Match
from matchctl.files.log_file import log_text
from tests.domain.games.cases import MAX_ENTRIES, comments_in, every_case, log_of, message_types, steps
from tests.support.matches import (
    KEY,
    START,
    action_cause,
    finish,
    judge_of,
    open_match,
    parts_of,
    plan_for,
    played,
    snapshot,
)
from tests.support.processes import matchctl
from tests.support.versions import VERSIONS, every_version


@every_case
def test_the_match_ends_keeps_its_cards_and_replays_to_each_live_state(game, version, variant, bot):
    replayed = None
    for signed_match, written in steps(game, version, variant, bot):
        judge_of(game).check_cards(signed_match.match.game)
        replayed = replayed or Match(written[0].entry.cause.opening)
        for sealed in written:
            replayed.apply(sealed.entry)
        assert snapshot(replayed) == snapshot(signed_match.match)
    assert replayed.released
    assert bool(replayed.result.winners) != bool(replayed.result.drawn)


@every_case
def test_each_viewer_knows_what_the_rules_show_it_and_no_more(game, version, variant, bot):
    judge, known, chains = judge_of(game), {}, {}
    for signed_match, written in steps(game, version, variant, bot):
        match = signed_match.match
        viewers = range(match.setup.seats + 1)
        for viewer in viewers:
            own = known.setdefault(viewer, known.get(viewer) or Match(written[0].entry.cause.opening))
            for sealed in written:
                update = sealed.update(viewer)
                chains.setdefault(viewer, Chain()).accept_update(update, viewer)
                own.apply(update.sight)
                judge.check_secrecy(match.game, [event_in(fact) for fact in update.sight.events], viewer)
                cause = sealed.entry.cause
                hidden = [
                    sealed.entry.salt,
                    *(viewer_salt(sealed.entry.salt, v) for v in viewers if v != viewer),
                ]
                hidden += [entropy for seat, entropy in match.era.entropy.items() if seat != viewer]
                hidden += [] if cause.HasField("reveal") else signed_match.seeds
                sent = update.SerializeToString()
                assert not [secret for secret in hidden if secret in sent]
                if cause.seat not in (0, viewer):
                    assert getattr(update.sight.cause, cause.WhichOneof("kind")).ByteSize() == 0
            judge.check_knowledge(match.game, own.game, viewer)
            assert (own.decisions, own.result) == (match.decisions, match.result)
            # The server checks an action against this list alone.
            assert list(own.legal_actions(viewer)) == list(match.legal_actions(viewer))


@every_version
def test_the_judge_notices_a_secret_that_is_told_to_everyone(game, version):
    judge, noticed = judge_of(game), 0
    for signed_match, written in steps(game, version, next(iter(judge.VARIANTS[version])), "greedy"):
        try:
            judge.check_secrecy(signed_match.match.game, [event_in(event.full) for event in written[0].entry.events], 0)
        except AssertionError:
            noticed += 1
    assert noticed


@every_case
def test_listed_actions_are_accepted_and_others_are_refused_without_a_trace(game, version, variant, bot):
    rng, spec = Random(1), find_game(game, version)
    rule_ids = {*rules_of(spec), *shared_rules()}
    probes = [kind() for kind in message_types(spec, "Action")]
    log, known, refusals = [], {}, 0
    for signed_match, written in steps(game, version, variant, bot):
        match = signed_match.match
        log += written
        before = snapshot(match)
        for seat in match.decisions:
            own = known.setdefault(seat, known.get(seat) or Match(log[0].entry.cause.opening))
            for sealed in log[own.number :]:
                own.apply(sealed.sights[seat])
            legal = match.legal_actions(seat)
            assert 1 <= len(legal) <= 500
            assert len({(type(action), action.SerializeToString()) for action in legal}) == len(legal)
            for action in rng.sample(list(legal), min(3, len(legal))):
                assert check_cause(match, action_cause(match, seat, action), match.time) == action
                assert f'"{match.decisions[seat].question}"' in comments_in(spec, "Action")[action.DESCRIPTOR.name]
                probes.append(action)
            for action in [*rng.sample(probes, 4), garbled(rng.choice(legal), rng)]:
                if action in legal:
                    continue
                with pytest.raises(MatchError) as refusal:
                    signed_match.record(action_cause(match, seat, action), START)
                assert (refusal.value.reason, refusal.value.rule in rule_ids) == ("ILLEGAL_ACTION", True)
                # The same words from the seat's own knowledge, so they hold no secret.
                assert str(own.game.objection(seat, action)) == str(refusal.value)
                refusals += 1
        assert snapshot(match) == before
    assert refusals
    assert [sealed.entry for sealed in log] == log_of(game, version, variant, bot)


@every_version
@pytest.mark.parametrize("viewer", [None, 1])
def test_events_that_are_looked_up_do_the_same_as_those_that_are_read(game, version, viewer):
    entries = played(game, rules_version=version)
    read, looked_up = (Match(entries[0].cause.opening) for _ in range(2))
    read.game.events_recur, looked_up.game.events_recur = False, True
    for logged in entries if viewer is None else sights(entries, viewer):
        read.apply(logged)
        looked_up.apply(logged)
        assert snapshot(looked_up) == snapshot(read)
    looked_up.result.Clear()
    assert replay(entries, viewer).result == read.result


@every_version
def test_a_legal_action_is_built_once_for_all_who_list_it(game, version):
    for signed_match, _ in steps(game, version, next(iter(judge_of(game).VARIANTS[version])), "greedy"):
        match = signed_match.match
        for seat in match.decisions:
            one, two = (match.game.copy() for _ in range(2))
            one.cached_questions = two.cached_questions = None
            assert all(map(is_, one.legal_actions(seat), two.legal_actions(seat)))


def garbled(action, rng):
    copy = type(action).FromString(action.SerializeToString())
    part = rng.choice(list(parts_of(copy)))
    for field in part.DESCRIPTOR.fields:
        if rng.random() < 0.5:
            continue
        if field.is_repeated or field.message_type:
            part.ClearField(field.name)
        elif field.type == field.TYPE_STRING:
            setattr(part, field.name, rng.choice(["", "zz99", "\x1b[2J"]))
        else:
            setattr(
                part,
                field.name,
                rng.choice([0, 1] if field.type == field.TYPE_BOOL else [0, 1, 77, 2**31 - 1]),
            )
    return copy


@every_case
def test_the_log_audits_clean_and_so_does_a_fork_that_plays_on(game, version, variant, bot):
    parent, rng = log_of(game, version, variant, bot), Random(2)
    assert audit(parent).verdict == Verdict.VERDICT_CLEAN
    at = rng.randrange(1, len(parent))
    fork = finish(*SignedMatch.fork(parent, at, False, "f" * 16, rng.randbytes(32), KEY, START), rng)
    assert fork[:at] == parent[:at]
    assert fork[at].cause.opening.rules_version == version
    assert audit(fork).verdict == Verdict.VERDICT_CLEAN
    check_own_lists(fork, after=at)


def check_own_lists(entries, after):
    """From some entry on, each seat's own state lists the same legal actions as the full state."""
    match = replay(entries[:after])
    known = {seat: replay(entries[:after], seat) for seat in match.game.seats}
    for entry in entries[after : after + 100]:
        match.apply(entry)
        for seat, own in known.items():
            own.apply(sight_of(entry, seat))
            assert list(own.legal_actions(seat)) == list(match.legal_actions(seat))


@every_version
@pytest.mark.slow
def test_a_fork_at_any_entry_plays_on_and_audits_clean(game, version):
    parent, rng = min((played(game, seed, rules_version=version) for seed in range(3)), key=len), Random(3)
    # Every entry of a short match; both ends and an even spread of a long one.
    places = {
        *range(1, 7),
        *range(1, len(parent), len(parent) ** 2 // 15_000 + 1),
        *range(len(parent) - 2, len(parent) + 1),
    }
    replayed = Match(parent[0].cause.opening)
    for at in sorted(places):
        for entry in parent[replayed.number : at]:
            replayed.apply(entry)
        signed_match, log = SignedMatch.fork(parent, at, False, "f" * 16, rng.randbytes(32), KEY, START)
        assert snapshot(signed_match.match)[2:] == snapshot(replayed)[2:]
        assert audit(finish(signed_match, log, rng)).verdict == Verdict.VERDICT_CLEAN, at


@every_version
@pytest.mark.sweep
def test_export_and_import_lose_nothing(game, version, tmp_path):
    entries = played(game, rules_version=version)
    (tmp_path / "in.jsonl").write_text(log_text(entries))
    match_id = matchctl("import", tmp_path / "in.jsonl", "--json").record["id"]
    matchctl("export", match_id, "-o", tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_bytes() == (tmp_path / "in.jsonl").read_bytes()
    assert matchctl("audit", tmp_path / "out.jsonl", "--json").record["verdict"] == "clean"


@every_version
@pytest.mark.parametrize("seed", range(6))
def test_g1_any_seat_may_resign_at_any_time(game, version, seed):
    rng, variants = Random(seed), list(judge_of(game).VARIANTS[version])
    variant, log = variants[seed % len(variants)], []
    at = seed + 1 if seed < 2 else rng.randrange(1, len(log_of(game, version, variant, "greedy")) - 2)
    for signed_match, written in steps(game, version, variant, "greedy"):
        log += written
        if signed_match.match.number >= at:
            break
    match = signed_match.match
    seat = rng.choice(sorted(match.game.contenders()))
    others = match.game.contenders() - {seat}
    log += signed_match.record(Cause(seat=seat, resignation=Resignation()), START)
    if len(others) == 1:
        assert (set(match.result.winners), match.result.ending) == (others, Ending.ENDING_RESIGNATION)
    entries = finish(signed_match, log, rng)
    judge_of(game).check_cards(match.game)
    assert seat not in [*match.result.winners, *match.result.drawn]
    assert audit(entries).verdict == Verdict.VERDICT_CLEAN
    assert all(replay(entries, viewer).result == match.result for viewer in range(match.setup.seats + 1))
    if len(others) > 1:
        check_own_lists(entries, after=at)


@every_version
def test_g2_g7_a_match_of_default_actions_ends(game, version):
    signed_match, _ = open_match(plan_for(game, rules_version=version), Random(4))
    match = signed_match.match
    for seat in match.game.seats:
        signed_match.record(Cause(seat=seat, join=Join(entropy=bytes(16))), START)
    while match.result is None:
        assert match.number < MAX_ENTRIES
        seat = min(match.decisions)
        match.game.chance = SeededChance(match, signed_match.seeds)
        action = match.game.default_action(seat)
        passive = [one for one in match.legal_actions(seat) if isinstance(one, match.game.passive_actions)]
        assert action in passive if passive else match.game.chance.draws
        signed_match.record(action_cause(match, seat, action), START)


@every_version
def test_the_variants_use_every_option_and_seat_count(game, version):
    spec, variants = find_game(game, version), judge_of(game).VARIANTS[version].values()
    assert {variant.get("seats", spec.seat_counts[0]) for variant in variants} == set(spec.seat_counts)
    for option in spec.options:
        used = {str(variant.get(option.name, option.default)) for variant in variants}
        assert len(used) > 1 if isinstance(option.values, range) else used == set(option.values), option.name


@every_version
@pytest.mark.slow
def test_g8_a_sample_of_greedy_matches_ends_by_the_rules_and_not_always_one_way(game, version):
    results = [replay(played(game, seed, rules_version=version)).result for seed in range(24)]
    assert sum(result.ending == Ending.ENDING_RULES for result in results) >= 20
    assert {seat for result in results for seat in result.winners} == set(
        range(1, find_game(game, version).seat_counts[0] + 1)
    )


@pytest.mark.parametrize(("game", "version"), [one for one in VERSIONS if find_game(*one).seat_counts[0] == 2])
@pytest.mark.parametrize("seat", [1, 2])
@pytest.mark.sweep
def test_greedy_beats_random_from_either_seat(game, version, seat):
    bots = ["greedy", "random"] if seat == 1 else ["random", "greedy"]
    assert (
        sum(
            list(replay(played(game, seed, bots, rules_version=version)).result.winners) == [seat] for seed in range(20)
        )
        >= 14
    )


@pytest.mark.parametrize(("game", "version"), [one for one in VERSIONS if 4 in find_game(*one).seat_counts])
def test_g1_seats_that_resign_before_a_fork_is_seated_neither_win_nor_draw(game, version):
    parent, rng = played(game, seats=4, rules_version=version), Random(5)
    for at in [2, *range(len(parent) - 12, len(parent) - 1)]:
        signed_match, log = SignedMatch.fork(parent, at, False, "f" * 16, rng.randbytes(32), KEY, START)
        for seat in rng.sample(range(1, 5), 2):
            if not signed_match.match.over:
                log += signed_match.record(Cause(seat=seat, resignation=Resignation()), START)
        finish(signed_match, log, rng)
        assert not signed_match.match.resigned & {*signed_match.match.result.winners, *signed_match.match.result.drawn}
