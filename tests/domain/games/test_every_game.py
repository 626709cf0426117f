"""What every version of every game must pass. Each game supplies a `judge` module with:

VARIANTS: for each rules version, plans by name that together use every option value and seat count.
check_cards(game): no card of the full state is lost or doubled.
check_knowledge(game, known, viewer): a viewer's fold holds what the rules show it, and nothing else.
check_secrecy(game, events, viewer): the events that a viewer was just sent name nothing that is hidden from it.
"""

import re
from functools import cache
from operator import is_
from pathlib import Path
from random import Random

import pytest
from google.protobuf.message_factory import GetMessageClass

from match_api.v1.audit_pb2 import Verdict
from match_api.v1.games_pb2 import Ending, Table
from match_api.v1.log_pb2 import Cause, Join, Resignation
from match_domain.analysis.bots import find_bot
from match_domain.analysis.knowledge import Knowledge
from match_domain.engine.errors import MatchError
from match_domain.engine.rulebook import rules_of, shared_rules
from match_domain.games import GAMES, find_game, versions_of
from match_domain.log.audit import audit
from match_domain.log.chain import Chain, viewer_salt
from match_domain.log.dice import SeededChance
from match_domain.log.replay import replay, sights
from match_domain.log.sight import sight_of
from match_domain.log.signed_match import SignedMatch
from match_domain.match.checks import check_cause
from match_domain.match.envelopes import wrap
from match_domain.match.match import Match, event_in
from match_domain.review.story import Narrator
from match_domain.scenes.parts import Weight
from matchctl.files.log_file import log_text
from matchctl.terminal.scenes import table_lines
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
from tests.support.paths import ROOT
from tests.support.processes import matchctl
from tests.support.versions import VERSIONS, every_version

MAX_ENTRIES = 20_000
SLIPS = r"None|_UNSPECIFIED|  | \.$|\n"
PROTO = ROOT / "proto"
CASES = [
    # The quick tier has the first variant of each version, between greedy bots.
    pytest.param(game, version, variant, bot, marks=[pytest.mark.slow] * (place > 0 or bot == "random"))
    for game, version in VERSIONS
    for place, variant in enumerate(judge_of(game).VARIANTS[version])
    for bot in ("random", "greedy")
]
every_case = pytest.mark.parametrize(("game", "version", "variant", "bot"), CASES)


def steps(game, version, variant, bot, seed=0):
    """Play a seeded match, and give the signed match and the new entries after each cause."""
    rng = Random(f"{game} {variant} {bot} {seed}")
    signed_match, written = open_match(
        plan_for(game, rules_version=version, **judge_of(game).VARIANTS[version][variant]), rng
    )
    match = signed_match.match
    choose = find_bot(bot)
    known = {seat: Match(written[0].entry.cause.opening) for seat in match.game.seats}
    while True:
        yield signed_match, written
        if match.result is not None:
            return
        assert match.number < MAX_ENTRIES, "the match does not end"
        for seat, own in known.items():
            for sealed in written:
                own.apply(sealed.sights[seat])
        if match.awaited:
            cause = Cause(seat=rng.choice(match.awaited), join=Join(entropy=rng.randbytes(16)))
        else:
            seat = rng.choice(sorted(match.decisions))
            action = choose(Knowledge.of(known[seat], seat, ()), seat, rng)
            text = "my word on it" * isinstance(action, match.game.actions_with_text)
            cause = action_cause(match, seat, action, text)
        written = signed_match.record(cause, START)


@cache
def log_of(game, version, variant, bot):
    return [sealed.entry for _, written in steps(game, version, variant, bot) for sealed in written]


def message_types(spec, envelope):
    fields = spec.view.DESCRIPTOR.file.message_types_by_name[envelope].fields
    return [GetMessageClass(field.message_type) for field in fields]


@cache
def comments_in(spec, envelope):
    """For each kind of message in a game's Action or Event, the comment on its field."""
    source = (PROTO / spec.view.DESCRIPTOR.file.name).read_text(encoding="utf-8")
    (body,) = re.findall(rf"^message {envelope} {{$(.*?)^}}", source, re.DOTALL | re.MULTILINE)
    return {kind: comment for comment, kind in re.findall(r"// (.*)\n *(\w+) ", body)}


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


@every_case
def test_the_scene_shows_every_entry_to_every_viewer(game, version, variant, bot):
    entries = log_of(game, version, variant, bot)
    for viewer in (None, 0, 1 + len(entries) % len(entries[0].cause.opening.players)):
        seen = sights(entries, viewer)
        narrator = Narrator(seen[0])
        match, scene = narrator.match, narrator.scene
        for sight in seen:
            for line in narrator.tell(sight).lines:
                assert line.weight is Weight.HEADING or line.text.endswith("."), line
                assert not line.reason or line.reason.endswith("."), line
                assert not re.search(SLIPS, line.with_reason), line
            if viewer is None or sight.number % 5 == 1:
                assert list(table_lines(scene.table(), match.players))
                assert isinstance(wrap(Table, match.game.view()), Table)
                assert scene.standing(1).keys() == scene.standing(2).keys() != set()
            if viewer:
                offers = [scene.offer(viewer, action) for action in match.legal_actions(viewer)]
                assert len(set(offers)) == len(offers), offers
                remarks = [scene.situation(viewer)] if offers else []
                remarks += [scene.why_no_choice(viewer)] if match.game.can_only_decline(viewer) else []
                for remark in filter(None, remarks):
                    assert (remark[-1], len(remark) <= 150, re.search(SLIPS, remark)) == (".", True, None), remark
        assert match.result.condition in scene.conditions


@every_version
def test_the_variants_use_every_option_and_seat_count(game, version):
    spec, variants = find_game(game, version), judge_of(game).VARIANTS[version].values()
    assert {variant.get("seats", spec.seat_counts[0]) for variant in variants} == set(spec.seat_counts)
    for option in spec.options:
        used = {str(variant.get(option.name, option.default)) for variant in variants}
        assert len(used) > 1 if isinstance(option.values, range) else used == set(option.values), option.name


@every_version
def test_every_rule_has_a_test_and_one_that_a_version_changes_has_a_test_of_that(game, version):
    """A test names its rules. One of version 2 has v2 in its own name or in its file's."""
    rules = rules_of(find_game(game, version))
    before = rules_of(find_game(game, version - 1)) if version > 1 else {}
    tests = [
        set(f"{path.stem}_{name}".upper().split("_"))
        for path in (Path(__file__).parent / GAMES[game]).glob("test_*.py")
        for name in re.findall(r"def test_(\w+)", path.read_text())
    ]
    tested = {word for words in tests if version == 1 or f"V{version}" in words for word in words}
    assert {rule.id for rule in rules.values() if rule != before.get(rule.id)} <= tested


@pytest.mark.parametrize("game", GAMES)
def test_every_event_has_a_rule_in_some_version_and_its_comment_names_them(game):
    spec = find_game(game)
    rules = [rule for one in versions_of(game) for rule in rules_of(one).values()]
    events = {kind.DESCRIPTOR.name for kind in message_types(spec, "Event")}
    assert {event for rule in rules for event in rule.events} - {"MatchEnded", "SeatLeft"} == events
    for event in events:
        named = re.findall(r"[A-Z]+\d+", comments_in(spec, "Event")[event])
        assert named == list(dict.fromkeys(rule.id for rule in rules if event in rule.events)), event


@every_version
def test_the_golden_playthrough(game, version, tmp_path, request):
    (tmp_path / "log.jsonl").write_text(log_text(played(game, seed=1, rules_version=version)))
    # Version 1's files are those of the first release, whose story gave no reasons.
    told = matchctl("replay", tmp_path / "log.jsonl", *["--no-reasons"] * (version == 1)).out
    golden = Path(__file__).parent / GAMES[game] / ("golden.txt" if version == 1 else f"golden.v{version}.txt")
    if request.config.getoption("--update-golden"):
        golden.write_text(told, encoding="utf-8")
    assert told == golden.read_text(encoding="utf-8")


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
