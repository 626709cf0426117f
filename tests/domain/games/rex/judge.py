"""Rex in the shared suite."""

from collections import Counter

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex.pieces import Offer
from tests.domain.games.rex.table import CARDS

FOUR_SEATS = {
    "house": {},
    "options": {
        "start_hp": 15,
        "interfere": "always",
        "heal_between_rounds": "full",
        "losing_bids": "refunded",
        "upgrades_to_complete": 1,
        "pvp_delay": 0,
        "max_turns": 80,
    },
    "test cards": {"materials": CARDS, "start_hp": 30, "max_pve_rounds": 2},
}
# The first must bring a trade, which with the test cards' many curses it does.
VARIANTS = {1: FOUR_SEATS, 2: {"three seats": {"seats": 3, "materials": CARDS}, **FOUR_SEATS}}
PUBLIC = (
    *("living", "phase", "draft", "picks", "round", "pvp", "pvp_round", "order", "turn", "active"),
    *("offers_made", "monsters", "monster_deck", "cleared", "departing", "killer", "exchange", "auction"),
    "spell_count",
)


def check_cards(game):
    state = game.state
    cards = state.cards.card_set.cards
    printed = Counter({card.name: card.copies or 1 for card in cards if card.kind >= pb.CARD_KIND_MONSTER})
    gear = [worn for mat in state.mats.values() for worn in mat.gear.values()]
    piles = [pile for deck in (state.monster_deck, state.auction_deck) for pile in (deck.cards, deck.used)]
    piles += [mat.hand for mat in state.mats.values()]
    found = [name for pile in piles for name in pile.known]
    found += [monster.card for monster in state.monsters.values()]
    found += [name for worn in gear for name in worn.upgrades]
    found += [name for name in (state.auction.lot, *state.auction.waiting) if name]
    assert Counter(found) == printed
    assert not any(pile.unknown for pile in piles)
    drafted = [worn.card for worn in gear] + [name for names in state.draft.values() for name in names]
    assert len(set(drafted)) == len(drafted)
    assert all(mat.gold >= 0 and 0 <= mat.hp <= state.rules.start_hp for mat in state.mats.values())
    assert all(state.mats[seat].hp for seat in state.living)
    for seat in state.living:
        if any(state.cards[name].kind == pb.CARD_KIND_SPELL for name in state.mats[seat].hand.known):
            assert state.spell_count.may_hold(seat)


def check_knowledge(game, known, viewer):
    truth, belief = game.state, known.state
    for name in PUBLIC:
        assert getattr(belief, name) == getattr(truth, name)
    piles = [
        (belief.auction_deck.cards, truth.auction_deck.cards),
        (belief.auction_deck.used, truth.auction_deck.used),
    ]
    for seat, mat in truth.mats.items():
        seen = belief.mats[seat]
        assert (seen.hp, seen.gold, seen.gear, seen.curses) == (mat.hp, mat.gold, mat.gear, mat.curses)
        assert seen.hand == mat.hand or seat != viewer
        piles.append((seen.hand, mat.hand))
    # Cards are bought in the open, so a viewer may remember some of another's hand, but never wrongly.
    for seen, pile in piles:
        assert len(seen) == len(pile)
        assert seen.known == pile.known or not Counter(seen.known) - Counter(pile.known)
    trade = truth.trade
    party = viewer in (trade.seat, trade.partner)
    assert belief.trade.offers == (trade.offers if party else dict.fromkeys(trade.offers, Offer()))
    assert belief.trade.chosen == (trade.chosen if viewer == trade.speaker else [])


def check_secrecy(game, events, viewer):
    """A card leaves a hand unseen only in a trade, or face down when its holder is out."""
    trade = game.state.trade
    party = viewer in (trade.seat, trade.partner)
    for event in events:
        match event:
            case pb.CardsOffered() if event.seat != viewer:
                assert event == pb.CardsOffered(seat=event.seat)
            case pb.TermsStated() if not party:
                assert event == pb.TermsStated(seat=event.seat)
            case pb.TradeCompleted() if not party:
                assert [*event.offer.cards, *event.reply.cards] == []
            case pb.BelongingsDiscarded() | pb.SpellDeclined() | pb.TradeDeclined():
                assert event == type(event)(seat=event.seat)
