from types import SimpleNamespace

from match_domain.engine.questions import Question, open_questions

STATE = SimpleNamespace(phase="play", hands={1: ["ace"], 2: ["two", "three"]})


def hand(state, seat):
    return state.hands[seat]


def asked(*questions):
    found = open_questions({"play": questions}, STATE)
    return {seat: (question.word, listed) for seat, (question, listed) in found.items()}


def test_the_first_question_that_has_a_seat_is_asked_of_all_its_seats():
    nobody = Question("bid", lambda state: [], hand)
    both = Question("discard", lambda state: [1, 2], hand)
    later = Question("turn", lambda state: [1], hand)
    assert asked(nobody, both, later) == {1: ("discard", ()), 2: ("discard", ())}
    assert asked(nobody) == asked() == {}


def test_a_seat_with_too_few_choices_is_not_asked():
    assert asked(Question("play", lambda state: [1, 2], hand, min_choices=2)) == {2: ("play", ["two", "three"])}
    assert asked(Question("play", lambda state: [1, 2], hand, min_choices=3)) == {}
