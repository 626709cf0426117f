"""`Position` as a program meets it. What every game must do behind it is in tests/domain/analysis."""

import copy
import pickle
from random import Random

import numpy as np
import pytest

from match_api.cards.v1.deck_pb2 import Deck
from match_api.friends.v1 import friends_pb2 as friends
from match_api.rex.v1 import rex_pb2 as rex
from match_api.v1.games_pb2 import Choice
from match_domain.games import find_game
from match_domain.log.replay import replay
from match_domain.match.envelopes import wrap
from matchctl import MatchError, Position
from matchctl.files.log_file import log_text
from tests.support.matches import played
from tests.support.paths import ROOT
from tests.support.versions import every_version


def finished(position, seed=0):
    rng = Random(seed)
    while position.result is None:
        seat = position.asked[0]
        position.apply(seat, rng.choice(position.seen_by(seat).legal_actions(seat)))
    return position


def refusal(call):
    with pytest.raises(MatchError) as caught:
        call()
    return caught.value


@every_version
def test_a_sample_plays_to_the_end_and_leaves_its_origin_alone(game, version):
    options = {one.name: 6 for one in find_game(game).options if one.name == "max_turns"}
    position = Position.new(game, seed=1, options=options, rules_version=version)
    seat, before = position.asked[0], position.view()
    known = position.seen_by(seat)
    guess, rng = known.sample(Random(1)), Random(2)
    assert guess.seen_by(seat).view() == known.view()
    while guess.asked:
        guess.apply(guess.asked[0], rng.choice(guess.legal_actions(guess.asked[0])))
    assert guess.seen_by(seat).result == guess.result is not None
    assert (position.view(), known.view()) == (before, position.seen_by(seat).view())


def test_numbers_from_a_table_serve_as_game_and_seat_but_not_as_a_generator():
    position, plain = Position.new(np.int64(4789), seed=1), Position.new("4789", seed=1)
    (seat,) = np.array(position.asked)
    position.apply(seat, position.seen_by(seat).legal_actions(seat)[0])
    plain.apply(int(seat), plain.legal_actions(int(seat))[0])
    assert position.view() == plain.view()
    assert "no seat '1'" in refusal(lambda: position.legal_actions("1")).message
    for rng in (1, np.random.default_rng(1)):
        assert "takes a random.Random" in refusal(lambda rng=rng: position.sample(rng)).message


def test_a_seed_repeats_and_no_seed_does_not():
    views = [finished(Position.new("friends", seed=seed)).view() for seed in (1, 1, 2, None, None)]
    assert [view == views[0] for view in views] == [True, True, False, False, False]
    assert views[3] != views[4]


@pytest.mark.parametrize("clone", [Position.copy, copy.copy, copy.deepcopy])
def test_a_copy_has_the_same_dice_and_a_sample_has_its_own(clone):
    position = Position.new("friends", seed=1)
    known, other, sample = position.seen_by(1), clone(position), position.sample(Random(0))
    before = known.view()
    assert finished(other).view() == finished(position).view() != finished(sample).view()
    assert (known.view(), known.result, clone(known).view()) == (before, None, before)


@every_version
def test_a_pickled_position_goes_on_as_the_original_does(game, version):
    def later(position):
        rng = Random(3)
        for _ in range(25):
            if position.asked:
                position.apply(position.asked[0], rng.choice(position.legal_actions(position.asked[0])))
        return position.view(), position.seen_by(1).view()

    position = Position.new(game, seed=1, rules_version=version)
    later(position)
    known = position.seen_by(1)
    originals = position, known, known.sample(Random(1))
    whole, seen, sample = (pickle.loads(pickle.dumps(one)) for one in originals)
    assert later(seen.sample(Random(1))) == later(sample) == later(originals[2])
    assert later(whole) == later(position)


def test_changing_what_it_gave_out_changes_no_position():
    position = Position.new("4789", seed=1)
    (seat,), pristine = position.asked, Position.new("4789", seed=1)
    listed = [action.SerializeToString() for action in position.legal_actions(seat)]
    action = position.legal_actions(seat)[-1]
    for one in position.legal_actions(seat):
        one.Clear()
    assert [one.SerializeToString() for one in pristine.legal_actions(seat)] == listed
    pristine.apply(seat, wrap(Choice, action))
    position.apply(seat, action)
    action.Clear()
    assert position.seen_by(seat).view() == pristine.seen_by(seat).view()
    finished(position).result.Clear()
    assert position.result.winners or position.result.drawn


def test_a_refusal_is_the_servers_and_changes_nothing():
    position = Position.new("friends", seed=1)
    (seat,), before = position.asked, position.view()
    illegal = refusal(lambda: position.apply(seat, friends.PlayFriend(card="Nobody")))
    assert (illegal.reason, illegal.rule[:2]) == ("ILLEGAL_ACTION", "FR")
    assert refusal(lambda: position.apply(3 - seat, friends.PassTurn())).reason == "OUT_OF_TURN"
    for wrong in (rex.PassUp(), friends.View(), Choice(), None, "pass"):
        assert refusal(lambda: position.apply(seat, wrong)).reason == "MALFORMED_ACTION"  # noqa: B023
    assert "no seat 3" in refusal(lambda: position.apply(3, friends.PassTurn())).message
    assert (position.view(), position.legal_actions(3 - seat)) == (before, [])
    assert refusal(lambda: finished(position).apply(seat, friends.PassTurn())).reason == "MATCH_OVER"


def test_what_one_seat_knows_tells_nothing_of_another():
    position = Position.new("friends", seed=1)
    (seat,) = position.asked
    known = position.seen_by(3 - seat)
    assert not known.view().sides[seat - 1].hand
    assert "sample(rng)" in refusal(lambda: known.apply(seat, friends.PassTurn())).message
    assert "may do" in refusal(lambda: known.legal_actions(seat)).message
    assert "was sent" in refusal(lambda: known.seen_by(seat)).message
    assert "drawn for" in refusal(lambda: known.sample(Random(0)).seen_by(seat)).message
    assert known.seen_by(3 - seat).view() == known.view()


def test_seats_decks_and_materials_are_taken_as_messages_or_files(tmp_path):
    cards = find_game("friends").materials.house()
    deck = cards.decks[1]
    lines = [f"{line.count} {line.card}" for line in deck.cards]
    (tmp_path / "deck.txt").write_text("\n".join(lines))
    position = Position.new("friends", seats=3, materials=cards, decks={1: deck, 3: tmp_path / "deck.txt"})
    held = [sorted([*side.hand, *side.stack, *(one.card for one in side.line)]) for side in position.view().sides]
    assert held[0] == held[2] == sorted(line.card for line in deck.cards for _ in range(line.count))
    assert (
        Position.new("friends", seed=1, decks=[deck]).view() == Position.new("friends", seed=1, decks={1: deck}).view()
    )
    board = ROOT / "domain/match_domain/games/royal_four_ces/house_board.txt"
    on_file, on_house = (Position.new("royal-four-ces", seed=1, materials=one) for one in (str(board), None))
    assert on_file.view() == on_house.view()


@pytest.mark.parametrize(
    ("game", "arguments", "words"),
    [
        ("chess", {}, "no game"),
        ("rex", {"seats": 2}, "4 seats"),
        ("rex", {"seats": -1}, "-1 seats"),
        ("rex", {"rules_version": 9}, "no rules version 9"),
        ("rex", {"options": {"start_hp": 0}}, "start_hp"),
        ("rex", {"decks": [Deck()]}, "no deck"),
        ("rex", {"materials": Deck()}, "neither a board nor"),
        ("4789", {"materials": "cards.csv"}, "takes no board"),
        ("friends", {"decks": {3: Deck()}}, "seats are 1 to 2"),
        ("friends", {"decks": {1: Deck()}}, "cannot be used"),
        ("friends", {"decks": Deck()}, "by seat"),
    ],
)
def test_a_wrong_argument_is_named(game, arguments, words):
    assert words in refusal(lambda: Position.new(game, **arguments)).message


def test_a_log_gives_the_position_at_any_entry(tmp_path):
    entries, path = played("friends"), tmp_path / "match.jsonl"
    path.write_text(log_text(entries))
    position = Position.from_log(str(path), at=9, seed=1)
    assert (position.view(), position.asked) == (replay(entries[:9]).game.view(), [*replay(entries[:9]).decisions])
    assert position.seen_by(2).view() == replay(entries[:9], 2).game.view()
    assert finished(position).view() == finished(Position.from_log(path, 9, seed=1)).view()
    assert Position.from_log(path).result == replay(entries).result
    assert refusal(lambda: Position.from_log(path, at=2).apply(1, friends.PassTurn())).reason == "MATCH_WAITING"
    assert refusal(lambda: Position.from_log(path, at=0)).reason == "NO_SUCH_ENTRY"
