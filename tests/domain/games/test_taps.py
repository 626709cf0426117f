"""What a page counts on when it turns taps into a move, in every version of every game."""

from collections import Counter, defaultdict

import pytest

from match_domain.log.replay import sights
from match_domain.review.story import Narrator
from match_domain.scenes.parts import CardRow, Grid, seat_piece
from tests.support.matches import judge_of, played
from tests.support.versions import VERSIONS

# A match repeats itself, so only the first few decisions of each kind are checked, and then one in so many.
FIRST, ONE_IN = 3, 12
# The only actions that are buttons from the start. An offer of no cards in a trade is one too.
TOUCH_NOTHING = {
    "royal-four-ces": {"ChooseSuit", "EndTurn", "Decline"},
    "4789": {"Decline", "Taunt", "AcceptTaunt", "Fight", "Call", "EndAdvance"},
    "friends": {"DrawCard", "PassTurn", "ConfirmSwaps"},
    "rex": {"PassUp", "Decline", "StateTerms", "ConfirmTrade"},
    "cosplay-battle": {"DrawActionCard", "DrawPlayerCard", "KeepBench", "EndTurn"},
}
# The most offers that the same taps may leave. Bids are as many as the gold allows.
FEW = 3


def cases():
    """Each version's first variant between greedy bots, and the one with most seats, or its last, between random."""
    for game, version in VERSIONS:
        plans = list(judge_of(game).VARIANTS[version].values())
        widest = max(reversed(plans), key=lambda plan: plan.get("seats", 0))
        for bot, plan in (("greedy", plans[0]), ("random", widest)):
            marks = [pytest.mark.slow] * (bot == "random")
            yield pytest.param(game, version, bot, plan, id=f"{game}-{version}-{bot}", marks=marks)


def places(scene):
    """Each cell and each row of cards: where it is, its own name if it has one, and its cards."""
    for part in scene.table():
        if isinstance(part, CardRow):
            yield (part.seat, part.title), "", part.cards
        elif isinstance(part, Grid):
            for row, cells in zip(part.rows, part.cells, strict=True):
                for column, cell in zip(part.columns, cells, strict=True):
                    yield (row, column), cell.piece, cell.cards


def pieces(scene):
    """Where each name is. A name is in one place, and cards that share it are alike."""
    bearers = defaultdict(set)
    for place, name, cards in places(scene):
        bearers[name].add((place, None))
        for face in cards:
            assert face.text.strip(), face
            bearers[face.piece].add((place, face))
    bearers.pop("", None)
    assert {name: found for name, found in bearers.items() if len(found) > 1 or name.startswith("seat:")} == {}
    return {name: found.pop() for name, found in bearers.items()}


def names_by_look(scene, table):
    """A new round may lay the same cards out afresh."""
    found = defaultdict(set)
    for name, (place, face) in table.items():
        found[getattr(scene.state, "round", 0), place, face and (face.label, face.note)].add(name)
    return found


def check_offers(game, seat, own, whole, table):
    tappable = {*table, *map(seat_piece, own.match.game.seats)}
    alike = defaultdict(list)
    for action in own.match.legal_actions(seat):
        kind, taps = action.DESCRIPTOR.name, own.scene.taps(seat, action)
        assert set(taps) <= tappable, action
        assert taps == whole.scene.taps(seat, action)
        assert bool(taps) == (kind not in TOUCH_NOTHING[game] and (kind != "OfferCards" or bool(action.cards))), kind
        alike[taps].append(action)
    for taps, actions in alike.items():
        if len(actions) > 1:
            assert len({own.scene.offer(seat, action) for action in actions}) == len(actions)
            assert len(actions) <= FEW or not taps or actions[0].DESCRIPTOR.name == "Bid", actions


@pytest.mark.parametrize(("game", "version", "bot", "plan"), list(cases()))
def test_offers_name_pieces_of_the_table_whose_names_are_unique_stable_and_no_secret(game, version, bot, plan):
    log = played(game, 1, bot, rules_version=version, **plan)
    seats = range(1, len(log[0].cause.opening.players) + 1)
    seen = {viewer: sights(log, viewer) for viewer in (None, 0, *seats)}
    narrators = {viewer: Narrator(own[0]) for viewer, own in seen.items()}
    whole, before, asked = narrators[None], {}, Counter()
    for index in range(len(log)):
        for viewer, narrator in narrators.items():
            narrator.match.apply(seen[viewer][index])
        if before:
            after = names_by_look(whole.scene, pieces(whole.scene))
            # Of several cards that look alike, one may have come or gone.
            assert [look for look in before.keys() & after.keys() if not before[look] & after[look]] == []
            before = {}
        decisions = whole.match.decisions
        kinds = frozenset(type(action) for seat in decisions for action in whole.match.legal_actions(seat))
        asked.update(kinds)
        if index % ONE_IN and all(asked[kind] > FIRST for kind in kinds):
            continue
        everything = pieces(whole.scene)
        before = names_by_look(whole.scene, everything)
        for viewer in (0, *decisions):
            table = pieces(narrators[viewer].scene)
            # A viewer's state holds no secret, so a name that is the same in the full state holds none.
            assert {name: everything[name][0] for name in table} == {name: place for name, (place, _) in table.items()}
            if viewer:
                check_offers(game, viewer, narrators[viewer], whole, table)
    assert {kind.DESCRIPTOR.name for kind in asked} - TOUCH_NOTHING[game]
