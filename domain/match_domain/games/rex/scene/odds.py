"""What the two dice of an exchange may bring, before any spell."""

from fractions import Fraction
from itertools import product
from typing import NamedTuple

from match_domain.games.rex.exchanges import blows, faces
from match_domain.games.rex.pieces import Fighter, Side, fighter_of
from match_domain.games.rex.state import State


class Risk(NamedTuple):
    """One fighter's chances of losing HP and of dying, and the least and most damage that a wound can be."""

    hurt: Fraction
    killed: Fraction
    least: int
    most: int


def risk(state: State, target: Fighter, striker: Fighter) -> Risk:
    throws = list(product(faces(target), faces(striker)))
    wounds = [
        blow
        for own, theirs in throws
        for blow in blows(state, {target: Side(own), striker: Side(theirs)})
        if blow.damage and fighter_of(blow.target) == target
    ]
    damages = [blow.damage for blow in wounds]
    fatal = sum(not blow.hp for blow in wounds)
    return Risk(Fraction(len(wounds), len(throws)), Fraction(fatal, len(throws)), min(damages), max(damages))


def percent(chance: Fraction) -> str:
    return f"{float(chance):.0%}"
