"""Each legal action in words. A heading says what all of its actions cost."""

from collections.abc import Callable

from google.protobuf.message import Message

from match_api.cards.v1.playing_card_pb2 import Rank
from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.playing_cards import ACE, Card, card_of, rank_name, suit_name
from match_domain.games.royal_four_ces.board import ZONES
from match_domain.games.royal_four_ces.field import attack_value
from match_domain.games.royal_four_ces.payments import signed_values
from match_domain.games.royal_four_ces.scene.odds import faces_above
from match_domain.games.royal_four_ces.scene.words import NUMERALS, card_list, card_on, sum_text
from match_domain.games.royal_four_ces.state import HIGH_ACE, ROYALS, State
from match_domain.games.royal_four_ces.strikes import MISS, RANGE_DIE, range_points
from match_domain.games.royal_four_ces.turns import HAND_LIMIT
from match_domain.scenes.parts import counted, listed, short
from match_domain.scenes.wording import card_name

_STRIKE = f"Strike ({faces_above(MISS) / len(RANGE_DIE):.0%} unless countered)"


def offer(state: State, name: Callable[[int], str], seat: int, action: Message) -> tuple[str, str]:
    match action:
        case pb.ChooseSuit():
            return "Pick a suit (all play alike)", suit_name(action.suit)
        case pb.Place():
            return f"Place face down on {action.space}", _described(state, seat, card_of(action.card))
        case pb.Move() if action.target in state.grid:
            return "Attack (1 Field Action)", _attack(state, seat, action)
        case pb.Move():
            step = f"{card_on(state, action.origin)} {action.origin} → {action.target}"
            return "Move (1 Field Action)", step + _locking(state, seat, action.target)
        case pb.Add():
            return "Add a card (1 Field Action)", f"{card_name(action.card)} on {action.space}"
        case pb.Refresh():
            return "Refresh (no strike after it)", f"discard {card_list(action.cards)}, draw {len(action.cards)}"
        case pb.Discard():
            return "Discard", card_name(action.card)
        case pb.EndTurn():
            return "End the turn", _ending(state, seat)
    return _strike_offer(state, name, seat, action)


def _strike_offer(state: State, name: Callable[[int], str], seat: int, action: Message) -> tuple[str, str]:
    standing = state.strike.standing_roll or 0
    match action:
        case pb.StrikeFromHand():
            total = sum_text(signed_values(action.striker, [card_of(card).rank for card in reversed(action.cards)]))
            return _STRIKE, f"{_striker(state, seat, action.striker)}, paying {card_list(action.cards)} ({total})"
        case pb.StrikeFromGrid():
            return _STRIKE, f"{_striker(state, seat, action.striker)}, paying with cards on the grid"
        case pb.Pledge():
            falls = ", a Royal, which falls" * (state.grid[action.space].known.rank in ROYALS)
            heading = "Discard, and roll" if action.last else "Discard, then pick more"
            return heading, f"{card_on(state, action.space)} on {action.space}{falls}"
        case pb.Counter():
            return (
                f"Counter ({faces_above(standing)} in 10 to beat the {standing})",
                f"give up {card_name(action.card)}",
            )
        case pb.Decline():
            outcome = "your strike fails" if seat == state.active else "the strike hits"
            return "Decline", f"let the {standing} stand; {outcome}"
        case pb.Aim():
            return _aim(state, name, seat, action.space)
        case pb.Spread():
            useful = all(share.space in state.grid and state.grid[share.space].seat != seat for share in action.shares)
            heading = "Hit only enemy cards" if useful else "Hit empty spaces or your own cards"
            return heading, listed([_share(state, seat, share) for share in action.shares])
    raise TypeError(action.DESCRIPTOR.name)


def _described(state: State, seat: int, card: Card) -> str:
    if card.rank in ROYALS:
        return f"{short(card)}, a Royal: level {card.rank}, {state.sides[seat].hp(card)} HP"
    return f"{short(card)}, " + (f"{HIGH_ACE} attacking, 1 attacked" if card.rank == ACE else f"level {card.rank}")


def _attack(state: State, seat: int, action: pb.Move) -> str:
    attacker, target = state.grid[action.origin].known, state.grid[action.target]
    attack = attack_value(attacker)
    fight = f"{short(attacker)} on {action.origin} against {card_on(state, action.target)} on {action.target}"
    if target.card is None:
        return f"{fight}: beats " + ("any card" if attacker.rank == ACE else f"anything under {attack}")
    own_hp = state.sides[seat].hp(attacker) - (target.card.rank >= attack)
    their_hp = state.sides[target.seat].hp(target.card) - (attack >= target.card.rank)
    harm = [f"theirs {_harm(their_hp)}"] * (attack >= target.card.rank)
    harm += [f"yours {_harm(own_hp)}"] * (target.card.rank >= attack)
    return f"{fight}: {listed(harm)}" + (_locking(state, seat, action.target) if own_hp and not their_hp else "")


def _harm(hp_left: int) -> str:
    return f"drops to {hp_left} HP" if hp_left > 0 else "falls"


def _locking(state: State, seat: int, space: str) -> str:
    zone = state.board.zones.get(space)
    if zone is None or zone.owner == seat:
        return ""
    last = state.zones_locked_by(seat) == len(ZONES) - 1
    return f", locking zone {NUMERALS[zone.number]} " + ("to win" if last else "and staying there")


def _ending(state: State, seat: int) -> str:
    unused = (
        f"give up {counted(state.actions_left, 'Field Action')}" if state.actions_left else "no Field Action is left"
    )
    extra = len(state.sides[seat].hand) - HAND_LIMIT
    return f"{unused}; discard {counted(extra, 'card')}" if extra > 0 else unused


def _striker(state: State, seat: int, rank: Rank.ValueType) -> str:
    return f"{rank_name(rank)} for {state.sides[seat].markers[rank]} damage"


def _aim(state: State, name: Callable[[int], str], seat: int, space: str) -> tuple[str, str]:
    unit = state.grid.get(space)
    if unit is None:
        return "Aim at an empty space", space
    target = f"{card_on(state, space)} on {space}"
    if unit.card:
        hp = state.sides[unit.seat].hp(unit.card)
        target += f", which {_harm(hp - 1)}" if range_points(state) == 1 else f", with {hp} HP"
    return "Aim at your own card" if unit.seat == seat else f"Aim at {name(unit.seat)}", target


def _share(state: State, seat: int, share: pb.Share) -> str:
    unit, hit = state.grid.get(share.space), f"{share.points} on {share.space}"
    if unit is None:
        return f"{hit} (empty)"
    if unit.card is None:
        return f"{hit} (hidden)"
    hp = state.sides[unit.seat].hp(unit.card) - share.points
    return f"{hit} ({'your ' * (unit.seat == seat)}{short(unit.card)} {_harm(hp)})"
