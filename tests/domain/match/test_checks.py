"""What an action is checked against."""

from random import Random

import pytest

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_api.v1.audit_pb2 import Verdict
from match_domain.engine.errors import MatchError
from match_domain.engine.playing_cards import SUITS
from match_domain.log.audit import audit
from tests.support.matches import START, action_cause, join_cause, open_match, plan_for, snapshot

UNKNOWN_FIELD = b"\xf8\x07\x01"
FIRST, SECOND = (pb.ChooseSuit(suit=suit) for suit in SUITS[:2])


class Table:
    """One seat has taken the first suit, and the other is asked for its own."""

    def __init__(self):
        self.signed_match, self.log = open_match(plan_for("royal-four-ces"), Random(0))
        self.match = self.signed_match.match
        for seat in (1, 2):
            self.record(join_cause(seat))
        self.record(self.cause(FIRST))

    def cause(self, action):
        (seat,) = self.match.decisions
        return action_cause(self.match, seat, action)

    def record(self, cause, legal=None):
        self.log += self.signed_match.record(cause, START, legal)
        return [sealed.entry for sealed in self.log]

    def refusal(self, cause, legal=None):
        before = snapshot(self.match)
        with pytest.raises(MatchError) as caught:
            self.record(cause, legal)
        assert snapshot(self.match) == before
        return caught.value


def test_a_list_that_is_given_spares_the_listing_and_changes_no_byte(monkeypatch):
    plain, spared = Table(), Table()
    monkeypatch.setattr(spared.match, "legal_actions", lambda _: pytest.fail("the actions were listed again"))
    assert spared.record(spared.cause(SECOND), [SECOND]) == plain.record(plain.cause(SECOND))


@pytest.mark.parametrize("legal", [[SECOND], []])
def test_an_action_that_the_list_lacks_is_refused_in_the_same_words(legal):
    table = Table()
    refusal = table.refusal(table.cause(FIRST), legal)
    assert (refusal.reason, str(refusal)) == ("ILLEGAL_ACTION", str(table.refusal(table.cause(FIRST))))


def test_a_list_excuses_no_other_check():
    table = Table()
    stale = table.cause(SECOND)
    stale.action.decision -= 1
    assert table.refusal(stale, [SECOND]).reason == "STALE_DECISION"


def test_an_audit_finds_an_action_that_a_wrong_list_let_in():
    table = Table()
    entries = table.record(table.cause(FIRST), [FIRST])
    report = audit(entries, seeds=table.signed_match.seeds)
    assert (report.verdict, report.fault.check, report.fault.entry) == (Verdict.VERDICT_FAULTY, "actions", len(entries))


@pytest.mark.parametrize("depth", range(4))
def test_an_unknown_field_is_refused_at_any_depth_of_an_action(depth):
    table = Table()
    cause = table.cause(SECOND)
    choice = cause.action.choice
    (cause.action, choice, choice.royal_four_ces, choice.royal_four_ces.choose_suit)[depth].MergeFromString(
        UNKNOWN_FIELD
    )
    assert table.refusal(cause).reason == table.refusal(cause, [SECOND]).reason == "MALFORMED_ACTION"
