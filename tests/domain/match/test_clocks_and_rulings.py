"""Clocks and rulings with time passed in, so nothing here waits."""

from random import Random

import pytest

from match_api.v1.audit_pb2 import Verdict
from match_api.v1.games_pb2 import Ending
from match_api.v1.log_pb2 import Cause, Outage, Ruling, Timeout
from match_api.v1.service_pb2 import Status
from match_domain.engine.errors import MatchError
from match_domain.log.audit import audit
from match_domain.log.replay import replay
from match_domain.log.signed_match import SignedMatch
from match_domain.match.checks import due_timeout
from match_domain.match.clocks import timestamp
from tests.support.forgery import resealed
from tests.support.matches import KEY, START, action_cause, copied, finish, join_cause, open_match, plan_for
from tests.support.versions import every_version


class Timed:
    """A match with a 10-second clock. Times are seconds from its opening."""

    def __init__(self, game="royal-four-ces", clock=10, hold=False, join=True, rules_version=1):
        plan = plan_for(game, rules_version=rules_version)
        plan.clock_seconds, plan.hold = clock, hold
        self.signed_match, self.log = open_match(plan, Random(0))
        self.match = self.signed_match.match
        for seat in self.match.game.seats if join else ():
            self.record(join_cause(seat), 0)

    @property
    def entries(self):
        return [sealed.entry for sealed in self.log]

    @property
    def seat(self):
        return min(self.match.decisions)

    @property
    def deadline(self):
        return (self.match.clocks.deadline(self.seat) - START) / 1000

    def record(self, cause, time):
        self.log += self.signed_match.record(cause, START + round(time * 1000))

    def act(self, time):
        self.record(action_cause(self.match, self.seat, self.match.legal_actions(self.seat)[0]), time)

    def time_out(self):
        time = self.deadline
        self.record(Cause(seat=self.seat, timeout=due_timeout(self.match, self.seat, START + round(time * 1000))), time)

    def rule(self, time=0, **kind):
        self.record(Cause(ruling=Ruling(organiser="judge", reason="because", **kind)), time)

    def refuses(self, reason, attempt, *arguments, **named):
        before = self.match.number
        with pytest.raises(MatchError) as refusal:
            attempt(*arguments, **named)
        assert (refusal.value.reason, self.match.number) == (reason, before)


def test_an_action_lands_before_its_deadline_and_a_timeout_from_then_on_but_never_both():
    table = Timed()
    seat = table.seat
    timeout = Cause(seat=seat, timeout=Timeout(decision=3, deadline=timestamp(START + 10_000)))
    late = action_cause(table.match, seat, table.match.legal_actions(seat)[0])
    table.refuses("BAD_REQUEST", table.record, timeout, 9.999)
    table.refuses("TOO_LATE", table.record, late, 10)
    table.record(timeout, 10)
    table.refuses("STALE_DECISION", table.record, late, 9.999)
    table = Timed()
    table.record(late, 9.999)
    table.refuses("BAD_REQUEST", table.record, timeout, 10)
    assert table.deadline == 19.999


@every_version
def test_g7_timeouts_play_the_default_and_the_third_in_a_row_forfeits(game, version):
    table = Timed(game, rules_version=version)
    while not table.match.over:
        table.time_out()
    timeouts = [entry.cause.seat for entry in table.entries if entry.cause.HasField("timeout")]
    assert table.match.result.ending == Ending.ENDING_TIME
    assert all(timeouts.count(seat) == 3 for seat in table.match.resigned)
    assert audit(table.entries).verdict == Verdict.VERDICT_CLEAN
    assert replay(table.entries, 1).result == table.match.result


def test_an_action_starts_the_count_of_timeouts_again():
    table = Timed()
    table.act(1)
    table.act(2)
    table.rule(2, add_time={"seat": 2, "seconds": 3600})
    for _ in range(3):
        table.time_out()
        table.time_out()
        table.act(table.deadline - 1)
    assert not table.match.over


def test_a_pause_stops_the_clock_and_refuses_actions():
    table = Timed()
    table.rule(4, pause={})
    assert (table.match.status, table.match.summary().HasField("next_deadline")) == (Status.STATUS_PAUSED, False)
    table.refuses("MATCH_PAUSED", table.act, 5)
    table.refuses("RULING_IMPOSSIBLE", table.rule, 5, pause={})
    table.rule(100, resume={})
    assert table.deadline == 106


def test_a_decision_that_opens_during_a_pause_gets_its_whole_time():
    table = Timed(join=False)
    table.rule(1, pause={})
    table.record(join_cause(1), 20)
    table.record(join_cause(2), 30)
    table.rule(50, resume={})
    assert table.deadline == 60


def test_added_time_goes_to_the_open_decision_or_the_next_one():
    table = Timed()
    table.rule(1, add_time={"seconds": 5})
    assert table.deadline == 15
    table.act(2)
    assert table.deadline == 17
    table.act(3)
    assert table.deadline == 13


def test_an_outage_is_made_good_once_however_often_it_is_found():
    table, outage = Timed(), Cause(outage=Outage(since=timestamp(START + 4000)))
    table.record(outage, 60)
    assert table.deadline == 66
    table.record(outage, 61)
    assert table.deadline == 67
    table.refuses("BAD_REQUEST", table.record, outage, 61)


@pytest.mark.parametrize(("number", "seconds"), [(4, 9), (5, -9)], ids=["a late action", "an early timeout"])
def test_an_audit_catches_a_clock_that_was_not_kept(number, seconds):
    table = Timed()
    table.act(1)
    table.time_out()
    forged = copied(table.entries)
    forged[number - 1].time.seconds += seconds
    fault = audit(resealed(forged)).fault
    assert (fault.entry, fault.check) == (number, "clocks")


def test_a_no_show_is_ruled_before_play_starts():
    table = Timed(join=False)
    table.rule(result={"winners": [2]})
    assert (table.match.result.ending, table.match.released) == (Ending.ENDING_RULING, True)
    assert audit(table.entries).verdict == Verdict.VERDICT_CLEAN


def test_the_result_of_play_stays_beside_every_later_ruled_one():
    table = Timed(clock=0)
    finish(table.signed_match, table.log, Random(0))
    in_play = table.match.result
    table.rule(result={"drawn": [1, 2]})
    table.rule(result={"voided": [2, 1]})
    report = audit(table.entries)
    assert (report.verdict, report.overruled_result, report.result.voided) == (Verdict.VERDICT_CLEAN, in_play, [1, 2])
    assert len(report.interventions) == 2


def test_a_hold_keeps_the_seed_until_it_is_released():
    table = Timed(hold=True)
    table.rule(result={"winners": [1]})
    assert (table.match.released, audit(table.entries).checks[-1].detail) == (False, "the log is on hold")
    table.refuses("BAD_REQUEST", table.record, table.signed_match.reveal(), 0)
    table.refuses("NOT_RELEASED", SignedMatch.fork, table.entries, 3, False, "f" * 16, bytes(32), KEY, START)
    table.rule(release={})
    assert audit(table.entries).verdict == Verdict.VERDICT_CLEAN


def test_a_reseated_seat_joins_again_and_its_new_entropy_moves_no_dice():
    steady, reseated = Timed(clock=0), Timed(clock=0)
    seat = reseated.seat
    reseated.rule(reseat={"seat": seat})
    reseated.refuses("MATCH_WAITING", reseated.act, 0)
    again = join_cause(seat)
    again.join.entropy = b"a second thought"
    reseated.record(again, 0)
    for table in (steady, reseated):
        for _ in range(40):
            table.act(0)
    assert [entry.draws for entry in reseated.entries[-40:]] == [entry.draws for entry in steady.entries[-40:]]


@pytest.mark.parametrize(
    ("reason", "kind"),
    [
        ("BAD_REQUEST", {}),
        ("RULING_IMPOSSIBLE", {"resume": {}}),
        ("RULING_IMPOSSIBLE", {"release": {}}),
        ("RULING_IMPOSSIBLE", {"add_time": {"seconds": 5}}),
        ("BAD_REQUEST", {"reseat": {"seat": 3}}),
        ("BAD_REQUEST", {"result": {"winners": [1], "drawn": [1]}}),
        ("NO_SUCH_ENTRY", {"rewind": {"at": 4, "fork_id": "f" * 16}}),
    ],
)
def test_a_ruling_that_does_not_fit_is_refused(reason, kind):
    table = Timed(clock=0)
    table.refuses(reason, table.rule, **kind)
