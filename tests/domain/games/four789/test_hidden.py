from collections import Counter
from random import Random

import pytest

from match_domain.engine.playing_cards import JACK, KING, QUEEN, TEN
from match_domain.games.four789.state import ROYALS, SEVENS, Phase
from tests.domain.games.four789.judge import check_cards, check_knowledge
from tests.domain.games.four789.table import OTHER_RANKS, Table, cards, known_to, muster, mustering

every_version = pytest.mark.parametrize("version", [1, 2])


def with_line(table, line):
    for text, cell in (entry.split(":") for entry in line.split()):
        table.do(ROYALS, muster(text, cell))
    return table


def lines(table, viewer=SEVENS, count=120):
    """The face-down units of each of so many samples."""
    known = known_to(table, viewer)
    guess, rng = known.guesser(), Random(0)
    games = [guess(rng) for _ in range(count)]
    for game in games:
        check_cards(game)
        check_knowledge(game, known.game, viewer)
        assert game.questions() == table.game.questions()
    return [tuple(game.state.mustered.values()) for game in games]


def before_muster(version, **position):
    return Table(phase=Phase.MUSTER, rules_version=version, **position)


@every_version
@pytest.mark.parametrize(("turn", "ranks"), [(2, {TEN, JACK}), (3, {TEN, JACK, QUEEN}), (4, {TEN, JACK, QUEEN, KING})])
def test_a_guess_has_every_rank_that_may_come_by_this_turn_and_no_other(version, turn, ranks):
    table = with_line(before_muster(version, turn=turn), "10c:a4 10d:b4 10h:c4")
    assert {unit.rank for line in lines(table) for unit in line} == ranks


@every_version
def test_the_royals_know_their_own_line(version):
    table = with_line(before_muster(version), "Jc:a4 Kd:b4 10h:c4")
    assert set(lines(table, ROYALS, 5)) == {tuple(cards("Jc Kd 10h"))}


@every_version
def test_a_line_has_one_king_at_most_with_the_unit_for_hearts(version):
    table = with_line(before_muster(version, royals="6h"), "10c:a4 10d:b4 10h:c4 10s:a3")
    assert {sum(unit.rank == KING for unit in line) for line in lines(table, 0)} == {0, 1}


@every_version
def test_a_line_that_the_other_ranks_cannot_fill_has_a_king_most_likely_in_the_middle(version):
    lost = " ".join(one for one in OTHER_RANKS if one not in ("Jc", "Jd"))
    table = with_line(before_muster(version, lost=lost), "Ks:a4 Jc:b4 Jd:c4")
    places = Counter([unit.rank for unit in line].index(KING) for line in lines(table))
    assert set(places) == {0, 1, 2}
    assert places.most_common(1)[0][0] == 1


def test_a_line_that_ends_early_may_still_hold_a_king():
    table = with_line(mustering("Jc"), "Jc:c4")
    assert {unit.rank for (unit,) in lines(table)} == {JACK, KING}


@every_version
def test_a_match_that_was_resigned_over_a_face_down_line_can_be_sampled(version):
    table = with_line(before_muster(version), "Jc:a4 Kd:b4")
    table.resign(SEVENS)
    assert table.result.winners == [ROYALS]
    assert len(set(lines(table, count=10))) > 1
