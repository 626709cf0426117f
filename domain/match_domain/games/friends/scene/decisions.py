"""What an open decision is about, and why it may leave no choice."""

from match_domain.games.friends.plays import may_pass, may_play_or_draw
from match_domain.games.friends.scene.table import prestige
from match_domain.games.friends.scene.words import against
from match_domain.games.friends.state import Phase, State
from match_domain.scenes.parts import counted


def situation(state: State, seat: int) -> str:
    side = state.sides[seat]
    if state.phase is Phase.BETWEEN_ROUNDS:
        return f"You may swap up to {counted(side.swaps_left, 'more card' if side.leaving else 'card')}, for good."
    if state.phase is Phase.OPENING:
        return ""
    stack = f"Your stack of {len(side.stack)}"
    if not side.stack:
        limit = "Your stack is empty."
    elif not may_pass(state, seat):
        limit = f"{stack} is {'joint ' * (state.stack_sizes().count(len(side.stack)) > 1)}largest, so you cannot pass."
    elif not may_play_or_draw(state, seat):
        limit = f"{stack} is smallest, so you cannot play a Friend or draw."
    else:
        limit = f"{stack} is the most that you can pay."
    return f"You have {against({one: prestige(state, one) for one in state.playing}, seat)}. {limit}"


def why_no_choice(state: State) -> str:
    if state.phase is Phase.BETWEEN_ROUNDS:
        return "Every swap that is left would trade a card for a copy of itself."
    return "You have no card to draw, and no Friend or idea that is free."
