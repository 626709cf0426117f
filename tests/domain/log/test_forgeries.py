from functools import cache
from random import Random

import pytest

from match_api.v1.audit_pb2 import CheckStatus, Verdict
from match_api.v1.log_pb2 import Cause, Entry, Resignation
from match_domain.engine.errors import MatchError
from match_domain.log.audit import audit
from match_domain.log.chain import BrokenChainError, Chain, Sealed
from match_domain.log.keys import SigningKey
from match_domain.log.signed_match import SignedMatch
from tests.support.forgery import first_event, resealed
from tests.support.matches import KEY, START, copied, join_cause, parts_of, played


@cache
def honest():
    return played("royal-four-ces", seed=1)


@cache
def short_log():
    """Setup, two turns with strikes and a clash, a fork, a resignation and the reveal."""
    signed_match, log = SignedMatch.fork(honest(), 47, False, "f" * 16, b"s" * 32, KEY, START)
    for cause in (join_cause(1), join_cause(2), Cause(seat=1, command_id="last", resignation=Resignation())):
        log += signed_match.record(cause, START)
    return [sealed.entry for sealed in log]


def caught(entries, **known):
    report = audit(entries, **known)
    assert (report.verdict, report.holds_to) == (Verdict.VERDICT_FAULTY, report.fault.entry - 1)
    return report.fault.entry, report.fault.check


def changed(value):
    if isinstance(value, bytes):
        return bytes([value[0] ^ 1]) + value[1:]
    if isinstance(value, bool):
        return not value
    return value + "x" if isinstance(value, str) else value + 1


def each_single_change(entry):
    """Copies of an entry, each with one value changed or one field dropped."""
    for index, part in enumerate(parts_of(entry)):
        for field, value in part.ListFields():
            places = () if field.message_type else range(len(value)) if field.is_repeated else [None]
            for place in ["drop", *places]:
                copy = Entry.FromString(entry.SerializeToString())
                target = list(parts_of(copy))[index]
                if place == "drop":
                    target.ClearField(field.name)
                elif place is None:
                    setattr(target, field.name, changed(value))
                else:
                    getattr(target, field.name)[place] = changed(value[place])
                yield copy


def test_the_logs_that_are_forged_here_are_clean():
    assert audit(honest()).verdict == audit(short_log()).verdict == Verdict.VERDICT_CLEAN
    assert resealed(honest()) == honest()


@pytest.mark.parametrize("share", range(4))
@pytest.mark.slow
def test_changing_any_one_value_is_caught_at_its_entry(share):
    log = short_log()
    for index in range(share, len(log), 4):
        for forged in each_single_change(log[index]):
            assert caught([*log[:index], forged, *log[index + 1 :]])[0] == index + 1


def test_dropping_swapping_or_repeating_any_entry_is_caught_at_its_place():
    log = short_log()
    for index in range(len(log) - 1):
        before, after = log[:index], log[index + 2 :]
        this, following = log[index : index + 2]
        assert caught([*before, following, *after]) == (index + 1, "chain")
        assert caught([*before, following, this, *after]) == (index + 1, "chain")
        assert caught([*before, this, this, following, *after]) == (index + 2, "chain")
    assert caught([*log, log[-1]]) == (len(log) + 1, "chain")


def test_a_log_that_stops_early_is_incomplete_and_says_what_was_not_checked():
    for length in (1, 40, len(honest()) - 1):
        report = audit(honest()[:length])
        gaps = {check.name for check in report.checks if check.status == CheckStatus.CHECK_STATUS_INCOMPLETE}
        assert (report.verdict, report.holds_to) == (Verdict.VERDICT_INCOMPLETE, length)
        assert gaps == ({"result"} if length == 1 else {"dice", "result"})


def test_a_chain_rebuilt_without_the_key_is_caught_by_the_signatures():
    thief = SigningKey(b"t" * 32)
    assert caught(resealed(honest(), thief)) == (1, "signatures")
    log = copied(honest())
    log[0].cause.opening.server_key = thief.public
    assert caught(resealed(log, thief), server_key=KEY.public) == (1, "signatures")


@pytest.mark.parametrize("number", [2, 47, 48, 49, 52])
def test_one_bad_signature_is_caught_though_all_that_follows_is_signed_over_it(number):
    log, chain = copied(short_log()), Chain()
    for entry in log:
        chain.seal(entry, SigningKey(b"t" * 32) if entry.number == number else KEY)
    assert caught(log) == (number, "signatures")


def test_an_entry_that_was_changed_is_blamed_for_that_and_not_for_breaking_a_rule():
    log = copied(honest())
    log[30].cause.action.decision += 1
    assert (caught(log), caught(resealed(log))) == ((31, "chain"), (31, "actions"))


def roll(log):
    entry, _, rolled = first_event(log, "RangeStrikeRolled")
    rolled.roll = entry.draws[0].value = rolled.roll % 8 + 1
    return entry, "dice"


def roll_in_the_event_only(log):
    entry, _, rolled = first_event(log, "FieldDieRolled")
    rolled.roll = rolled.roll % 6 + 1
    return entry, "events"


def extra_draw(log):
    log[30].draws.add(purpose="card", bound=2, value=1)
    return log[30], "dice"


def illegal_move(log):
    entry, _, moved = first_event(log, "CardMoved")
    moved.target = entry.cause.action.choice.royal_four_ces.move.target = "f4"
    return entry, "actions"


def move_out_of_turn(log):
    entry, _, moved = first_event(log, "CardMoved")
    moved.seat = entry.cause.seat = 3 - moved.seat
    return entry, "actions"


def clash_result(log):
    entry, _, clash = first_event(log, "FieldClash")
    fell = entry.events[1].full.royal_four_ces.card_fell
    fell.seat, fell.space = clash.attacker.seat, clash.attacker.space
    fell.card.CopyFrom(clash.attacker.card)
    del entry.events[2:]
    return entry, "events"


def card_shown_to_the_wrong_seat(log):
    entry, event, drawn = first_event(log, "CardsDrawn")
    event.audience.seats.append(3 - drawn.seat)
    return entry, "events"


def card_in_the_public_form(log):
    entry, event, _ = first_event(log, "CardPlaced")
    event.public.CopyFrom(event.full)
    return entry, "events"


def winner(log):
    entry, _, ended = first_event(log, "MatchEnded")
    ended.winners[0] = 3 - ended.winners[0]
    return entry, "result"


def early_end(log):
    log[50].events.append(first_event(log, "MatchEnded")[1])
    return log[50], "result"


def another_seed(log):
    log[-1].cause.reveal.seeds[0] = bytes(32)
    return log[-1], "dice"


def entropy_replaced(log):
    log[1].cause.join.entropy = bytes(16)
    return log[2], "dice"


def early_reveal(log):
    log[40].CopyFrom(log[-1])
    return log[40], "actions"


def backdated(log):
    log[40].time.seconds -= 3600
    return log[40], "clocks"


def impossible_board(log):
    log[0].cause.opening.setup.materials.royal_four_ces.rows[3] = "#" * 12
    return log[0], "actions"


@pytest.mark.parametrize(
    "forge",
    [
        roll,
        roll_in_the_event_only,
        extra_draw,
        illegal_move,
        move_out_of_turn,
        clash_result,
        card_shown_to_the_wrong_seat,
        card_in_the_public_form,
        winner,
        early_end,
        another_seed,
        entropy_replaced,
        early_reveal,
        backdated,
        impossible_board,
    ],
)
def test_a_server_with_the_real_key_and_a_rebuilt_chain_is_caught(forge):
    log = copied(honest())
    entry, check = forge(log)
    number = next(number for number, one in enumerate(log, 1) if one is entry)
    assert caught(resealed(log), server_key=KEY.public) == (number, check)


def test_a_fault_says_what_was_expected_and_what_was_found():
    log = copied(honest())
    card_shown_to_the_wrong_seat(log)
    fault = audit(resealed(log)).fault
    assert "shown to seat 1;" in fault.expected
    assert "shown to seat 1 and seat 2;" in fault.found


@pytest.mark.slow
def test_no_resealed_change_to_a_draw_or_an_event_is_clean_or_crashes_the_audit():
    log, rng = short_log(), Random(0)
    changes = [(index, forged) for index, entry in enumerate(log) for forged in each_single_change(entry)]
    for index, forged in rng.sample(changes, 300):
        try:
            report = audit(resealed([*log[:index], forged, *log[index + 1 :]]))
        except MatchError as error:
            assert error.reason == "NEWER_FORMAT"  # noqa: PT017
            continue
        if (forged.draws, forged.events) != (log[index].draws, log[index].events):
            assert (report.verdict, report.fault.entry) == (Verdict.VERDICT_FAULTY, index + 1)


def test_a_later_rules_version_is_an_error_and_no_fault():
    log = copied(honest())
    log[0].cause.opening.rules_version = 99
    with pytest.raises(MatchError, match="version 99 of the rules"):
        audit(resealed(log))


def test_a_viewer_notices_at_once_when_it_is_shown_another_card_than_was_logged():
    chain = Chain()
    updates = [Sealed.of(entry, 2).update(1) for entry in honest()[:3]]
    updates[2].sight.events[1].royal_four_ces.cards_drawn.cards[0].suit ^= 7
    chain.accept_update(updates[0], 1)
    chain.accept_update(updates[1], 1)
    with pytest.raises(BrokenChainError, match="Entry 3: What was shown is not what was logged"):
        chain.accept_update(updates[2], 1)


@pytest.mark.parametrize("number", [5, 63, 64, 65])
def test_of_two_faults_the_earlier_is_named_though_the_rules_meet_the_later_one_first(number):
    entries = copied(honest())
    entries[number].cause.action.decision += 1000
    entries = resealed(entries)
    assert caught(entries) == (number + 1, "actions")
    entries[number - 1].salt = changed(entries[number - 1].salt)
    assert caught(entries) == (number, "chain")
