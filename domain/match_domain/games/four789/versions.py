"""What differs between the versions of the rules."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Version:
    # Every unit on a battlement earns it a card. Otherwise the battlement earns one (SV4).
    card_for_each_unit: bool
    # The Royals may end a line that only a King could be needed to fill (SV7).
    kings_optional: bool
    # Units hit the wall in the turn in which they reach it (SV17).
    charge: bool
    # A battlement that fought to a draw takes no damage for the rest of the turn (SV18).
    draw_spares_battlements: bool
    # A Jack may leap the unit behind it, even if it could get nearer the wall (SV21).
    jacks_leap_back: bool
    # A Queen may step sideways before a destroyed battlement, as a 10 may (SV23).
    queens_sidestep: bool
    # The Sevens' commander has no effect until the wall first takes damage (SV24).
    commander_waits: bool


VERSIONS = {
    1: Version(
        card_for_each_unit=True,
        kings_optional=False,
        charge=True,
        draw_spares_battlements=False,
        jacks_leap_back=False,
        queens_sidestep=True,
        commander_waits=False,
    ),
    2: Version(
        card_for_each_unit=False,
        kings_optional=True,
        charge=False,
        draw_spares_battlements=True,
        jacks_leap_back=True,
        queens_sidestep=False,
        commander_waits=True,
    ),
}
