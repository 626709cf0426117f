"""A Royal Four-Ces bot that races for the enemy's zones. Usage: python bot.py TICKET"""

import random
import sys

from match_api.cards.v1.playing_card_pb2 import RANK_TEN
from match_api.royal_four_ces.v1.royal_four_ces_pb2 import Action, Move, View
from matchctl import BrokenChainError, Client, MatchError


def open_zones(view: View, me: int) -> list[str]:
    """The enemy's zones that are still to be locked. The board lists seat 2's side first."""
    rows = view.board.rows
    row, marks = (len(rows), rows[0]) if me == 1 else (1, rows[-1])
    zones = [f"{chr(ord('a') + column)}{row}" for column, mark in enumerate(marks) if mark.isdigit()]
    return [zone for zone in zones if zone not in view.locked_zones]


def distance(one: str, other: str) -> int:
    return abs(ord(one[0]) - ord(other[0])) + abs(int(one[1:]) - int(other[1:]))


def move_worth(view: View, me: int, move: Move) -> float:
    units = {unit.space: unit for unit in view.units}
    mover, enemy = units[move.origin], units.get(move.target)
    if enemy is not None:
        # The view has no card for a unit that this seat has not seen, so take that for a middling one.
        return mover.card.rank - (enemy.card.rank if enemy.HasField("card") else 6)
    zones = open_zones(view, me)
    before, after = (min((distance(space, zone) for zone in zones), default=0) for space in (move.origin, move.target))
    return 1 + 10 / (1 + after) if after < before else -1


def worth(view: View, me: int, action: Action) -> float:
    """How good an action looks. Ending the turn, like all that is not named here, is worth 0."""
    enemies = {unit.space for unit in view.units if unit.seat != me}
    match action.WhichOneof("kind"):
        case "move":
            return move_worth(view, me, action.move)
        case "strike_from_hand" | "counter":
            return 5
        case "aim":
            return action.aim.space in enemies
        case "spread":
            return sum(share.points for share in action.spread.shares if share.space in enemies)
        case "add":
            return action.add.card.rank / RANK_TEN
        case "discard":
            return -action.discard.card.rank
        case "strike_from_grid" | "refresh":
            return -1
    return 0


def play(ticket: str) -> None:
    with Client() as client, client.join(ticket) as seat:
        print(f"Joined match {seat.match_id} as seat {seat.number}.", flush=True)
        if not isinstance(seat.view, View):
            print(f"This bot does not know {seat.summary.game}, and plays it at random.")
        for decision in seat.decisions():
            view = seat.view
            actions = random.sample(list(decision.actions), len(decision.actions))  # Ties fall at random.
            if isinstance(view, View):
                actions.sort(key=lambda legal: worth(view, seat.number, legal.choice.royal_four_ces))
            seat.act(actions[-1])
        assert seat.result is not None
        print(f"Match {seat.match_id} is over. Winning seats: {', '.join(map(str, seat.result.winners)) or 'none'}.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        play(sys.argv[1])
    except (MatchError, BrokenChainError) as error:
        sys.exit(f"Error: {error}")
