"""Setting up a round, deciding it, and deciding the match."""

from collections import Counter

from match_api.cards.v1.deck_pb2 import Copies
from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.engine.game import Game, other
from match_domain.engine.hands import pick
from match_domain.games.cosplay_battle.drawing import draw
from match_domain.games.cosplay_battle.state import HAND_SIZE, TEAM_SIZE, State

_CONDITIONS = {
    pb.ROUND_ENDING_TEAM_DEFEATED: "team_defeated",
    pb.ROUND_ENDING_RAN_OUT: "ran_out",
    pb.ROUND_ENDING_TURN_LIMIT: "turn_limit",
}


def present_deck(game: Game[State], seat: int, cards: list[str]) -> None:
    players = sum(game.state.cards[name].kind == pb.CARD_KIND_PLAYER for name in cards)
    sizes = pb.DeckPresented(seat=seat, player_cards=players, action_cards=len(cards) - players)
    listed = pb.DeckPresented(cards=[Copies(card=name, count=count) for name, count in Counter(cards).items()])
    game.emit_private(sizes, listed, to=[seat])


def begin_round(game: Game[State]) -> None:
    """Deal four Player Cards face down and seven cards in hand. The choice of Actives comes next (CB2)."""
    game.emit(pb.RoundBegan(round=game.state.round + 1))
    for seat in game.seats:
        team = pick(game, "player card", game.state.sides[seat].player_pile, TEAM_SIZE)
        game.emit_private(pb.TeamDealt(seat=seat), pb.TeamDealt(cards=team), to=[seat])
        draw(game, seat, HAND_SIZE)


def decide_first_player(game: Game[State]) -> int:
    """Give the first turn to the loser of the last round (CB23), or else by a coin (CB2)."""
    last_winner = game.state.round_winners[-1] if game.state.round_winners else 0
    seat = other(last_winner) if last_winner else game.chance.choose("coin", game.seats)
    game.emit(pb.FirstPlayerDecided(seat=seat, by_coin=not last_winner))
    return seat


def end_by_defeat(game: Game[State]) -> None:
    """End the round in favour of a team that still stands (CB21)."""
    standing = [len(side.living()) for side in game.state.sides.values()]
    _end_round(game, pb.RoundEnded(winner=_leader(standing), ending=pb.ROUND_ENDING_TEAM_DEFEATED))


def end_on_hp(game: Game[State], ending: pb.RoundEnding.ValueType) -> None:
    """End the round by turning both teams up and comparing their living HP (CB22)."""
    state = game.state
    for seat, side in state.sides.items():
        for number in side.face_down():
            game.emit(pb.CardRevealed(seat=seat, slot=number, card=side.team[number].known))
    totals = [sum(map(state.hp, side.team.values())) for side in state.sides.values()]
    _end_round(game, pb.RoundEnded(winner=_leader(totals), ending=ending, living_hp=totals))


def _end_round(game: Game[State], ended: pb.RoundEnded) -> None:
    """Begin the next round, or end the match once a seat has most of the rounds or none is left (CB23)."""
    game.emit(ended)
    state = game.state
    wins = [state.round_winners.count(seat) for seat in game.seats]
    if state.round < state.rules.best_of and 2 * max(wins) < state.rules.best_of:
        begin_round(game)
        return
    condition = _CONDITIONS[ended.ending] if state.rules.best_of == 1 else "best_of_three"
    ending = Ending.ENDING_CAP if ended.ending == pb.ROUND_ENDING_TURN_LIMIT else Ending.ENDING_RULES
    if winner := _leader(wins):
        game.finish([winner], condition, ending)
    else:
        game.finish_drawn(game.seats, condition, ending)


def _leader(scores: list[int]) -> int:
    """The seat with the higher score, or 0 if they are level."""
    return 0 if scores[0] == scores[1] else 1 + scores.index(max(scores))
