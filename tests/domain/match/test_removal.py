"""The ruling that removes one seat."""

from random import Random

import pytest

from match_api.v1.audit_pb2 import Verdict
from match_api.v1.games_pb2 import Ending, SeatLeft
from match_api.v1.log_pb2 import Cause, Resignation, Ruling
from match_api.v1.service_pb2 import Status
from match_domain.engine.errors import MatchError
from match_domain.games import find_game
from match_domain.log.audit import audit
from match_domain.log.replay import replay, sights
from match_domain.log.signed_match import SignedMatch
from match_domain.match.envelopes import event_in
from match_domain.review.story import Narrator, short_story
from tests.support.forgery import resealed
from tests.support.keyed_match import KeyedMatch
from tests.support.matches import KEY, START, action_cause, finish, join_cause, open_match, plan_for, short
from tests.support.versions import VERSIONS

TABLES = [(*one, seats) for one in VERSIONS for seats in find_game(*one).seat_counts if seats > 2]


class Pod:
    def __init__(self, game="friends", version=1, seats=4, joined=None, **options):
        plan = plan_for(game, seats, rules_version=version, **options)
        plan.clock_seconds = 3600
        self.signed_match, self.log = open_match(plan, Random(0))
        self.match = self.signed_match.match
        for seat in self.match.game.seats if joined is None else joined:
            self.record(join_cause(seat))

    @property
    def entries(self):
        return [sealed.entry for sealed in self.log]

    def record(self, cause, time=START):
        self.log += self.signed_match.record(cause, time)

    def rule(self, time=START, **kind):
        self.record(Cause(ruling=Ruling(organiser="judge", reason="because", **kind)), time)

    def remove(self, seat, time=START):
        self.rule(time, remove={"seat": seat})

    def finish(self):
        entries = finish(self.signed_match, self.log, Random(1))
        assert audit(entries).verdict == Verdict.VERDICT_CLEAN
        return entries


@pytest.mark.parametrize(("game", "version", "seats"), TABLES)
@pytest.mark.parametrize("whom", ["asked", "waiting", "absent"])
def test_the_rest_play_on_and_the_removed_seat_loses(game, version, seats, whom):
    pod = Pod(game, version, seats, joined=range(1, seats) if whom == "absent" else None, **short(game))
    match = pod.match
    seat = min(match.decisions) if whom == "asked" else max(set(match.game.seats) - set(match.decisions), default=seats)
    pod.remove(seat)
    assert SeatLeft(seat=seat) in [event_in(event.full) for event in pod.entries[-1].events]
    assert (match.status, list(match.summary().removed_seats)) == (Status.STATUS_LIVE, [seat])
    for cause in (join_cause(seat), Cause(seat=seat, resignation=Resignation())):
        with pytest.raises(MatchError, match="has left the match"):
            pod.record(cause)
    entries = pod.finish()
    assert seat not in [*match.result.winners, *match.result.drawn, *match.result.voided]
    assert all(replay(entries, viewer).result == match.result for viewer in range(seats + 1))


@pytest.mark.parametrize("joined", [None, [1]])
def test_a_removal_that_leaves_one_ends_the_match_by_ruling(joined):
    pod = Pod(seats=3, joined=joined)
    pod.remove(2)
    pod.remove(3)
    assert (list(pod.match.result.winners), pod.match.result.ending) == ([1], Ending.ENDING_RULING)
    assert pod.match.released
    pod.finish()


def test_a_resignation_after_a_removal_still_ends_the_match_by_resignation():
    pod = Pod(seats=3)
    pod.remove(2)
    pod.record(Cause(seat=3, resignation=Resignation()))
    assert pod.match.result.ending == Ending.ENDING_RESIGNATION


def test_a_pause_goes_on_and_the_others_get_fresh_clocks():
    pod = Pod("rex")
    (asked,) = pod.match.decisions
    pod.rule(START + 5000, pause={})
    pod.remove(asked % 4 + 1, START + 9000)
    assert (pod.match.status, pod.match.clocks.next_deadline()) == (Status.STATUS_PAUSED, None)
    pod.rule(START + 60_000, resume={})
    assert pod.match.clocks.deadlines == {asked: START + 60_000 + 3_600_000}


def test_an_answer_to_a_decision_from_before_the_removal_is_stale():
    pod = Pod("rex")
    (asked,) = pod.match.decisions
    answer = action_cause(pod.match, asked, pod.match.legal_actions(asked)[0])
    pod.remove(asked % 4 + 1)
    with pytest.raises(MatchError) as refusal:
        pod.record(answer)
    assert refusal.value.reason == "STALE_DECISION"


def test_a_seat_that_waits_for_its_new_ticket_can_be_removed():
    pod = Pod(**short("friends"))
    pod.rule(reseat={"seat": 2})
    pod.remove(2)
    assert pod.match.awaited == []
    pod.finish()


@pytest.mark.parametrize(
    ("seats", "before", "seat", "words"),
    [
        (2, {"note": {}}, 1, "Rule on the result"),
        (3, {"note": {}}, 0, "no seat 0"),
        (3, {"note": {}}, 4, "no seat 4"),
        (3, {"remove": {"seat": 2}}, 2, "already left"),
        (3, {"result": {"winners": [1]}}, 2, "has ended"),
    ],
)
def test_a_removal_that_cannot_be_made_is_refused(seats, before, seat, words):
    pod = Pod(seats=seats)
    pod.rule(**before)
    number = pod.match.number
    with pytest.raises(MatchError, match=words):
        pod.remove(seat)
    assert pod.match.number == number


@pytest.mark.parametrize(("kept", "removed"), [(0, []), (1, []), (2, []), (3, [2])])
def test_a_rewind_undoes_a_removal_unless_it_keeps_all_its_entries(kept, removed):
    pod = Pod(**short("friends"))
    at = pod.match.number + kept
    pod.remove(2)
    entries = pod.entries
    pod.rule(rewind={"at": at, "fork_id": "f" * 16})
    fork, log = pod.signed_match.rewound(entries, pod.entries[-1].cause.ruling, bytes(32), START)
    assert (list(fork.match.summary().removed_seats), 2 in fork.match.awaited) == (removed, not removed)
    assert audit(finish(fork, log, Random(1))).verdict == Verdict.VERDICT_CLEAN


def test_the_story_does_not_say_that_the_seat_resigned():
    pod = Pod()
    pod.remove(2)
    seen = sights(pod.entries, 0)
    narrator = Narrator(seen[0])
    story = short_story([narrator.tell(sight) for sight in seen][-3:])
    assert [passage.line.text for passage in story][:3] == [
        'An organiser (judge) removes Indigo from the match: "because".',
        "Indigo leaves by that ruling.",
        "Indigo is out, and the others play on.",
    ]


@pytest.mark.parametrize(
    ("joined", "kinds"),
    [(None, ["reseat", "join", "resignation"]), ([1, 3, 4], ["reseat", "resignation"])],
)
def test_a_removal_is_logged_in_causes_that_the_first_release_knows(joined, kinds):
    pod = Pod(joined=joined)
    before = pod.match.number
    pod.remove(2)
    causes = [entry.cause for entry in pod.entries[before:]]
    assert [cause.ruling.WhichOneof("kind") or cause.WhichOneof("kind") for cause in causes] == kinds
    assert causes[0].ruling.reason == "Removed from the match: because"


def test_a_log_that_holds_the_request_itself_is_faulty():
    pod = Pod()
    pod.rule(note={})
    *before, last = pod.entries
    last.cause.ruling.remove.seat = 2
    assert audit(resealed([*before, last])).fault.check == "actions"


@pytest.mark.parametrize(
    ("ruling", "words"),
    [
        (Ruling(reason="Removed from the match: no", reseat={"seat": 2}), "a removal only"),
        (Ruling(reason="x" * 477, remove={"seat": 2}), "1 to 476 characters"),
    ],
)
def test_a_reason_that_would_not_read_back_is_refused(ruling, words):
    ruling.organiser = "judge"
    with pytest.raises(MatchError, match=words):
        Pod().record(Cause(ruling=ruling))


def test_the_audit_names_the_removal_and_still_notices_a_seat_that_is_played_on_after_one():
    played = KeyedMatch.of("friends", seats=4)
    played.seat_all()
    (seat, *_), at = played.match.decisions, played.match.number
    played.rule(remove={"seat": seat})
    report = audit(played.entries, server_key=KEY.public)
    assert (list(report.signed_seats), [one.kind for one in report.caveats]) == ([1, 2, 3, 4], ["removed_by_ruling"])
    dishonest = SignedMatch(played.entries[0].cause.opening, played.signed_match.seeds, lambda _: KEY)
    log = [dishonest.follow(entry) for entry in played.entries[: at + 2]]
    log += dishonest.record(action_cause(dishonest.match, seat, dishonest.match.legal_actions(seat)[0]), START)
    assert {"unsigned_seats", "reseated"} <= {one.kind for one in audit([one.entry for one in log]).caveats}
