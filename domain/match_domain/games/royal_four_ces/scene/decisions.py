"""What an open decision is about, and why it may leave no choice."""

from match_domain.engine.game import other
from match_domain.engine.playing_cards import rank_name
from match_domain.games.royal_four_ces.scene.odds import face_down_cards, hidden_royals
from match_domain.games.royal_four_ces.scene.words import card_on
from match_domain.games.royal_four_ces.state import Phase, State
from match_domain.games.royal_four_ces.strikes import range_points
from match_domain.games.royal_four_ces.turns import HAND_LIMIT
from match_domain.scenes.parts import counted, listed


def situation(state: State, seat: int) -> str:
    strike = state.strike
    match state.phase:
        case Phase.PLACING:
            return f"{counted(len(state.sides[seat].hand), 'card')} to go."
        case Phase.TURN:
            return f"{counted(state.actions_left, 'Field Action')} left."
        case Phase.PLEDGING:
            pledged = listed([card_on(state, space) for space in strike.pledged])
            return f"They must add or subtract to {strike.striker}." + f" So far: {pledged}." * bool(pledged)
        case Phase.COUNTERING:
            whose = "Your" if seat == state.active else "Their"
            attack = f"{whose} {rank_name(strike.striker)} strikes for {range_points(state)} damage"
            return f"{attack}, and you have their {strike.standing_roll} to beat."
        case Phase.AIMING:
            royals, hidden = len(hidden_royals(state, other(seat))), face_down_cards(state, other(seat))
            line = ", on this space or in a line from it" * (range_points(state) > 1)
            odds = f" Royals among their {counted(hidden, 'hidden card')}: {royals}." * bool(hidden)
            return f"You deal {range_points(state)} damage{line}.{odds}"
        case Phase.SPREADING:
            return f"You deal {range_points(state)} damage, from {strike.aimed_at} on."
        case Phase.DISCARDING:
            return f"You may keep only {HAND_LIMIT}."
    return ""


def why_no_choice(state: State) -> str:
    if state.phase is Phase.COUNTERING:
        return f"A counter costs a card above {state.strike.standing_roll}, and your hand has none."
    moves = "No card can move" if state.actions_left else "Your Field Actions are spent"
    if state.refreshed:
        return f"{moves}, and no strike may follow a Refresh."
    return f"{moves}, your hand is empty, and no strike is left that the grid can pay for."
