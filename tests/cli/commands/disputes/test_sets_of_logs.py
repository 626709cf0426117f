"""Logs and receipts that are given together, from a dishonest operator and from an honest one."""

import pytest

from match_domain.log.chain import Chain
from tests.cli.commands.disputes.audits import audit, caveats, verdicts
from tests.support.forgery import resealed
from tests.support.matches import KEY, copied
from tests.support.operator import OTHER_KEY, Written, new_id
from tests.support.processes import matchctl


def live(**labels):
    return Written.new(**labels).play(6)


def won_by(seat, match):
    return match.play(0).resign(3 - seat)


@pytest.mark.parametrize(("first", "second"), [(6, 9), (6, 6), (6, 4), (9, 1)])
def test_true_rewinds_of_rewinds_are_clean_whichever_of_their_logs_are_given(folder, first, second):
    original = live()
    middle = original.rewind(first).play(2)
    line = [original, middle, won_by(1, middle.rewind(second))]
    logs, receipts = list(map(folder.log, line)), list(map(folder.receipts, line))
    assert list(map(caveats, audit(*logs[::-1], receipts=receipts).records)) == [[], [], []]
    assert caveats(audit(*logs[1:]).records[1]) == ["superseded_log_absent"]
    for log in logs:
        for kept in receipts:
            audit(log, receipts=[kept])


@pytest.mark.parametrize("at", [4, 9])
def test_an_invented_rewind_of_a_true_rewind_is_faulty(folder, at):
    true = won_by(1, live().rewind(6).play(2))
    invented = folder.log(won_by(2, true.copy(10).rewind(at)))
    assert audit(invented, receipts=[folder.receipts(true)], code=1).record["first_bad_entry"] == at + 1
    assert verdicts(audit(invented, folder.log(true), code=1))[0] == "faulty"


@pytest.mark.parametrize("at", [4, 9])
def test_a_second_rewind_does_not_hide_an_invented_one(folder, at):
    true = won_by(1, live())
    invented = folder.log(won_by(2, true.copy(8).rewind(6).play(2).rewind(at)))
    assert verdicts(audit(invented, receipts=[folder.receipts(true)], code=1)) == ["faulty"]
    assert verdicts(audit(invented, folder.log(true), code=1))[0] == "faulty"


def test_a_match_is_rewound_once(folder):
    original = live()
    second, true = won_by(2, original.rewind(5, recorded=False)), won_by(1, original.rewind(6))
    assert verdicts(audit(folder.log(true), folder.log(second), code=1)) == ["faulty", "faulty"]
    assert verdicts(audit(*map(folder.log, (original, true, second)), code=1))[2] == "faulty"
    for kept in (original, true):
        assert verdicts(audit(folder.log(second), receipts=[folder.receipts(kept)], code=1)) == ["faulty"]


@pytest.mark.parametrize("change", [{"at": 5}, {"reason": "Another reason"}, {"hides": True}])
def test_a_rewind_quotes_the_log_that_it_supersedes_in_full(folder, change):
    original, fork_id = live(), new_id()
    before = original.copy()
    original.rule(note={})
    source = before if "hides" in change else original.copy()
    forged = source.rewind(change.get("at", 6), fork_id=fork_id, reason=change.get("reason", "Misread"))
    original.rewind(6, fork_id=fork_id)
    assert verdicts(audit(folder.log(won_by(2, forged)), folder.log(original), code=1))[0] == "faulty"


def test_a_rewind_to_after_the_end_is_faulty_by_itself(folder):
    ended = won_by(1, live())
    forged = ended.rewind(len(ended.log) - 1, recorded=False).ruled(result={"winners": [2]})
    assert "had ended" in audit(folder.log(forged), code=1).record["fault"]["problem"]


@pytest.mark.parametrize("change", ["rewind_of", "labels", "key"])
def test_a_rewind_stands_in_the_place_of_the_match_that_it_copies(folder, change):
    entries = copied(live(table="1").rewind(6).entries)
    opening, key = entries[6].cause.opening, KEY
    if change == "rewind_of":
        opening.parent.rewind_of = new_id()
    elif change == "labels":
        opening.labels[0].value = "2"
    else:
        key, opening.server_key = OTHER_KEY, OTHER_KEY.public
    chain = Chain()
    for entry in entries:
        chain.seal(entry, key if entry.number == 7 else KEY)
    forged = folder.log(entries)
    record = audit(forged, key="", code=1).record
    assert (record["first_bad_entry"], record["fault"]["check"]) == (7, "history")


def test_a_what_if_dressed_as_a_rewind_is_faulty(folder):
    true = won_by(1, live())
    entries = copied(true.what_if(6).entries)
    parent = entries[6].cause.opening.parent
    parent.rewind_of = true.id
    audit(folder.log(resealed(entries)), code=1)
    parent.set_aside.add(ruling={"rewind": {"at": 6, "fork_id": entries[6].cause.opening.match_id}})
    assert verdicts(audit(folder.log(resealed(entries)), folder.log(true), code=1))[0] == "faulty"


def test_a_rewind_of_a_what_if_is_a_what_if(folder):
    true = won_by(1, live())
    fork = true.what_if(6).play(2)
    logs = map(folder.log, (true, won_by(2, fork.rewind(8)), fork))
    assert caveats(audit(*logs, receipts=[folder.receipts(true)]).records[1]) == ["what_if"]


def test_a_fork_and_its_parent_bear_on_each_other_up_to_the_fork(folder):
    true = won_by(1, live())
    other = won_by(2, true.copy(5).ruled(note={}).play(2))
    early, late = won_by(2, other.what_if(5)), won_by(2, other.what_if(7))
    audit(folder.log(early), receipts=[folder.receipts(true)])
    for log, kept in ((late, true), (true, late)):
        assert audit(folder.log(log), receipts=[folder.receipts(kept)], code=1).record["first_bad_entry"] == 6
    assert verdicts(audit(*map(folder.log, (true, early, late)), code=1)) == ["faulty", "clean", "faulty"]


def test_a_copy_from_before_a_ruling_is_no_fault_and_says_that_the_log_goes_on(folder):
    match = won_by(1, live())
    early, cut = folder.log(match), folder.log(match.entries[:7])
    ran = audit(early, folder.log(match.ruled(result={"winners": [2]})), cut, code=3)
    assert verdicts(ran) == ["clean", "clean", "incomplete"]
    assert list(map(caveats, ran.records[:2])) == [["earlier_copy"], ["result_by_ruling"]]


def test_a_rewind_beside_a_cut_copy_of_the_match_is_not_confirmed(folder):
    true = won_by(1, live())
    ran = audit(folder.log(won_by(2, true.copy(8).rewind(6))), folder.log(true.entries[:8]), code=3)
    assert caveats(ran.records[0]) == ["superseded_log_absent"]


def test_a_rewind_after_a_restore_is_clean_beside_receipts_of_the_lost_moves(folder):
    lost = live()
    restored = lost.copy(6)
    continued = won_by(1, restored.rewind(6))
    receipts = [folder.receipts(lost), folder.receipts(continued)]
    assert verdicts(audit(folder.log(continued), receipts=receipts)) == ["clean"]
    ran = audit(folder.log(continued), folder.log(restored), receipts=receipts, code=1)
    assert verdicts(ran) == ["clean", "faulty"]


def test_a_log_under_another_key_cannot_frame_an_honest_one(folder):
    true = won_by(1, live())
    imitation = Written.new(key=OTHER_KEY, match_id=true.id).play(6)
    for forged in (won_by(2, imitation.rewind(6, recorded=False)), won_by(2, imitation)):
        logs = folder.log(true), folder.log(forged)
        assert verdicts(audit(*logs, code=1)) == ["clean", "faulty"]
        assert verdicts(audit(*logs, key="", code=1)) == ["incomplete", "incomplete", "faulty"]
        both = audit(*logs, flags=("--json", "--server-key", OTHER_KEY.public.hex()), code=1)
        assert verdicts(both) == ["faulty", "faulty"]


def test_a_stranger_may_fork_a_log_under_a_key_of_their_own(folder):
    true = won_by(1, live())
    audit(folder.log(true), folder.log(won_by(2, true.what_if(6, OTHER_KEY))), key="")


def test_receipts_under_another_key_cannot_frame_a_true_rewind(folder):
    original = live(table="1")
    continued = won_by(1, original.rewind(6))
    log, own = folder.log(continued), folder.receipts(continued, seat=2)
    for match_id in (original.id, new_id()):
        framing = folder.receipts(won_by(1, Written.new(key=OTHER_KEY, match_id=match_id, table="1")))
        ran = audit(log, receipts=[framing, own])
        assert (verdicts(ran), framing.name in ran.err) == (["clean"], True)
        assert verdicts(audit(log, receipts=[framing], key="", code=3)) == ["incomplete"]


def test_edited_receipts_cannot_frame_a_true_rewind(folder):
    original = live()
    imagined = won_by(1, original.copy())
    imagined.entries[-2].signature = OTHER_KEY.sign(b"")
    ran = audit(folder.log(won_by(2, original.rewind(6))), receipts=[folder.receipts(imagined)], code=2)
    assert (verdicts(ran), "proves nothing" in ran.err) == (["clean"], True)


def test_a_match_issued_again_is_known_by_its_players_and_labels(folder):
    true = won_by(1, live(table="1"))
    ada, other = folder.receipts(true), won_by(1, Written.new(("Cy", "Di")))
    beside = {"receipts": [ada, folder.receipts(other)]}
    again = won_by(1, Written.new(("bo", "ADA"), table="1"))
    logs = folder.log(again), folder.log(other)
    assert verdicts(audit(*logs, **beside, code=3)) == ["incomplete", "clean"]
    assert verdicts(audit(*logs, receipts=[ada, folder.receipts(again, seat=1)], code=3))[0] == "incomplete"
    audit(*logs, receipts=[ada, folder.receipts(again, seat=2)])
    for unlike in (Written.new(table="2"), Written.new(("Ada", "Cy"), table="1")):
        audit(folder.log(won_by(1, unlike)), logs[1], **beside)
    friendly, another = won_by(1, live()), won_by(1, live())
    audit(folder.log(friendly), logs[1], receipts=[folder.receipts(another), folder.receipts(other)])


def test_receipts_in_the_operators_folder_do_not_speak_for_a_player(folder, tmp_path):
    ada = folder.receipts(won_by(1, live(table="1"))).rename(tmp_path / "ada.jsonl")
    again = won_by(2, Written.new(table="1"))
    folder.log(again), folder.receipts(again)
    assert verdicts(audit(folder.path, receipts=[ada], code=3)) == ["incomplete"]
    assert caveats(audit(folder.path, key="").record) == ["unknown_key"]


def test_a_folder_lacks_neither_end_of_a_rewind(folder):
    original = live()
    logs = [folder.log(won_by(1, original.rewind(6))), folder.log(original)]
    audit(folder.path)
    for log in logs:
        aside = log.rename(log.with_suffix(".aside"))
        assert verdicts(audit(folder.path, code=3)) == ["incomplete"]
        aside.rename(log)


def test_the_stores_own_key_decides_between_two_logs(folder):
    true = matchctl("simulate", "royal-four-ces", "--option", "max_turns=2", "--json").record["id"]
    imitation = folder.log(won_by(1, Written.new(key=KEY, match_id=true)))
    assert verdicts(audit(true, imitation, key="", code=1)) == ["clean", "faulty"]
