"""The round in files/, and each forgery of it."""

import shutil
from itertools import permutations

import pytest

from tests.cli.commands.disputes import audits
from tests.cli.commands.disputes.audits import FILES, caveats, verdicts
from tests.support.processes import matchctl

ROUND = ["published/logs/table-1.jsonl", "published/logs/table-2.jsonl"]
REWOUND = ["true-rewind/rewound.jsonl", "true-rewind/continued.jsonl"]
ADA, EVE, RESULTS = "winner-receipts.jsonl", "true-rewind/receipts", "published/results.csv"


@pytest.fixture(autouse=True)
def _in_the_folder(monkeypatch):
    monkeypatch.chdir(FILES)


def audit(*logs, **options):
    return audits.audit(*logs, key=(FILES / "server-key.txt").read_text(), **options)


@pytest.mark.parametrize(
    ("logs", "receipts", "left_unproved"),
    [
        (["played.jsonl"], [ADA], [[]]),
        (["played.jsonl", ROUND[0]], [], [[], []]),
        (ROUND, [RESULTS], [[], []]),
        (["published"], [], [[], []]),
        (REWOUND, [EVE], [[], []]),
        (REWOUND[1:], [EVE], [["superseded_log_absent"]]),
        (REWOUND[:1], [], [["continuation_absent"]]),
        (["what-if.jsonl"], [ADA], [["unsigned_seats", "what_if"]]),
    ],
)
def test_the_true_files_are_clean(logs, receipts, left_unproved):
    assert list(map(caveats, audit(*logs, receipts=receipts).records)) == left_unproved


@pytest.mark.parametrize("more", [[], ["invented-rewind-results.csv"]])
def test_the_winners_receipts_expose_an_invented_rewind(more):
    record = audit("invented-rewind.jsonl", receipts=[ADA, *more], code=1).record
    assert (record["first_bad_entry"], record["fault"]["check"]) == (8, "receipts")
    assert ADA in record["fault"]["problem"]


def test_the_finished_log_exposes_an_invented_rewind():
    assert verdicts(audit("played.jsonl", "invented-rewind.jsonl", code=1)) == ["incomplete", "faulty"]
    assert verdicts(audit("invented-rewind.jsonl", "played.jsonl", code=1)) == ["faulty", "incomplete"]


@pytest.mark.parametrize("more", [[], ["reissued-results.csv"]])
@pytest.mark.parametrize("beside", [[], ["what-if.jsonl"]])
def test_a_match_that_was_issued_again_is_incomplete_beside_the_winners_receipts(more, beside):
    record = audit("reissued.jsonl", *beside, receipts=[ADA, *more], code=3).records[0]
    (unsettled,) = [check for check in record["checks"] if check["status"] != "passed"]
    assert (record["verdict"], ADA in unsettled["detail"]) == ("incomplete", True)


def test_an_id_has_one_history():
    ran = audit("played.jsonl", "same-id.jsonl", code=1)
    assert [record["first_bad_entry"] for record in ran.records] == [8, 8]
    assert "2 logs: 2 faulty." in audit("played.jsonl", "same-id.jsonl", code=1, flags=()).out
    assert verdicts(audit("played.jsonl", "same-id.jsonl", receipts=[ADA], code=1)) == ["clean", "faulty"]


@pytest.mark.parametrize("logs", list(permutations(["played.jsonl", "invented-rewind.jsonl"])))
def test_a_match_and_its_invented_rewind_are_not_both_imported(logs):
    assert "cannot both be true" in matchctl("import", *logs, code=2).err
    assert [record["type"] for record in matchctl("results", "--json").records].count("result") == 1


@pytest.mark.parametrize("logs", list(permutations(REWOUND)))
def test_a_true_rewind_is_imported_and_counts_once(logs):
    matchctl("import", *logs)
    assert [record["type"] for record in matchctl("results", "--json").records].count("result") == 1


def test_a_changed_winner_is_a_fault_of_the_results_and_not_of_the_log():
    ran = audit(*ROUND, receipts=["results-winner-changed.csv"], code=1)
    assert verdicts(ran) == ["clean", "clean", "faulty"]
    assert (caveats(ran.records[0]), ran.records[2]["name"]) == (["results_differ"], "results-winner-changed.csv")
    assert "result_1 is 'loss', and the log gives 'win'" in ran.records[2]["error"]


def test_a_row_with_no_log_is_named_and_makes_a_folder_incomplete(tmp_path):
    assert "11b656dc514d74a1" in audit(ROUND[0], receipts=[RESULTS], flags=()).out
    assert "11b656dc514d74a1" in audit(ROUND[0], receipts=[RESULTS]).err
    published = shutil.copytree("published", tmp_path / "published")
    for log in (published / "logs").iterdir():
        log.unlink()
        assert verdicts(audit(published, code=3))[-1] == "incomplete"


def test_receipts_that_bear_on_no_log_are_named():
    assert "continued.jsonl" in audit("played.jsonl", receipts=[ADA, EVE], flags=()).out
