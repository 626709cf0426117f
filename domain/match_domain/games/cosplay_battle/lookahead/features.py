"""The race to defeat the other team, as it will stand after the next turn of each seat.

There is one row, for the seat that moves next. A lead counts for more as the end nears, so most are divided by the
root of the turns that are left.
"""

from math import sqrt, tanh

from match_domain.engine.game import other
from match_domain.games.cosplay_battle.attacks import health_loss_works_alone
from match_domain.games.cosplay_battle.between_turns import cards_left
from match_domain.games.cosplay_battle.cards import POINTS
from match_domain.games.cosplay_battle.lookahead.forecast import Forecast, Target, Team
from match_domain.games.cosplay_battle.lookahead.odds import (
    ALL,
    DICE,
    EVENT,
    HEAL,
    LOSS,
    SHIELD,
    usual_damage,
    worth_of,
)
from match_domain.games.cosplay_battle.state import HAND_SIZE, Phase, State, Turn

_LATER_TURN = Turn()
# The share of a hand that is played and drawn anew in a turn.
_TURNOVER = 0.8 * HAND_SIZE
# What a lead counts for in a round that need not be the last.
_EARLY_ROUND = 0.45


def features(state: State) -> dict[int, list[float]]:
    seat = _next_to_move(state)
    own, foe = Team(state, seat), Team(state, other(seat))
    now, reply, replier = _next_turns(state, own, foe)
    falls, fells = reply.defeat, now.defeat
    # No attack comes from a team that has fallen.
    if len(foe.hp) == 1:
        falls *= 1 - fells
    own_pace, foe_pace = _pace(own, foe), _pace(foe, own)
    # The printed damage of each seat's turn after those.
    own_next = own.damage_after(own.active, now, falls)
    foe_next = foe.damage_after(
        replier, reply, 0.0 if fells > 0.5 else min(1.0, own_next / (now.hp_left + own_next + 1))
    )
    own_bench = [hp for number, hp in own.hp.items() if number != own.active]
    foe_bench = [hp for number, hp in foe.hp.items() if number != foe.active]
    own_left, foe_left = reply.hp_left, now.hp_left + reply.guard
    # The turns that each team can still take before it has fallen.
    own_active, foe_active = (1 - falls) * _hits(own_left, foe_pace), (1 - fells) * _hits(foe_left, own_pace)
    own_lasts = own_active + sum([_hits(hp, foe_pace) for hp in own_bench])
    foe_lasts = foe_active + sum([_hits(hp, own_pace) for hp in foe_bench])
    pace = (own_pace + foe_pace) / 2

    wins, losses = state.round_winners.count(seat), state.round_winners.count(other(seat))
    decisive = state.round >= state.rules.best_of
    turns_left = _turns_left(state, seat)
    # How likely it is that HP are counted before a team falls.
    on_hp = min(1.0, max(0.0, 1.5 - turns_left / (1.5 * min(own_lasts, foe_lasts) + 2)))
    stake = 1.0 if decisive else _EARLY_ROUND
    weight = stake * (1 - on_hp) / sqrt(own_lasts + foe_lasts + 1)
    per_hp = weight / pace
    lead = own_lasts - foe_lasts
    hp_lead = sum(own_bench) + (1 - falls) * own_left - sum(foe_bench) - (1 - fells) * foe_left
    hp_lead_now = sum(own.hp.values()) - sum(foe.hp.values())
    # The count may come before the reply, which is then left out.
    counted_lead = (
        hp_lead if turns_left > 1 else hp_lead_now + now.guard + foe.hp[foe.active] - (1 - fells) * now.hp_left
    )
    round_lead = tanh(2 * (lead + 0.5) / sqrt(own_lasts + foe_lasts + 1))
    wins_now, loses_next = fells * (not foe_bench), falls * (not own_bench)
    row = [
        weight,
        weight * lead,
        stake * round_lead,
        weight * own_active,
        weight * foe_active,
        weight * fells,
        weight * falls,
        weight * (len(own_bench) - len(foe_bench)),
        per_hp * (sum(own_bench) - sum(foe_bench)),
        per_hp * (1 - falls) * own_left,
        per_hp * (1 - fells) * foe_left,
        per_hp * hp_lead_now,
        per_hp * now.guard,
        per_hp * reply.guard,
        per_hp * (now.benches - reply.benches),
        per_hp * own_next,
        per_hp * foe_next * (bool(foe_bench) or 1 - fells),
        weight * (1 - fells) * _ease(own_next + 1.5 * POINTS - foe_left, pace),
        weight * (1 - falls) * _ease(foe_next + 1.5 * POINTS - own_left - POINTS, pace),
        per_hp * (own_pace - foe_pace) * min(own_lasts, foe_lasts),
        per_hp * (_abilities(own, foe) - _abilities(foe, own)),
        per_hp * POINTS * (_to_come(own) - _to_come(foe)),
        per_hp * POINTS * (now.kept[ALL] - reply.kept[ALL]),
        per_hp * POINTS * now.dice,
        per_hp * POINTS * reply.dice,
        per_hp * POINTS * (own.hand[DICE] - now.dice),
        per_hp * POINTS * (foe.hand[DICE] - reply.dice),
        per_hp * POINTS * (own.hand[EVENT] - foe.hand[EVENT]),
        per_hp * _replacement(state, own),
        weight * (state.phase is Phase.DRAWING or state.phase is Phase.BETWEEN_TURNS),
        weight * (not state.turn.number),
        stake * wins_now,
        stake * wins_now**4,
        stake * loses_next,
        stake * loses_next**4,
        stake * (not own_bench),
        stake * (not foe_bench),
        stake * on_hp * tanh(counted_lead / pace / sqrt(turns_left + 0.25)),
        stake * on_hp * (turns_left % 2 - 0.5) / sqrt(turns_left + 1),
        float(wins - losses),
        (wins - losses) * round_lead**2 * (not decisive),
        float(not decisive),
    ]
    return {seat: row}


def _next_to_move(state: State) -> int:
    """Until the coin has been tossed, seat 1 stands in."""
    if state.turn.number:
        return other(state.turn.seat) if state.phase is Phase.BETWEEN_TURNS else state.turn.seat
    return other(state.round_winners[-1]) if state.round_winners and state.round_winners[-1] else 1


def _next_turns(state: State, own: Team, foe: Team) -> tuple[Forecast, Forecast, int]:
    """The turn at hand, the reply to it, and the card that is likelier to make the reply."""
    turn, effects, side = state.turn, state.effects, foe.side
    if state.phase is Phase.BETWEEN_TURNS:
        turn, effects = Turn(turn.number + 1), [lasting for lasting in effects if lasting.owner != own.seat]
    hp = foe.hp[foe.active]
    if state.phase is Phase.DISCARDING:
        left = max(0, hp - turn.health_loss * health_loss_works_alone(state, own.seat))
        now = Forecast(float(not left), left, 0, 0, 0, own.attached, own.hand)
    else:
        target = Target(hp, side.defense - side.exposure, foe.cards[foe.active].basic.damage, len(foe.hp) - 1)
        draws = state.phase is Phase.DRAWING or state.phase is Phase.BETWEEN_TURNS
        now = own.forecast(own.active, target, turn, effects, draws)
    effects = [lasting for lasting in effects if lasting.owner == own.seat]
    defense = own.side.defense - own.side.exposure
    target = Target(own.hp[own.active] + now.guard, defense, own.cards[own.active].basic.damage, len(own.hp) - 1)
    successor = foe.successor(foe.hand, 1, foe.active)[0] if now.defeat > 0 else 0
    if not successor or now.defeat == 1:
        return now, foe.forecast(successor or foe.active, target, _LATER_TURN, effects, 1), successor or foe.active
    stays, comes = (foe.forecast(number, target, _LATER_TURN, effects, 1) for number in (foe.active, successor))
    defeat = stays.defeat + now.defeat * (comes.defeat - stays.defeat)
    spared = (1 - now.defeat) * (1 - stays.defeat) * stays.hp_left + now.defeat * (1 - comes.defeat) * comes.hp_left
    likelier, replier = (comes, successor) if now.defeat > 0.5 else (stays, foe.active)
    return now, likelier._replace(defeat=defeat, hp_left=spared / max(1 - defeat, 0.001)), replier


def _pace(team: Team, against: Team) -> float:
    """The HP that the team takes in an average turn, less what the other team mends."""
    printed = sum([team.rate[number] * (hp + POINTS) for number, hp in team.hp.items()])
    printed /= sum(team.hp.values()) + POINTS * len(team.hp)
    added = team.all[LOSS] / (team.all[ALL] or 1)
    mended = (against.all[HEAL] + against.all[SHIELD]) / (against.all[ALL] or 1)
    return max(POINTS, printed + POINTS * (1 + _TURNOVER * (added - mended) / 2))


def _hits(hp: float, pace: float) -> float:
    """The attacks that it takes to defeat a card. The last one wastes half its damage, on average."""
    return max(1.0, hp / pace + 0.5) if hp else 0.0


def _ease(margin: float, pace: float) -> float:
    """Near 1 if an attack of uncertain damage has this much to spare, and near 0 if it falls well short."""
    return 0.5 + tanh(3 * margin / pace) / 2


def _abilities(team: Team, against: Team) -> float:
    bench, opposing, slots = len(team.hp) - 1, len(against.hp) - 1, team.side.team
    unused = [card for number, card in team.cards.items() if number != team.active and not slots[number].ability_used]
    return sum([max(0.0, worth_of(card.effect).in_all(bench / 2, opposing / 2)) for card in unused])


def _to_come(team: Team) -> float:
    """How rich the deck is in cards that are worth HP."""
    deck = team.deck
    return _TURNOVER * (deck[LOSS] + deck[HEAL] + deck[SHIELD] + deck[EVENT]) / (deck[ALL] or 1)


def _replacement(state: State, own: Team) -> float:
    """How much better the Player Card just drawn is than the worst that it could replace."""
    if not state.turn.drawn:
        return 0.0
    drawn = state.cards[state.turn.drawn]
    worst = min([own.cards[number].hp + 2 * own.rate[number] for number in own.side.face_down()], default=None)
    return 0.0 if worst is None else max(0.0, drawn.hp + 2 * usual_damage(drawn, own.all) - worst)


def _turns_left(state: State, seat: int) -> int:
    """Those that will be played out before HP are counted, with any that is under way (CB22)."""
    under_way = state.phase is not Phase.BETWEEN_TURNS
    turn = state.turn.number + (not under_way)
    left = state.rules.max_turns - turn + 1
    if not cards_left(state, other(seat)):
        left = min(left, max(1, state.version.turns_before_running_out - turn + 1))
    if not cards_left(state, seat) and not state.turn.played:
        left = min(left, max(2, state.version.turns_before_running_out - turn + 1))
    return max(0, left)
