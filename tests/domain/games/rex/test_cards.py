from collections import Counter

import pytest

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.errors import MatchError
from match_domain.engine.materials import materials_problems
from match_domain.games.rex import GAME, SPECS
from match_domain.games.rex.card_text import card_text
from match_domain.match.envelopes import event_in
from tests.domain.games.rex.table import CARDS, MISS, MISSES, A, B, Table, auction, card, effect
from tests.support.matches import played
from tests.support.scenario import Scenario

every_spec = pytest.mark.parametrize("spec", SPECS, ids=lambda spec: f"v{spec.rules_version}")


def problems(*cards, base=CARDS.cards):
    return materials_problems(GAME, pb.CardSet(cards=[*cards, *base]))


@every_spec
def test_rx24_the_house_set_is_sound_and_big_enough(spec):
    house = spec.materials.house()
    kinds = Counter(one.kind for one in house.cards)
    assert materials_problems(spec, house) == ()
    assert min(kinds[pb.CARD_KIND_WEAPON], kinds[pb.CARD_KIND_ARMOUR]) >= 5
    assert kinds[pb.CARD_KIND_MONSTER] >= 20
    assert kinds[pb.CARD_KIND_SPELL] >= 6
    assert kinds[pb.CARD_KIND_CURSE] >= 4
    assert sum(one.copies or 1 for one in house.cards if one.kind >= pb.CARD_KIND_UPGRADE) >= 30


@pytest.mark.parametrize(("version", "matches"), [(1, 60), pytest.param(2, 400, marks=pytest.mark.slow)])
def test_rx24_every_house_card_is_seen_in_play(version, matches):
    unseen = {one.name for one in SPECS[version - 1].materials.house().cards}
    # Matches with the rarest cards of version 2 come first, which only saves time.
    for seed in dict.fromkeys([*(79, 48, 40, 26, 19, 13) * (version == 2), *range(matches)]):
        entries = played("rex", seed, rules_version=version)
        for event in (event_in(event.full) for entry in entries for event in entry.events):
            if isinstance(event, pb.GearPicked | pb.UpgradePlaced | pb.SpellCast | pb.CursePlayed):
                unseen.discard(event.card)
            elif isinstance(event, pb.MonstersDrawn):
                unseen -= {monster.card for monster in event.monsters}
        if not unseen:
            break
    assert unseen == set()


@pytest.mark.parametrize(
    ("wrong", "columns"),
    [
        (pb.Card(name="X"), ["kind"]),
        (card("X", "weapon", block=1, copies=2), ["copies", "attack", "block"]),
        (card("X", "armour", block=100, hp=1), ["block", "hp"]),
        (card("X", "monster", hp=1, attack=1, copies=21, effect=effect("heal")), ["copies", "effect.kind"]),
        (card("X", "upgrade"), ["attack"]),
        (card("X", "spell", attack=1), ["attack", "effect.kind"]),
        (card("X", "spell", effect=effect("silence", turns=1)), ["effect.kind"]),
        (
            card("X", "spell", effect=effect("damage", 0, "self", 2)),
            ["effect.amount", "effect.turns", "effect.target"],
        ),
        (card("X", "spell", effect=effect("instant_kill", 3, "rival")), ["effect.amount", "effect.target"]),
        (card("X", "curse", effect=effect("instant_kill")), ["effect.kind"]),
        (card("X", "curse", effect=effect("weaken", 1, "foe")), ["effect.turns", "effect.target"]),
    ],
)
def test_rx24_every_problem_of_a_card_is_placed(wrong, columns):
    assert [(found.row, found.column) for found in problems(wrong)] == [(0, column) for column in columns]


def test_rx24_a_problem_says_what_would_be_right():
    (found,) = problems(card("Zap", "spell", effect=effect("damage", 2)))
    assert found.message == "'Zap': effect.target on a spell with the effect damage must be foe, rival or monster."


def test_rx24_a_set_that_could_not_finish_a_game_is_refused():
    few = [card("Rat", "monster", hp=1, attack=1, copies=15)]
    assert len(problems(base=few)) == 4
    with pytest.raises(MatchError, match="at least 16 monsters") as refusal:
        Scenario("rex", materials=pb.CardSet(cards=few))
    assert refusal.value.rule == "RX24"


def test_rx24_the_most_spells_and_gold_that_a_match_can_have_fit_a_list():
    spells = [card(f"S{number}", "spell", effect=effect("reroll", target="fighter")) for number in range(201)]
    others = [one for one in CARDS.cards if one.kind != pb.CARD_KIND_SPELL]
    assert (len(problems(*spells, base=others)), len(problems(*spells[1:], base=others))) == (1, 0)
    table = Table(hands={A: " ".join(one.name for one in spells[1:])}, cards=[*others, *spells[1:]])
    table.fight(1, MISS, MISSES)
    assert len(table.legal(A)) == 401
    (most_rounds,) = (option.values[-1] for option in GAME.options if option.name == "max_pve_rounds")
    assert len(auction("Bolt", {A: 16 * most_rounds, B: 0}).legal(A)) <= 500


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Ogre", "9 HP, attack 5."),
        ("Gem", "+1 attack on a weapon, or +2 block on an armour."),
        ("Edge", "+2 attack on a weapon."),
        ("Bolt", "Deal 3 damage to a fighter other than you, ignoring armour."),
        ("Hex", "Your killer loses 5 HP, but never the last."),
        ("Rot", "Your killer loses 2 HP at the start of each of their next 2 turns, but never the last."),
        ("Hush", "Your killer casts no spell until the end of their next turn."),
    ],
)
def test_rx24_card_text_is_made_from_the_figures(name, text):
    assert [card_text(one) for one in CARDS.cards if one.name == name] == [text]
