"""An honest tournament audits clean whatever was done in it, and an operator who has the real key is caught."""

from contextlib import suppress
from random import Random

import pytest

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.log_pb2 import Cause, Look, Resignation, Rewind, Ruling
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.keys import SigningKey
from match_domain.log.receipts import Receipts
from match_domain.log.signed_match import SignedMatch
from match_domain.tournament.audit import Kept
from match_domain.tournament.audit.games import LEEWAY
from match_domain.tournament.chain import deck_digest, seal_of
from match_domain.tournament.matches import game_ended, opening_for
from match_domain.tournament.plan import KNOCKOUT, ROUND_ROBIN
from match_domain.tournament.procedure import next_pairing
from tests.domain.tournament.test_rounds import any_act, settle_round
from tests.support.forgery import resealed
from tests.support.matches import KEY, join_cause, plan_for
from tests.support.published_tournaments import audited, logs_of, signed_again, small_cup
from tests.support.tournaments import JUDGE, Run

OTHER_KEY = SigningKey(bytes(32))


@pytest.fixture(scope="module")
def cup():
    return small_cup()


def first_fault(report):
    assert (report.verdict, report.caveats) == ("faulty", [])
    return report.first_bad_entry, report.faults[0].check


def places(report):
    return {caveat.kind: caveat.entries or caveat.matches for caveat in report.caveats}


def number_of(run, kind):
    return next(entry.number for entry in run.signed.entries if entry.event.HasField(kind))


def one_table(**plan):
    run = Run(2, rounds=1, **plan)
    return run, run.pair().tables[0]


def unrecorded(run, table, cause):
    """A cause in the table's last match, of which the tournament hears nothing."""
    match_id = run.counting(table.games[-1])
    run.logs[match_id] += run.matches[match_id].record(cause, run.now)


def ended_at(run, table, entry=-1):
    game = table.games[-1]
    match_id = run.counting(game)
    return game_ended(table, game, run.matches[match_id].match, run.logs[match_id][entry].entry).game_ended


def resignation(seat):
    return Cause(seat=seat, resignation=Resignation())


def shorten(opening):
    next(option for option in opening.setup.options if option.name == "max_turns").value = "4"


def act_in_a_match(run, rng):
    tables = [one for one in (run.state.latest.tables if run.state.latest else ()) if one.open_game and not one.paper]
    if tables:
        table = rng.choice(tables)
        seat = rng.randint(1, len(table.players))
        entries = len(run.logs[run.counting(table.open_game)])
        rewind = [lambda: run.rewind(table, rng.randint(1, entries))] * 2
        causes = (join_cause(seat), resignation(seat), Cause(look=Look(organiser=JUDGE)))
        rng.choice([*rewind, lambda: run.cause(table, rng.choice(causes), table.open_game.number - 1)])()


@pytest.mark.parametrize("seed", range(16))
def test_an_honest_tournament_is_clean_whatever_was_done(seed):
    rng = Random(seed)
    plans = (
        {"best_of": 3, "rounds": 3, "cut": 4},
        {"format": ROUND_ROBIN},
        {"format": KNOCKOUT, "best_of": 2},
        {"match": plan_for("rex", rules_version=2), "rounds": 3, "cut": 4},
    )
    run = Run(7, seed=seed, round_minutes=30, **plans[seed % len(plans)])
    for step in range(90):
        if step == 80:
            settle_round(run, rng)
            run.close()
        with suppress(MatchError):
            (act_in_a_match if step % 3 == 0 else any_act)(run, rng)
    report = audited(run, server_keys=[KEY.public])
    assert (report.verdict, report.faults) == ("clean", []), report.checks
    assert report.tally == {"clean": len(run.logs)}
    assert not {"stray_match", "other_match", "overtime"} & places(report).keys()


def test_the_caveats_give_the_entry_of_all_that_rests_on_the_organisers_word():
    run, noted = Run(6, rounds=3, round_minutes=30), {}

    def act(kind, **event):
        noted.setdefault(kind, []).append(run.record(reason="Asked", **event).number)

    act("rounds_changed", rounds_set={"rounds": 4})
    act("given_bye", bye_given={"player": 1, "round": 3, "outcome": "ROUND_OUTCOME_DRAW"})
    run.pair()
    act("unpairing", round_unpaired={})
    first, _, third = run.pair((1, 2), (3, 4), (5, 6)).tables
    noted["own_pairing"] = [first.pairing]
    act("reported", slip={"table": 1, "winner": 1, "paper": True})
    act("table_ruled", slip={"table": 2, "winner": 3})
    act("clock", time_called={})
    run.cause(third, Cause(look=Look(organiser=JUDGE)))
    run.rewind(third)
    run.rule(third, 5)
    run.rule(third, 6)
    noted["corrected_result"] = [run.state.number]
    act("late_entry", players_added={"players": [{"name": "Late"}]})
    act("drop", player_dropped={"player": 2})
    act("drop", player_returned={"player": 2})
    act("replaced_link", link_replaced={"player": 2})
    act("penalty", penalty_given={"player": 4, "kind": "PENALTY_KIND_WARNING"})
    run.close()
    noted["early_close"] = [run.state.number]
    act("rename", player_renamed={"player": 1, "name": "Ochre"})
    own, rewound = third.games[0].match_id, run.counting(third.games[0])
    report = audited(run)
    assert (report.verdict, report.reported) == ("clean", 1)
    assert places(report) == noted | {
        "after_close": noted["rename"],
        "look": [(own, 2)],
        "rewind": [(own, 3)],
        "ruling": [(rewound, 3), (rewound, 5)],
        "unknown_key": [],
        "not_witnessed": [],
        "seed_and_roster": [],
    }


def test_a_tournament_that_is_not_closed_or_lacks_a_log_is_incomplete(cup):
    assert audited(cup).verdict == "clean"
    assert audited(cup, cup.signed.entries[:-1]).verdict == "incomplete"
    for missing in cup.logs:
        report = audited(cup, logs={name: one for name, one in logs_of(cup).items() if name != missing})
        assert report.verdict == "incomplete"
        assert missing in next(check.detail for check in report.checks if check.name == "matches")


def test_an_early_copy_of_a_matchs_log_is_no_fault(cup):
    for match_id, entries in logs_of(cup).items():
        assert audited(cup, logs=logs_of(cup) | {match_id: entries[:1]}).verdict == "incomplete"


@pytest.mark.parametrize(
    "plan", [{}, {"format": ROUND_ROBIN}, {"format": KNOCKOUT}, {"match": plan_for("rex", rules_version=2)}]
)
def test_a_pairing_that_is_not_the_procedures_must_say_so(plan):
    run = Run(8, **plan)
    paired = next_pairing(run.state, run.seed)
    one, other = (table.players for table in paired.tables[:2])
    one[0], other[0] = other[0], one[0]
    entry = run.record(round_paired=paired)
    assert first_fault(audited(run)) == (entry.number, "pairings")


def test_a_round_key_that_was_chosen_shows_at_the_close():
    run = Run(4, rounds=1)
    entry = run.record(round_paired=next_pairing(run.state, bytes(32)))
    run.finish_round()
    assert audited(run).verdict == "incomplete"
    run.close()
    assert first_fault(audited(run)) == (entry.number, "seed")


def test_an_edited_entry_breaks_the_chain_and_one_signed_again_must_still_be_allowed(cup):
    number = number_of(cup, "penalty_given")
    entries = signed_again(cup.signed.entries)
    entries[number - 1].reason = ""
    assert first_fault(audited(cup, entries)) == (number, "chain")
    entries = signed_again(entries)
    assert first_fault(audited(cup, entries)) == (number, "rules")
    entries[number - 1].signature = bytes(64)
    assert first_fault(audited(cup, entries)) == (number, "signatures")
    assert first_fault(audited(cup, server_keys=[OTHER_KEY.public])) == (1, "signatures")


def test_an_unknown_field_is_a_newer_format_and_no_fault(cup):
    entries = signed_again(cup.signed.entries)
    entries[-1].MergeFromString(b"\xf8\x07\x01")
    with pytest.raises(MatchError) as refusal:
        audited(cup, signed_again(entries))
    assert refusal.value.code == Reason.REASON_NEWER_FORMAT


@pytest.mark.parametrize(
    "forge",
    [
        lambda ended: ended.result.winners.__setitem__(0, 1),
        lambda ended: setattr(ended, "match_id", "0" * 16),
        lambda ended: setattr(ended.seal, "entry", 1),
        lambda ended: setattr(ended.seal, "entry", 99),
        lambda ended: setattr(ended.seal, "hash", bytes(32)),
    ],
)
def test_a_result_that_the_match_does_not_give(forge):
    run, table = one_table()
    unrecorded(run, table, resignation(1))
    forge(ended := ended_at(run, table))
    entry = run.record("", settle=False, game_ended=ended)
    assert first_fault(audited(run)) == (entry.number, "results")


def test_a_later_ruling_that_the_tournament_lacks_leaves_it_incomplete():
    run, table = one_table()
    run.cause(table, resignation(1))
    run.close()
    unrecorded(run, table, Cause(ruling=Ruling(organiser=JUDGE, reason="Cheated", result={"winners": [1]})))
    report = audited(run)
    assert report.verdict == "incomplete"
    assert "lacks the result in entry 4" in next(check.detail for check in report.checks if check.name == "results")


def test_a_game_loss_cannot_be_shed_by_recording_the_same_result_twice():
    run, table = one_table(best_of=3)
    unrecorded(run, table, resignation(1))
    loss = log.PenaltyGiven(player=table.players[1], kind="PENALTY_KIND_GAME_LOSS")
    run.record(reason="Marked cards", settle=False, penalty_given=loss)
    first, second = ended_at(run, table, -2), ended_at(run, table)
    run.record("", settle=False, game_ended=first)
    entry = run.record("", settle=False, game_ended=second)
    assert first_fault(audited(run)) == (entry.number, "results")


def test_a_match_that_was_played_again_under_its_id():
    run, table = one_table()
    run.cause(table, resignation(1))
    game = table.games[0]
    again, entries = SignedMatch.open(opening_for(run.state.plan, table, game), game.match_id, bytes(32), KEY, run.now)
    run.logs[game.match_id] = entries + again.record(resignation(1), run.now)
    assert first_fault(audited(run)) == (number_of(run, "game_ended"), "results")


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda entry: shorten(entry.cause.opening), "in its options"),
        (lambda entry: entry.cause.opening.players.reverse(), "in its players"),
        (lambda entry: entry.cause.opening.labels.pop(), "in its labels"),
        (lambda entry: setattr(entry.cause.opening, "clock_seconds", 1), "in its clock"),
        (lambda entry: setattr(entry.cause.opening, "server_key", OTHER_KEY.public), "in its key"),
        (lambda entry: setattr(entry.time, "seconds", entry.time.seconds - 61), "dated before"),
    ],
)
def test_a_match_that_does_not_open_as_planned(change, told):
    run, table = one_table()
    ((match_id, entries),) = logs_of(run).items()
    change(entries[0])
    key = KEY if entries[0].cause.opening.server_key == KEY.public else OTHER_KEY
    report = audited(run, logs={match_id: resealed(entries, key)})
    assert first_fault(report) == (table.pairing, "matches")
    assert (told in report.faults[0].problem, report.faults[0].match_id) == (True, match_id)


def test_a_rewind_keeps_the_clock_and_leads_somewhere():
    run, table = one_table()
    run.rewind(table)
    logs, rewound = logs_of(run), run.counting(table.games[0])
    logs[rewound][-1].cause.opening.clock_seconds = 1
    report = audited(run, logs=logs | {rewound: resealed(logs[rewound])})
    assert (first_fault(report), report.faults[0].match_entry) == ((table.pairing, "matches"), 2)

    run, table = one_table()
    into_itself = Rewind(at=1, fork_id=table.games[0].match_id)
    unrecorded(run, table, Cause(ruling=Ruling(organiser=JUDGE, reason="Again", rewind=into_itself)))
    assert first_fault(audited(run)) == (table.pairing, "matches")


def test_a_what_if_counts_for_nothing_and_is_named():
    run, table = one_table()
    run.cause(table, resignation(1))
    fork, entries = SignedMatch.fork(logs_of(run)[table.games[0].match_id], 1, False, "f" * 16, bytes(32), KEY, run.now)
    run.close()
    run.logs["f" * 16] = entries + fork.record(resignation(2), run.now)
    report = audited(run)
    assert (report.verdict, places(report)["stray_match"]) == ("clean", [("f" * 16, 0)])


def test_a_faulty_match_makes_the_tournament_faulty(cup):
    table = cup.table(1, round=1)
    logs, match_id = logs_of(cup), table.games[0].match_id
    logs[match_id] = resealed(logs[match_id][:4] + logs[match_id][5:])
    report = audited(cup, logs=logs)
    assert first_fault(report) == (table.pairing, "matches")
    assert (report.faults[0].match_id, report.faults[0].match_entry) == (match_id, 5)


def test_a_table_that_was_begun_online_cannot_go_on_paper():
    for wait, verdict in ((LEEWAY, "incomplete"), (LEEWAY + 1, "faulty")):
        run, table = one_table()
        run.join(table, 1)
        run.now += wait
        entry = run.record(table_on_paper={"table": 1})
        report = audited(run)
        assert report.verdict == verdict
        assert [report.first_bad_entry] == [entry.number] or places(report)["late_join"] == [entry.number]


@pytest.mark.parametrize(("absent", "honest"), [([2], True), ([], False), ([1], False), ([1, 2], False)])
def test_who_was_absent_when_time_ran_out(absent, honest):
    run, table = one_table(round_minutes=30)
    run.join(table, 1)
    run.record(time_called={})
    run.now = run.state.latest.runs_out(table)
    entry = run.record("", time_ran_out=log.TimeRanOut(round=1, table=1, absent=absent))
    run.close()
    assert [(fault.entry, fault.check) for fault in audited(run).faults] == [(entry.number, "results")] * (not honest)


def test_a_game_that_was_let_run_past_its_time_is_named():
    run, table = one_table(round_minutes=30)
    run.now += 3_600_000
    run.cause(table, resignation(1))
    assert places(audited(run))["overtime"] == [(table.games[0].match_id, 2)]


@pytest.mark.parametrize("played", ["registered", "another", "ready"])
def test_play_begins_with_the_registered_deck(played):
    run = Run(2, "cosplay-battle", rounds=1)
    decks = dict(zip(("registered", "another"), run.state.plan.setup.materials.decks, strict=False))
    digest = deck_digest(run.seed, run.state.number + 1, 1, decks["registered"])
    run.record(1, deck_registered={"player": 1, "deck_digest": digest})
    (table,) = run.pair((1, 2)).tables
    for cause in (join_cause(1, decks.get(played)), join_cause(2), resignation(2)):
        run.cause(table, cause)
    run.close()
    report = audited(run)
    if played == "registered":
        assert (report.verdict, places(report)["unregistered_deck"]) == ("clean", [table.pairing])
    else:
        assert first_fault(report) == (table.pairing, "decks")


def test_receipts_expose_a_penalty_that_was_dropped(cup):
    entries, number = cup.signed.entries, number_of(cup, "penalty_given")
    receipts = Kept("indigo.jsonl", [entries[0], entries[number - 1]], by_a_player=True)
    honest = audited(cup, kept=[receipts])
    assert (honest.verdict, honest.key_known_from) == ("clean", "receipts")
    assert "not_witnessed" in places(honest)
    forged = signed_again(entries[: number - 1] + entries[number:])
    assert audited(cup, forged).verdict == "clean"
    report = audited(cup, forged, kept=[receipts])
    assert first_fault(report) == (number, "receipts")
    assert "penalty_given" in report.faults[0].expected


def test_a_seal_or_an_earlier_copy_exposes_a_shortened_log_and_vouches_for_no_key():
    run = small_cup()
    entry = run.penalise(1, "disqualification")
    seal = Receipts("post.txt", run.state.id, seals=[seal_of(entry)])
    for evidence in ({"receipts": [seal]}, {"kept": [Kept("copy.jsonl", run.signed.entries)]}):
        whole = places(audited(run, **evidence))
        assert ("not_witnessed" in whole, "unknown_key" in whole) == (False, True)
        assert first_fault(audited(run, run.signed.entries[:-1], **evidence)) == (entry.number, "receipts")
        assert audited(run, run.signed.entries[:-2], **evidence).verdict == "incomplete"


def test_receipts_that_the_server_did_not_sign_prove_nothing(cup):
    edited = signed_again(cup.signed.entries[:3])
    edited[2].reason = "Invented"
    another_key = signed_again(cup.signed.entries[:2], OTHER_KEY)
    for entries in (edited, another_key, edited[1:], []):
        report = audited(cup, kept=[Kept("mine.jsonl", entries, by_a_player=True)], server_keys=[KEY.public])
        assert (report.faults, [remark.verdict for remark in report.remarks]) == ([], ["unreadable"])
    assert first_fault(audited(cup, kept=[Kept("mine.jsonl", another_key, by_a_player=True)])) == (1, "receipts")


def test_receipts_that_prove_nothing_are_not_held_against_the_published_files(cup):
    report = audited(cup, kept=[Kept("mine.jsonl", [], by_a_player=True)], server_keys=[KEY.public])
    report.passed("files", "the log gives them")
    assert (report.verdict, report.checks[-1].name, report.checks[-1].status) == ("incomplete", "files", "passed")


def test_the_report_names_the_receipts_of_matches_that_it_compared():
    real, table = one_table()
    match_id = table.games[0].match_id
    updates = [real.logs[match_id][0].update(1)]
    given = [
        Receipts("seat.jsonl", match_id, 1, updates),
        Receipts("beside.jsonl", match_id, 1, updates, published=True),
    ]
    (check,) = [one for one in audited(real, receipts=given).checks if one.name == "receipts"]
    assert (check.status, check.detail) == ("passed", "what was kept in seat.jsonl agrees with the logs of its matches")
    assert "receipts" not in [one.name for one in audited(real, receipts=given[1:]).checks]


def test_a_players_receipts_of_a_match_show_a_pairing_that_was_taken_out():
    real, table = one_table()
    seat = Receipts("seat.jsonl", table.games[0].match_id, 1, [real.logs[table.games[0].match_id][0].update(1)])
    assert audited(real, receipts=[seat]).key_known_from == "receipts"
    rewritten = Run(2, rounds=1)
    rewritten.add("Friend")
    rewritten.pair((1, 3), byes=[2])
    rewritten.finish_round()
    rewritten.close()
    assert (audited(rewritten).verdict, audited(rewritten, receipts=[seat]).verdict) == ("clean", "incomplete")
