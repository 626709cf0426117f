"""What offers promise, and the reasons that the story gives."""

import pytest

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.games import scene_class
from match_domain.log.replay import sights
from match_domain.review.story import Narrator
from match_domain.scenes.parts import Weight
from tests.domain.games.royal_four_ces.table import Table, add, counter, move, spread, strike
from tests.support.matches import of_kind, played

FACES = range(10)


def scene(table):
    return scene_class("royal-four-ces")(table.state, ["Ada", "Bo"])


def reasons(monkeypatch, table, seat, action, **dice):
    """Those of an action's events, each told just before it is applied."""
    told, apply = [], table.game.apply

    def tell_first(event):
        if event.DESCRIPTOR.file is pb.DESCRIPTOR:
            told.append(scene(table).tell(event).reason)
        apply(event)

    with monkeypatch.context() as patch:
        patch.setattr(table.game, "apply", tell_first)
        table.do(seat, action, **dice)
    return " ".join(filter(None, told))


def struck(roll, enemy_hand):
    table = Table(hand="Kc 9c", enemy_hand=enemy_hand)
    table.do(1, strike("K", "Kc"), range_die=roll)
    return table


def test_a_strike_says_its_damage_and_hits_as_often_as_it_says():
    heading, words = scene(Table(own="Kh:a2:3", hand="Ac Qc 2d")).offer(1, strike("K", "Ac Qc"))
    hits = sum(struck(roll, "").asked == {1: "aim"} for roll in FACES)
    assert (heading, words) == (f"Strike ({hits}0% unless countered)", "King for 3 damage, paying A♣ and Q♣ (12 + 1)")


@pytest.mark.parametrize("standing", range(1, 9))
def test_a_counter_beats_the_roll_as_often_as_it_says(standing):
    rolled = [struck(standing, "Kd").do(2, counter("Kd"), range_die=roll) for roll in FACES]
    wins = sum(of_kind(events, pb.CounterRolled)[0].stands for events in rolled)
    offer = scene(struck(standing, "Kd")).offer(2, counter("Kd"))
    assert offer == (f"Counter ({wins} in 10 to beat the {standing})", "give up K♦")


@pytest.mark.parametrize("own", ["Ac", "5c", "10h", "Qh"])
@pytest.mark.parametrize("enemy", ["Ad", "5d", "10s", "Qs"])
def test_an_attack_on_a_known_card_says_what_comes_of_it(own, enemy):
    table = Table(own=f"Kh:a2 {own}:b6", enemy=f"Ks:l6 {enemy}:b7")
    _, words = scene(table).offer(1, move("b6", "b7"))
    events, whose = table.do(1, move("b6", "b7")), {1: "yours", 2: "theirs"}
    came = [f"{whose[event.seat]} falls" for event in of_kind(events, pb.CardFell)]
    came += [f"{whose[event.seat]} drops to {event.hp} HP" for event in of_kind(events, pb.CardWounded)]
    outcome, _, locking = words.split(": ")[1].partition(", ")
    assert sorted(outcome.split(" and ")) == sorted(came)
    assert locking == "locking zone IV and staying there" * len(of_kind(events, pb.ZoneLocked))


def test_offers_say_what_is_known_of_hidden_cards_and_no_more():
    table = Table(own="Kh:a2:2 7c:c5 Ac:d5", enemy="Ks:l6 Js:c6 3d:d6", hand="Kc")
    table.state.grid["c6"].card = table.state.grid["d6"].card = None
    assert scene(table).offer(1, move("c5", "c6"))[1] == "7♣ on c5 against a hidden card on c6: beats anything under 7"
    assert scene(table).offer(1, move("d5", "d6"))[1].endswith("beats any card")
    table.state.grid["l6"].face_up = True
    table.do(1, strike("K", "Kc"), range_die=9)
    assert scene(table).situation(1).endswith("Royals among their 2 hidden cards: 1.")
    assert scene(table).offer(1, spread(c6=1, d6=1)) == (
        "Hit only enemy cards",
        "1 on c6 (hidden) and 1 on d6 (hidden)",
    )
    assert scene(table).offer(1, spread(c6=1, c5=1))[1] == "1 on c6 (hidden) and 1 on c5 (your 7♣ falls)"


def test_a_seat_that_can_only_decline_or_end_its_turn_is_told_why():
    table = struck(6, "6d 2d")
    assert table.game.can_only_decline(2)
    assert scene(table).situation(2) == "Their King strikes for 4 damage, and you have their 6 to beat."
    assert scene(table).why_no_choice(2) == "A counter costs a card above 6, and your hand has none."
    table = Table(actions=0)
    assert table.game.can_only_decline(1)
    assert scene(table).why_no_choice(1).startswith("Your Field Actions are spent, your hand is empty")


@pytest.mark.parametrize(
    ("own", "enemy", "reason"),
    [
        ("Ac", "9d", "An Ace counts 14 when it attacks."),
        ("2c", "Ad", "An Ace counts 1 when it is attacked."),
        ("5c", "5d", "On a tie, both lose 1 HP."),
        ("6c", "5d", ""),
    ],
)
def test_a_clash_says_what_an_ace_counted(monkeypatch, own, enemy, reason):
    table = Table(own=f"Kh:a2 {own}:c5", enemy=f"Ks:l6 {enemy}:c6")
    assert reasons(monkeypatch, table, 1, move("c5", "c6")) == reason


def test_a_strike_says_what_an_ace_counted_and_why_no_counter_follows(monkeypatch):
    told = reasons(monkeypatch, Table(own="Qh:a2", hand="Ac 2c"), 1, strike("Q", "Ac 2c"), range_die=4)
    assert told == "A♣ counts 14. No counter is possible, as Bo's hand is empty."


@pytest.mark.parametrize(
    ("hand", "roll", "reason"),
    [
        ("Ad 2d", 7, "An Ace counts 14 in a counter."),
        ("Kd", 9, "A 9 cannot be countered. Bo's counter has the highest roll."),
        ("Kd", 2, "That was Bo's last card, so no further counter is possible."),
    ],
)
def test_a_counter_says_why_the_chain_ends(monkeypatch, hand, roll, reason):
    assert reasons(monkeypatch, struck(5, hand), 2, counter(hand[:2]), range_die=roll) == reason


def test_only_a_viewer_of_the_hand_is_told_that_a_seat_declined_for_want_of_a_card():
    entries, forced, told = played("royal-four-ces", seed=2), {}, {}
    for viewer in (None, 0, 1, 2):
        seen = sights(entries, viewer)
        narrator, told[viewer] = Narrator(seen[0]), {}
        for sight in seen:
            match, seat = narrator.match, sight.cause.seat
            if viewer is None and list(match.legal_actions(seat)) == [pb.Decline()]:
                forced[sight.number] = seat
            if any(line.reason.startswith("No counter was possible") for line in narrator.tell(sight).lines):
                told[viewer][sight.number] = seat
    assert (told[None], told[0], set(forced.values())) == (forced, {}, {1, 2})
    for viewer in (1, 2):
        assert told[viewer] == {number: seat for number, seat in forced.items() if seat == viewer}


def hand_of(scene, seat):
    return next(part.cards for part in scene.table() if (part.title, part.seat) == ("Hand", seat))


def test_taps_go_from_the_card_that_acts_to_where_it_acts():
    taps = scene(Table(own="Kh:a2 9c:c3", enemy="Ks:c4", hand="Ac Qc")).taps
    assert taps(1, move("c3", "b3")) == ("unit:c3", "space:b3")
    assert taps(1, move("c3", "c4")) == ("unit:c3", "unit:c4")
    assert taps(1, add("Ac", "b2")) == ("hand:1:A♣", "space:b2")
    assert taps(1, strike("K", "Ac Qc")) == ("unit:a2", "hand:1:A♣", "hand:1:Q♣")
    assert taps(1, spread(c4=3, c5=1)) == ("space:c5",)


def test_no_royal_seems_to_leave_a_hand_whose_cards_are_placed_unseen():
    seen = sights(played("royal-four-ces"), 1)
    narrator, own, theirs = Narrator(seen[0]), set(), set()
    for sight in seen[:20]:
        narrator.tell(sight)
        own.add(sum(face.text.startswith("A Royal") for face in hand_of(narrator.scene, 1)))
        theirs.add(tuple(face.label for face in hand_of(narrator.scene, 2)))
    assert 4 in own
    assert max(theirs) == ("",) * 12


def test_every_roll_of_a_strike_and_its_outcome_are_key_moments():
    seen = sights(played("royal-four-ces"), 0)
    narrator = Narrator(seen[0])
    lines = [line for sight in seen for line in narrator.tell(sight).lines]
    for words in ("on the range die", "counters with", "The strike fails", "The strike lands"):
        assert {line.weight for line in lines if words in line.text} == {Weight.KEY}, words


def test_a_card_says_what_it_can_do_from_where_it_lies():
    shown = scene(Table(own="Kh:a2:3", hand="Ac 2d Qc"))
    assert [face.text for face in hand_of(shown, 1)] == [
        "Can be added to an empty Symbol Mark. Level 14 attacking and 1 attacked."
        " Pays 1 or 14 toward a strike, or counters a roll of 8 or less.",
        "Can be added to an empty Symbol Mark. Level 2. Pays 2 toward a strike, or counters a roll of 1.",
        "Stays off the grid. Pays 12 toward a strike, or counters a roll of 8 or less.",
    ]
    assert shown.table()[0].cells[-2][0].cards[0].text == (
        "A Royal: level 13, 3 HP."
        " Once a turn it can strike any space for 3 damage, for cards that add or subtract to 13."
    )
