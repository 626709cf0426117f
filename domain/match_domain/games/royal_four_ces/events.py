"""How each event changes the state."""

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.events import EventHandlers
from match_domain.engine.game import other
from match_domain.engine.playing_cards import PACK, Card, card_if_shown, card_of
from match_domain.games.royal_four_ces.state import ROYALS, Phase, State, Strike, Unit

HANDLERS = EventHandlers[State]()
on, recurring = HANDLERS.on, HANDLERS.recurring

# StrikeSettled follows, and makes the change.
HANDLERS.changes_nothing(pb.CounterDeclined)


# Setup


@on(pb.FirstChooserDecided)
@on(pb.FirstPlayerDecided)
def _coin_tossed(state: State, event: pb.FirstChooserDecided | pb.FirstPlayerDecided) -> None:
    state.active = event.seat


@on(pb.SuitChosen)
def _suit_chosen(state: State, event: pb.SuitChosen) -> None:
    state.sides[event.seat].suit = event.suit
    state.active = other(event.seat)


@on(pb.RoyalsDealt)
def _royals_dealt(state: State, event: pb.RoyalsDealt) -> None:
    state.phase, state.active = Phase.PLACING, 0
    for seat, side in state.sides.items():
        lent = state.sides[other(seat)].suit
        for card in PACK:
            if card.rank in ROYALS and card.suit != lent:
                (side.hand if card.suit == side.suit else side.deck).add(card)


@on(pb.CardPlaced)
def _card_placed(state: State, event: pb.CardPlaced | pb.CardAdded) -> None:
    card = card_if_shown(event.card)
    state.sides[event.seat].hand.take(card)
    state.grid[event.space] = Unit(event.seat, card)


# Turns and the hand


@on(pb.TurnBegan)
def _turn_began(state: State, event: pb.TurnBegan) -> None:
    state.phase, state.active, state.turn = Phase.TURN, event.seat, event.turn
    state.actions_left, state.refreshed, state.struck = 0, False, set()


@on(pb.CardsDrawn)
def _cards_drawn(state: State, event: pb.CardsDrawn) -> None:
    side = state.sides[event.seat]
    side.deck.give_several(side.hand, event.count, [card_of(card) for card in event.cards[:]])


@on(pb.DeckRestocked)
def _deck_restocked(state: State, event: pb.DeckRestocked) -> None:
    side = state.sides[event.seat]
    side.discards.give_all(side.deck)


@on(pb.HandRefreshed)
def _hand_refreshed(state: State, event: pb.HandRefreshed) -> None:
    state.refreshed = True
    for discarded in event.cards[:]:
        _discard(state, event.seat, card_of(discarded))


@on(pb.HandOverLimit)
def _hand_over_limit(state: State, event: pb.HandOverLimit) -> None:
    state.phase = Phase.DISCARDING


@on(pb.CardDiscarded)
def _card_discarded(state: State, event: pb.CardDiscarded) -> None:
    _discard(state, event.seat, card_of(event.card))


def _discard(state: State, seat: int, card: Card) -> None:
    side = state.sides[seat]
    side.hand.give(side.discards, card)


# Field Actions


@on(pb.FieldDieRolled)
def _field_die_rolled(state: State, event: pb.FieldDieRolled) -> None:
    state.actions_left = event.roll


@on(pb.CardMoved)
def _card_moved(state: State, event: pb.CardMoved) -> None:
    state.grid[event.target] = state.grid.pop(event.origin)
    state.actions_left -= not event.after_clash


@on(pb.CardAdded)
def _card_added(state: State, event: pb.CardAdded) -> None:
    _card_placed(state, event)
    state.actions_left -= 1


@on(pb.FieldClash)
def _field_clash(state: State, event: pb.FieldClash) -> None:
    _turn_up(state, event.attacker.space, card_of(event.attacker.card)).attacked_in_turn = state.turn
    _turn_up(state, event.defender.space, card_of(event.defender.card))
    state.actions_left -= 1


@on(pb.CardWounded)
def _card_wounded(state: State, event: pb.CardWounded) -> None:
    _turn_up(state, event.space, card_of(event.card))
    state.sides[event.seat].markers[event.card.rank] = event.hp


def _turn_up(state: State, space: str, card: Card) -> Unit:
    unit = state.grid[space]
    unit.card, unit.face_up = card, True
    return unit


@on(pb.CardFell)
def _card_fell(state: State, event: pb.CardFell) -> None:
    _fall(state, event.space, card_of(event.card))


def _fall(state: State, space: str, card: Card) -> None:
    side = state.sides[state.grid.pop(space).seat]
    side.discards.add(card)
    if card.rank in ROYALS:
        side.markers[card.rank] = 0


@on(pb.ZoneLocked)
def _zone_locked(state: State, event: pb.ZoneLocked) -> None:
    state.locked.add(event.space)


@on(pb.ZoneReopened)
def _zone_reopened(state: State, event: pb.ZoneReopened) -> None:
    state.locked.remove(event.space)


# Range Strikes


@on(pb.GridStrikeDeclared)
def _grid_strike_declared(state: State, event: pb.GridStrikeDeclared) -> None:
    state.phase, state.strike = Phase.PLEDGING, Strike(event.striker)


@on(pb.CardPledged)
def _card_pledged(state: State, event: pb.CardPledged) -> None:
    state.strike.pledged.append(event.space)


@on(pb.StrikePaid)
def _strike_paid(state: State, event: pb.StrikePaid) -> None:
    state.strike = Strike(event.striker)
    state.struck.add(event.striker)
    for term in event.terms[:]:
        if term.space:
            _fall(state, term.space, card_of(term.card))
        else:
            _discard(state, event.seat, card_of(term.card))


@on(pb.RangeStrikeRolled)
def _range_strike_rolled(state: State, event: pb.RangeStrikeRolled) -> None:
    state.phase = Phase.COUNTERING
    state.strike.standing_roll, state.strike.standing_seat = event.roll, event.seat


@on(pb.CounterRolled)
def _counter_rolled(state: State, event: pb.CounterRolled) -> None:
    _discard(state, event.seat, card_of(event.card))
    if event.stands:
        state.strike.standing_roll, state.strike.standing_seat = event.roll, event.seat


@on(pb.StrikeSettled)
def _strike_settled(state: State, event: pb.StrikeSettled) -> None:
    state.phase = Phase.AIMING if event.hits else Phase.TURN


@on(pb.StrikeAimed)
def _strike_aimed(state: State, event: pb.StrikeAimed) -> None:
    state.phase, state.strike.aimed_at = Phase.SPREADING, event.space


@on(pb.StrikeLanded)
def _strike_landed(state: State, event: pb.StrikeLanded) -> None:
    state.phase = Phase.TURN
