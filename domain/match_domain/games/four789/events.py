"""How each event changes the state."""

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.events import EventHandlers
from match_domain.engine.pile import Pile
from match_domain.engine.playing_cards import Card, card_if_shown, card_of
from match_domain.games.four789.lanes import lane_of
from match_domain.games.four789.state import ROYALS, SEVENS, Engagement, Phase, State

HANDLERS = EventHandlers[State]()
on, recurring = HANDLERS.on, HANDLERS.recurring


def _enter(state: State, phase: Phase) -> None:
    state.phase, state.last_caller, state.drawn = phase, ROYALS, False
    state.losses, state.closed = [], set()


@on(pb.TurnBegan)
def _turn_began(state: State, event: pb.TurnBegan) -> None:
    _enter(state, Phase.MUSTER)
    state.turn, state.reinforced, state.revealed, state.taunted = event.turn, 0, [], False
    state.fought, state.held, state.damaged, state.spared, state.moved = set(), set(), set(), set(), set()
    for side in state.sides.values():
        side.redraws = 0


@on(pb.OfferDeclined)
def _offer_declined(state: State, event: pb.OfferDeclined) -> None:
    state.closed.add((event.seat, event.offer))


# New units


@on(pb.UnitMustered)
def _unit_mustered(state: State, event: pb.UnitMustered) -> None:
    state.mustered[event.cell] = card_if_shown(event.card)


@on(pb.MusterEnded)
def _muster_ended(state: State, event: pb.MusterEnded) -> None:
    _enter(state, Phase.REINFORCE)


@on(pb.BattlementReinforced)
def _battlement_reinforced(state: State, event: pb.BattlementReinforced) -> None:
    state.sides[SEVENS].supply.take(card_of(event.card))
    state.wall[event.battlement].append(card_of(event.card))
    state.reinforced += 1


@on(pb.NinesAllowed)
def _nines_allowed(state: State, event: pb.NinesAllowed) -> None:
    state.nines_allowed = True


@on(pb.UnitsRevealed)
def _units_revealed(state: State, event: pb.UnitsRevealed) -> None:
    _enter(state, Phase.DECLARE)
    state.mustered = {}
    for unit in event.units[:]:
        state.units[unit.cell] = card_of(unit.card)
        state.sides[ROYALS].supply.take(card_of(unit.card))
        state.revealed.append(unit.cell)


# Engagements


@on(pb.TauntIssued)
def _taunt_issued(state: State, event: pb.TauntIssued) -> None:
    state.taunted = True


@on(pb.EngagementDeclared)
def _engagement_declared(state: State, event: pb.EngagementDeclared) -> None:
    new = event.engagement
    for earlier in state.engagements:
        earlier.battlements = [lane for lane in earlier.battlements if lane not in new.battlements]
    state.engagements.append(Engagement(new.target, list(new.battlements), list(new.cells)))


@on(pb.EngagementBegan)
def _engagement_began(state: State, event: pb.EngagementBegan) -> None:
    _enter(state, Phase.DEAL)
    state.sides[ROYALS].due, state.sides[SEVENS].due = event.royals_due, event.sevens_due


@on(pb.CardsCalled)
def _cards_called(state: State, event: pb.CardsCalled) -> None:
    state.last_caller = event.seat


@on(pb.CardsDealt)
def _cards_dealt(state: State, event: pb.CardsDealt) -> None:
    for card in map(card_of, event.cards[:]):
        state.deck.take(card)
        state.sides[event.seat].dealt.append(card)


@on(pb.DeckRestocked)
def _deck_restocked(state: State, event: pb.DeckRestocked) -> None:
    state.discards.give_all(state.deck)


@on(pb.DealtCardsReturned)
def _dealt_cards_returned(state: State, event: pb.DealtCardsReturned) -> None:
    for side in state.sides.values():
        Pile(side.dealt).give_all(state.deck)
        side.returned, side.dealt = side.counted, []


@on(pb.CardDiscarded)
def _card_discarded(state: State, event: pb.CardDiscarded) -> None:
    side, card = state.sides[event.seat], card_of(event.card)
    side.redraws += 1
    if card in side.returned:
        side.returned.remove(card)
    else:
        side.dealt.remove(card)
        state.discards.add(card)


@on(pb.EngagementDecided)
def _engagement_decided(state: State, event: pb.EngagementDecided) -> None:
    _enter(state, Phase.AFTERMATH)
    state.drawn = not event.winner
    state.fought.update(state.engagements[0].cells)
    if state.drawn:
        state.held.update(state.engagements[0].cells)
        if state.version.draw_spares_battlements:
            state.spared.update(state.engagements[0].battlements)


@on(pb.EngagementEnded)
@on(pb.EngagementAbandoned)
def _engagement_over(state: State, event: pb.EngagementEnded | pb.EngagementAbandoned) -> None:
    _clear_deal(state)
    del state.engagements[0]


def _clear_deal(state: State) -> None:
    _enter(state, Phase.BETWEEN_DEALS)
    for side in state.sides.values():
        for card in side.dealt:
            state.discards.add(card)
        side.due, side.dealt, side.returned = 0, [], []


# Losses, spies and commanders


@on(pb.UnitFell)
def _unit_fell(state: State, event: pb.UnitFell) -> None:
    card = state.units.pop(event.cell)
    if event.returns:
        state.sides[ROYALS].supply.add(card)
    else:
        _lose(state, ROYALS, card)


@on(pb.BattlementDamaged)
def _battlement_damaged(state: State, event: pb.BattlementDamaged) -> None:
    _lose(state, SEVENS, state.wall[event.battlement].pop())
    state.damaged.add(event.battlement)
    state.sides[SEVENS].commander_waits = False
    if event.destroyed:
        state.destroyed.add(event.battlement)


def _lose(state: State, seat: int, card: Card) -> None:
    state.sides[seat].lost.add(card)
    state.losses.append(card)


@on(pb.SmokescreenFired)
def _smokescreen_fired(state: State, event: pb.SmokescreenFired) -> None:
    _keep_spy(state, SEVENS, card_of(event.card))
    for engagement in state.engagements:
        engagement.battlements = [lane for lane in engagement.battlements if lane != event.battlement]
        engagement.cells = [cell for cell in engagement.cells if lane_of(cell) != event.battlement]
    _clear_deal(state)


@on(pb.SpyKept)
def _spy_kept(state: State, event: pb.SpyKept) -> None:
    _keep_spy(state, ROYALS, card_of(event.card))
    state.closed.add((ROYALS, pb.OFFER_SPY))


def _keep_spy(state: State, seat: int, spy: Card) -> None:
    state.sides[seat].dealt.remove(spy)
    state.sides[seat].spies.append(spy)


@on(pb.CommanderAppointed)
def _commander_appointed(state: State, event: pb.CommanderAppointed) -> None:
    side, card = state.sides[event.seat], card_of(event.card)
    former, side.commander = side.commander, card
    if event.appointment != pb.APPOINTMENT_AFTER_LOSS:
        side.supply.take(card)
        state.reinforced += event.appointment == pb.APPOINTMENT_DEPLOYED
        return
    state.closed.add((event.seat, pb.OFFER_COMMANDER))
    if event.seat == ROYALS or former is None:
        return
    if card in side.lost.known:
        side.lost.take(card)
        side.lost.add(former)
    for stack in state.wall.values():
        if card in stack:
            stack[stack.index(card)] = former


# The advance


@on(pb.WallStormed)
def _wall_stormed(state: State, event: pb.WallStormed) -> None:
    _enter(state, Phase.STORM)


@on(pb.AdvanceBegan)
def _advance_began(state: State, event: pb.AdvanceBegan) -> None:
    _enter(state, Phase.ADVANCE)


@on(pb.UnitMoved)
def _unit_moved(state: State, event: pb.UnitMoved) -> None:
    state.units[event.target] = state.units.pop(event.origin)
    state.moved.add(event.target)


@on(pb.WallCharged)
def _wall_charged(state: State, event: pb.WallCharged) -> None:
    _enter(state, Phase.CHARGE)
