"""One exchange: the dice, the blows, and who dies."""

from collections.abc import Mapping, Sequence

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.rex import curses
from match_domain.games.rex.cards import D6
from match_domain.games.rex.pieces import ARMOUR, WEAPON, Fighter, Side, fighter_of
from match_domain.games.rex.state import State

MISS, BLOCK, ATTACK = pb.STANCE_MISS, pb.STANCE_BLOCK, pb.STANCE_ATTACK
BOUNTY = 1


def faces(fighter: Fighter) -> tuple[pb.Stance.ValueType, ...]:
    """What a roll of 1 to 6 means for a fighter (RX6)."""
    if fighter.seat:
        return MISS, MISS, BLOCK, BLOCK, ATTACK, ATTACK
    return ATTACK, ATTACK, ATTACK, MISS, MISS, MISS


def throw(game: Game[State], fighter: Fighter) -> pb.Throw:
    roll = game.roll("player die" if fighter.seat else "monster die", D6)
    return pb.Throw(fighter=fighter.shown, roll=roll, stance=faces(fighter)[roll - 1])


def fight(game: Game[State], action: pb.Fight) -> None:
    attacker = throw(game, Fighter(game.state.active))
    game.emit(pb.ExchangeRolled(attacker=attacker, defender=throw(game, fighter_of(action.opponent))))


def attack_of(state: State, fighter: Fighter, change: int = 0) -> int:
    """A fighter's attack with its gear, spells and curses, which is never below 1 (RX23)."""
    if fighter.monster:
        return max(1, state.cards[state.monsters[fighter.monster].card].attack + change)
    weapon = sum(card.attack for card in _worn(state, fighter.seat, WEAPON))
    return max(1, weapon + change - curses.total_amount(state, fighter.seat, pb.EFFECT_KIND_WEAKEN))


def block_of(state: State, seat: int) -> int:
    armour = sum(card.block for card in _worn(state, seat, ARMOUR))
    return max(0, armour - curses.total_amount(state, seat, pb.EFFECT_KIND_CORRODE))


def _worn(state: State, seat: int, slot: pb.Slot.ValueType) -> list[pb.Card]:
    gear = state.mats[seat].gear.get(slot)
    return [state.cards[name] for name in (gear.card, *gear.upgrades)] if gear else []


def blows(state: State, sides: Mapping[Fighter, Side]) -> list[pb.Blow]:
    """The blows that these stances land. An attack deals its value, less armour only on a block (RX7)."""
    landing = []
    for striker, target in zip(sides, reversed(list(sides)), strict=True):
        if sides[striker].stance != ATTACK:
            continue
        attack = attack_of(state, striker, sides[striker].attack_change)
        block = block_of(state, target.seat) if sides[target].stance == BLOCK else 0
        damage = max(0, attack - block - sides[target].ward)
        landing.append(
            pb.Blow(
                striker=striker.shown,
                target=target.shown,
                attack=attack,
                block=block,
                ward=sides[target].ward,
                damage=damage,
                hp=max(0, state.body(target).hp - damage),
            )
        )
    return landing


def both_stand(state: State) -> bool:
    return all(map(state.stands, state.exchange.sides))


def settle(game: Game[State]) -> None:
    """Land both hits together (RX7), or none if a fighter is already gone (RX9)."""
    state = game.state
    if not both_stand(state):
        game.emit(pb.ExchangeBrokenOff())
        return
    landing = blows(state, state.exchange.sides)
    game.emit(pb.ExchangeSettled(blows=landing))
    # A monster's killer is named before the monster leaves the table.
    fatal = sorted((blow for blow in landing if not blow.hp), key=lambda blow: blow.target.monster)
    kill(game, [(fighter_of(blow.target), fighter_of(blow.striker)) for blow in fatal])


def kill(game: Game[State], deaths: Sequence[tuple[Fighter, Fighter]]) -> None:
    """Kill each victim, given with its killer. The last one standing wins, and the last to die together draw (RX23)."""
    state = game.state
    for victim, killer in deaths:
        if victim.monster:
            slay(game, victim.monster, killer.seat)
        else:
            game.emit(pb.SeatFell(seat=victim.seat, killer=killer.shown))
    if len(state.living) == 1:
        game.finish(state.living, "last_standing")
    elif not state.living:
        game.finish_drawn([victim.seat for victim, _ in deaths], "fell_together")


def slay(game: Game[State], monster: int, seat: int) -> None:
    """Slay a monster. The gold goes to whoever dealt the killing damage (RX10)."""
    state = game.state
    owner = state.monsters[monster].owner
    game.emit(pb.MonsterSlain(seat=seat, monster=monster, gold=BOUNTY))
    if owner in state.living and not state.monsters_of(owner):
        game.emit(pb.MonstersCleared(seat=owner))
