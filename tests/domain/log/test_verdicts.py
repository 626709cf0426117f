"""Findings for single logs, and the verdict on a set of them."""

import pytest

from match_domain.log.evidence import Evidence
from match_domain.log.receipts import Receipts
from match_domain.log.verdicts import Finding, SetVerdict
from tests.support.matches import KEY, played, short

LOG = played("rex", **short("rex"))
ID = LOG[0].cause.opening.match_id
OTHER_KEY = bytes(32)


@pytest.mark.parametrize(
    ("evidence", "verdict", "known_from"),
    [
        (Evidence(), "clean", ""),
        (Evidence(own_keys=[OTHER_KEY]), "clean", ""),
        (Evidence(own_keys=[KEY.public]), "clean", "own"),
        (Evidence(server_keys=[OTHER_KEY, KEY.public]), "clean", "flag"),
        (Evidence(server_keys=[OTHER_KEY], own_keys=[KEY.public]), "faulty", "flag"),
    ],
)
def test_only_keys_that_are_given_are_insisted_on(evidence, verdict, known_from):
    finding = evidence.finding_for_stored(ID[:6], LOG)
    assert (finding.verdict, finding.key_known_from) == (verdict, known_from)


def test_a_log_that_is_kept_under_another_id_is_faulty():
    assert "that of another match" in Evidence().finding_for_stored(ID[::-1], LOG).report.fault.problem


def test_receipts_of_no_log_in_the_set_are_a_problem_unless_a_log_could_not_be_read():
    whole = SetVerdict([Receipts("seat1.jsonl", ID[::-1])])
    whole.add(Evidence().finding_for_stored(ID, LOG))
    (problem,) = whole.problems
    assert (ID[::-1] in problem, whole.tally, whole.verdicts) == (True, {"clean": 1}, {"clean", "unreadable"})
    whole.add(Finding(error="It is cut short."))
    assert (whole.problems, whole.tally) == ([], {"clean": 1, "unreadable": 1})
