"""How each event changes the state."""

from collections.abc import Iterable

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.decks import spelled_out
from match_domain.engine.events import EventHandlers
from match_domain.engine.game import other
from match_domain.engine.pile import Pile
from match_domain.games.cosplay_battle.state import TEAM_SIZE, DeckList, Lasting, Phase, Side, Slot, State, Turn

HANDLERS = EventHandlers[State]()
on = HANDLERS.on

# The turn that begins next, or the round that ends, makes the change.
HANDLERS.changes_nothing(pb.FirstPlayerDecided, pb.CardsRanOut)


# Rounds


@on(pb.DeckPresented)
def _deck_presented(state: State, event: pb.DeckPresented) -> None:
    state.deck_lists[event.seat] = DeckList(event.player_cards, event.action_cards, tuple(spelled_out(event.cards)))


@on(pb.RoundBegan)
def _round_began(state: State, event: pb.RoundBegan) -> None:
    state.round, state.turn, state.effects = event.round, Turn(), []
    state.sides = {seat: _fresh_side(state, listed) for seat, listed in state.deck_lists.items()}


def _fresh_side(state: State, listed: DeckList) -> Side:
    players = [name for name in listed.cards if state.cards[name].kind == pb.CARD_KIND_PLAYER]
    actions = [name for name in listed.cards if state.cards[name].kind != pb.CARD_KIND_PLAYER]
    return Side(
        player_pile=Pile(players, unknown=listed.player_cards - len(players)),
        deck=Pile(actions, unknown=listed.action_cards - len(actions)),
    )


@on(pb.TeamDealt)
def _team_dealt(state: State, event: pb.TeamDealt) -> None:
    side = state.sides[event.seat]
    cards: Iterable[str | None] = event.cards or [None] * TEAM_SIZE
    for number, card in enumerate(cards, 1):
        side.player_pile.take(card)
        side.team[number] = Slot(card)


@on(pb.RoundEnded)
def _round_ended(state: State, event: pb.RoundEnded) -> None:
    state.phase = Phase.BETWEEN_TURNS
    state.round_winners.append(event.winner)


# Turns and draws


@on(pb.TurnBegan)
def _turn_began(state: State, event: pb.TurnBegan) -> None:
    state.phase, state.turn = Phase.DRAWING, Turn(event.turn, event.seat)
    state.effects = [lasting for lasting in state.effects if lasting.owner != event.seat]


@on(pb.CardsDrawn)
def _cards_drawn(state: State, event: pb.CardsDrawn) -> None:
    side = state.sides[event.seat]
    side.deck.give_several(side.hand, event.count, event.cards)
    if state.phase is Phase.DRAWING:
        state.phase = Phase.PLAYING


@on(pb.DeckRestocked)
def _deck_restocked(state: State, event: pb.DeckRestocked) -> None:
    side = state.sides[event.seat]
    side.discards.give_all(side.deck)


@on(pb.DrawSkipped)
def _draw_skipped(state: State, event: pb.DrawSkipped) -> None:
    state.phase = Phase.PLAYING


@on(pb.PlayerCardDrawn)
def _player_card_drawn(state: State, event: pb.PlayerCardDrawn) -> None:
    state.phase, state.turn.drawn = Phase.REPLACING, event.card or None
    state.sides[event.seat].player_pile.take(state.turn.drawn)


@on(pb.BenchKept)
def _bench_kept(state: State, event: pb.BenchKept) -> None:
    _shuffle_back(state, event.seat, state.turn.drawn)


@on(pb.BenchReplaced)
def _bench_replaced(state: State, event: pb.BenchReplaced) -> None:
    slot = state.sides[event.seat].team[event.slot]
    replaced, slot.card = slot.card, state.turn.drawn
    _shuffle_back(state, event.seat, replaced)


def _shuffle_back(state: State, seat: int, card: str | None) -> None:
    state.sides[seat].player_pile.add(card)
    state.phase, state.turn.drawn = Phase.PLAYING, None


@on(pb.DiscardDue)
def _discard_due(state: State, event: pb.DiscardDue) -> None:
    state.phase = Phase.DISCARDING


@on(pb.CardDiscarded)
def _card_discarded(state: State, event: pb.CardDiscarded) -> None:
    side = state.sides[event.seat]
    side.hand.give(side.discards, event.card)


@on(pb.TurnEnded)
def _turn_ended(state: State, event: pb.TurnEnded) -> None:
    for card in state.turn.played:
        state.sides[event.seat].discards.add(card)
    state.phase, state.turn = Phase.BETWEEN_TURNS, Turn(state.turn.number, event.seat)


# Plays


@on(pb.CardPlayed)
def _card_played(state: State, event: pb.CardPlayed) -> None:
    state.sides[event.seat].hand.take(event.card)
    state.turn.played.append(event.card)
    state.turn.acted = True


@on(pb.CardAttached)
def _card_attached(state: State, event: pb.CardAttached) -> None:
    side = state.sides[event.seat]
    side.hand.give(side.attached, event.card)
    state.turn.acted = True


@on(pb.CostPaid)
@on(pb.CardsDetached)
def _attached_cards_lost(state: State, event: pb.CostPaid | pb.CardsDetached) -> None:
    side = state.sides[event.seat]
    side.attached.give_several(side.discards, len(event.cards), event.cards)


@on(pb.AbilityUsed)
def _ability_used(state: State, event: pb.AbilityUsed) -> None:
    side = state.sides[event.seat]
    side.team[side.active].ability_used = state.turn.acted = True


@on(pb.EffectBegan)
def _effect_began(state: State, event: pb.EffectBegan) -> None:
    new = event.lasting
    state.effects.append(Lasting(new.owner, new.seat, new.source, new.effect, new.amount))


@on(pb.DieRolled)
def _die_rolled(state: State, event: pb.DieRolled) -> None:
    if event.face in (pb.DIE_FACE_ATTACK_SWAP, pb.DIE_FACE_POWER_ATTACK):
        state.turn.attack_face = event.face


@on(pb.AttackBorrowed)
def _attack_borrowed(state: State, event: pb.AttackBorrowed) -> None:
    _turn_up(state.sides[event.seat], event.slot, event.card)
    state.turn.donor = event.slot


# Defense, damage and HP


@on(pb.DefenseChanged)
def _defense_changed(state: State, event: pb.DefenseChanged) -> None:
    state.sides[event.seat].defense = event.defense


@on(pb.ActiveExposed)
def _active_exposed(state: State, event: pb.ActiveExposed) -> None:
    state.sides[event.seat].exposure = event.exposure


@on(pb.HealthLossReadied)
def _health_loss_readied(state: State, event: pb.HealthLossReadied) -> None:
    state.turn.health_loss = event.total


@on(pb.HealthLossDealt)
def _health_loss_dealt(state: State, event: pb.HealthLossDealt) -> None:
    _hit(state, state.sides[other(event.seat)], event.amount)


@on(pb.AttackMade)
def _attack_made(state: State, event: pb.AttackMade) -> None:
    target = state.sides[other(event.seat)]
    _hit(state, target, event.damage)
    target.defense = target.exposure = 0


def _hit(state: State, target: Side, amount: int) -> None:
    target.team[target.active].hp_marked -= amount
    state.turn.health_loss = 0


@on(pb.HpMarked)
def _hp_marked(state: State, event: pb.HpMarked) -> None:
    for number in event.slots:
        state.sides[event.seat].team[number].hp_marked += event.amount


@on(pb.HpSettled)
def _hp_settled(state: State, event: pb.HpSettled) -> None:
    for change in event.changes[:]:
        slot = state.sides[change.seat].team[change.slot]
        slot.hp_change += change.amount
        slot.hp_marked = 0


# Teams


@on(pb.ActiveChosen)
def _active_chosen(state: State, event: pb.ActiveChosen) -> None:
    state.sides[event.seat].chosen = event.slot


@on(pb.ActiveEntered)
@on(pb.ActiveSwitched)
def _active_changed(state: State, event: pb.ActiveEntered | pb.ActiveSwitched) -> None:
    side = state.sides[event.seat]
    _turn_up(side, event.slot, event.card)
    _set_active(side, event.slot)


@on(pb.CardDefeated)
def _card_defeated(state: State, event: pb.CardDefeated) -> None:
    side = state.sides[event.seat]
    _turn_up(side, event.slot, event.card).defeated = True
    if side.active == event.slot:
        _set_active(side, 0)


@on(pb.CardRevealed)
def _card_revealed(state: State, event: pb.CardRevealed) -> None:
    _turn_up(state.sides[event.seat], event.slot, event.card)


def _turn_up(side: Side, number: int, card: str) -> Slot:
    slot = side.team[number]
    slot.card, slot.face_up = card, True
    return slot


def _set_active(side: Side, number: int) -> None:
    side.attached.give_all(side.discards)
    side.active, side.chosen, side.defense, side.exposure = number, None, 0, 0
