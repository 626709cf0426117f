"""Findings for single logs, and the verdict on a set of them."""

import pytest

from match_domain.log.evidence import Evidence
from match_domain.log.findings import Finding
from match_domain.log.receipts import Receipts
from match_domain.log.verdicts import SetVerdict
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


def judged(*findings):
    whole = SetVerdict(Evidence(receipts=[Receipts("seat1.jsonl", ID[::-1])]))
    for finding in findings:
        whole.add(finding)
    assert list(whole.judged()) == list(findings)
    return whole.tally, [remark.verdict for remark in whole.remarks if ID[::-1] in remark.text]


def test_receipts_of_no_log_in_the_set_are_named_and_are_a_wrong_call_unless_a_log_could_not_be_read():
    read = Evidence().finding_for_stored(ID, LOG)
    assert judged(read) == ({"clean": 1}, ["clean", "unreadable"])
    assert judged(read, Finding(error="It is cut short.")) == ({"clean": 1, "unreadable": 1}, ["clean"])
