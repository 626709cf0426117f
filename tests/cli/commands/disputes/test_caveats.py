"""What a verdict says besides its one word."""

import pytest

from match_api.v1.log_pb2 import Cause, Resignation
from matchctl.files.results import result_rows, rows_as_csv
from tests.cli.commands.disputes.audits import audit, caveats
from tests.support.matches import join_cause
from tests.support.operator import Written
from tests.support.processes import matchctl


def test_a_verdict_says_who_won(folder):
    match = Written.new().play(2).resign(1)
    log = folder.log(match)
    assert audit(log, flags=()).out.startswith(f"{log}: clean, all 7 entries hold. Bo wins by resignation.\n")
    assert "wins" not in audit(log, key="0" * 64, flags=(), code=1).out


def test_a_result_that_was_ruled_with_no_move_played_says_so(folder):
    said = audit(folder.log(Written.new().ruled(result={"winners": [1]})), flags=()).out
    assert "Ada wins by ruling. No move was played." in said
    assert "Caveat: The result is an organiser's ruling" in said
    assert "0 actions" not in said


def test_a_summary_of_many_logs_has_each_ones_caveats():
    ids = [one["id"] for one in matchctl("simulate", "4789", "-n", 2, "--option", "max_turns=1", "--json").records]
    matchctl("rule", "result", ids[0], "--win", 1, "--reason", "Appeal")
    _, unruled, ruled = matchctl("audit", "--all").out.replace(ids[0], ids[1]).split(ids[1])
    assert [text.count("Caveat:") for text in (unruled, ruled)] == [1, 3]
    assert caveats(matchctl("audit", ids[0], "--json").record) == ["unsigned_seats", "result_by_ruling", "local_ruling"]


def test_only_a_given_key_or_a_players_receipts_say_whose_log_it_is(folder):
    match = Written.new().play(2).resign(1)
    log, results = folder.log(match), folder.write("results.csv", rows_as_csv(result_rows([match.summary()])))
    for receipts, left in (([], ["unknown_key"]), ([results], ["unknown_key"]), ([folder.receipts(match)], [])):
        assert caveats(audit(log, receipts=receipts, key="").record) == left


@pytest.mark.parametrize("same_key", [False, True])
def test_whoever_takes_a_seat_after_a_reseat_may_be_someone_else(folder, same_key):
    match = Written.new().play(4).ruled(reseat={"seat": 1})
    if same_key:
        match.rng.seed(1)
    match.add(join_cause(1))
    match.add(Cause(seat=1, resignation=Resignation(after=len(match.log))))
    assert caveats(audit(folder.log(match)).record) == ["reseated"] * (not same_key)


def test_a_reseat_that_a_rewind_set_aside_is_still_one(folder):
    continued = Written.new().play(4).ruled(reseat={"seat": 1}).rewind(6).play(1).resign(1)
    assert "reseated" in caveats(audit(folder.log(continued)).record)


def test_the_servers_own_audit_has_caveats_during_play_and_after(server):
    match_id = server.organiser.create_match("4789", hold=True).match.id
    for ruling in (("result", "--draw", "all"), ("release",)):
        matchctl("rule", *ruling, match_id, "--reason", "Agreed", env=server.env)
        assert [one.kind for one in server.organiser.audit(match_id).caveats] == ["unknown_key", "result_by_ruling"]
        record = matchctl("audit", match_id, "--json", env=server.env, code=None).record
        assert caveats(record) == ["unknown_key", "result_by_ruling"]


def test_a_faulty_log_has_no_caveats(folder):
    assert audit(folder.log(Written.new().ruled(result={})), key="0" * 64, code=1).record["caveats"] == []
