"""What differs between the versions of the rules, apart from their options, house sets and bots."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Version:
    # Whether a round's first turn may have an attack (CB4).
    attack_in_first_turn: bool
    # Whether Health Loss works on its own for a seat that could have attacked (CB11).
    health_loss_by_choice: bool
    # Whether a seat that has rolled a 5 must attack (CB15).
    five_forces_attack: bool
    # Whether a card in the Player pile keeps a seat from running out (CB22).
    player_pile_counts: bool
    # The turns of a round, over both seats, in which nobody runs out (CB22).
    turns_before_running_out: int


VERSIONS = {
    1: Version(
        attack_in_first_turn=True,
        health_loss_by_choice=True,
        five_forces_attack=False,
        player_pile_counts=True,
        turns_before_running_out=0,
    ),
    2: Version(
        attack_in_first_turn=False,
        health_loss_by_choice=False,
        five_forces_attack=True,
        player_pile_counts=False,
        turns_before_running_out=6,
    ),
}
