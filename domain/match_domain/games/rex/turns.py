"""What each phase asks, what happens when nobody has a choice, and the frame of rounds and turns."""

from functools import cache, partial

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.engine.game import Game
from match_domain.engine.hands import draw_batches
from match_domain.engine.questions import Question, QuestionTable
from match_domain.games.rex import auctions, curses, exchanges, order, spells, trades
from match_domain.games.rex.cards import D4
from match_domain.games.rex.pieces import ARMOUR, WEAPON, Fighter
from match_domain.games.rex.state import Phase, State

_PASS = pb.PassUp()


def _active(state: State) -> list[int]:
    return [state.active]


def _turn_actions(state: State, seat: int) -> list[Message]:
    """Whom the seat in turn may fight, and the trades that it may propose first.

    It fights its own monsters while it has any (RX5), then anyone's, or passes (RX11). In PvP it fights a seat (RX20).
    """
    if seat not in state.living:
        return []
    fights: list[Message]
    if state.pvp:
        fights = [_fight(other, 0) for other in state.living if other != seat]
    elif seat not in state.cleared:
        fights = [_fight(0, number) for number in state.monsters_of(seat)]
    elif state.monsters:
        fights = [_PASS, *(_fight(0, number) for number in state.monsters)]
    else:
        # The last monsters left the table with a seat that resigned.
        return []
    return fights + trades.proposals(state)


@cache
def _fight(seat: int, monster: int) -> pb.Fight:
    return pb.Fight(opponent=Fighter(seat, monster).shown)


QUESTIONS: QuestionTable[State] = {
    Phase.DRAFT: (
        Question("weapon", partial(order.next_picker, WEAPON), order.picks),
        Question("armour", partial(order.next_picker, ARMOUR), order.picks),
    ),
    Phase.TURN: (Question("turn", _active, _turn_actions, min_choices=2),),
    Phase.TRADE: (
        Question("confirm", trades.confirmer, trades.confirmations),
        Question("trade_cards", trades.card_chooser, trades.card_offers),
        Question("terms", trades.speaker, trades.gold_offers),
    ),
    Phase.SPELLS: (Question("spell", spells.next_caster, spells.casts),),
    Phase.AFTERMATH: (Question("curse", curses.next_curser, curses.plays),),
    Phase.AUCTION: (
        Question("upgrade", auctions.upgrader, auctions.placements),
        Question("bid", auctions.next_bidder, auctions.bids),
    ),
    Phase.BETWEEN_ROUNDS: (),
}


def take_forced_step(game: Game[State]) -> bool:
    """Take the next step if nobody is asked. Each reads only the state, so a resignation can come anywhere."""
    if game.open_questions():
        return False
    state = game.state
    match state.phase:
        case Phase.SPELLS:
            exchanges.settle(game)
        case Phase.AFTERMATH if state.departing:
            game.emit(pb.BelongingsDiscarded(seat=min(state.departing)))
        case Phase.AFTERMATH:
            _end_turn(game)
        case Phase.AUCTION:
            auctions.proceed(game)
        case Phase.TURN:
            _take_forced_turn(game)
        case Phase.TRADE:
            game.emit(pb.TradeDeclined(seat=trades.resigned_party(state)))
        case Phase.DRAFT | Phase.BETWEEN_ROUNDS:
            _begin_round(game)
    return True


def _take_forced_turn(game: Game[State]) -> None:
    match _turn_actions(game.state, game.state.active):
        case [pb.Fight() as only]:
            exchanges.fight(game, only)
        case _:
            _end_turn(game)


def _begin_round(game: Game[State]) -> None:
    """Begin a round, against monsters until the countdown ends (RX19). Only a monster round brings a rest (RX12)."""
    state = game.state
    rested = state.rules.heal_between_rounds and not state.pvp
    game.emit(pb.RoundBegan(round=state.round + 1, pvp=state.round + 1 >= state.pvp_round))
    for seat in state.living:
        if rested and state.mats[seat].hp < state.rules.start_hp:
            game.emit(pb.HpRestored(fighter=Fighter(seat).shown, hp=state.rules.start_hp))
    order.roll_turn_order(game)
    _begin_turn(game, state.order[0])


def _begin_turn(game: Game[State], seat: int) -> None:
    state = game.state
    game.emit(pb.TurnBegan(seat=seat, turn=state.turn + 1))
    curses.deal_lasting_damage(game, seat)
    if not (state.pvp or seat in state.cleared or state.monsters_of(seat)):
        _draw_monsters(game, seat)


def _draw_monsters(game: Game[State], seat: int) -> None:
    """Roll a d4, and draw so many monsters for the seat (RX4, RX12)."""
    state, roll = game.state, game.roll("monster count", D4)
    game.emit(pb.MonsterDieRolled(seat=seat, roll=roll))
    deck, used = state.monster_deck.cards, state.monster_deck.used
    for cards in draw_batches(game, "monster", deck, roll, lambda: pb.MonsterDeckRestocked() if used else None):
        monsters = [
            pb.Monster(number=number, card=card, owner=seat, hp=state.cards[card].hp)
            for number, card in enumerate(cards, state.monsters_drawn + 1)
        ]
        game.emit(pb.MonstersDrawn(seat=seat, monsters=monsters))


def _end_turn(game: Game[State]) -> None:
    """On to the limit's draw (RX23), an auction (RX14, RX22), a new lap of PvP (RX20) or the next seat."""
    state = game.state
    curses.lift_spent(game, state.active)
    following = state.after(state.active)[0]
    if state.turn >= state.rules.max_turns:
        game.finish_drawn(state.living, "turn_limit", Ending.ENDING_CAP)
    elif not state.pvp and all(seat in state.cleared for seat in state.living):
        auctions.open_auction(game, next(seat for seat in state.cleared if seat in state.living))
    elif state.pvp and state.killer:
        roller = state.killer if state.killer in state.living else state.after(state.killer)[0]
        auctions.open_auction(game, roller)
    elif state.pvp and state.order.index(following) < state.order.index(state.active):
        _begin_round(game)
    else:
        _begin_turn(game, following)
