"""What differs between the versions of the rules. Their seats, defaults, cards and bots are in __init__.py."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Version:
    # A seat that bids again pays all of the new bid, and not only the increase (RX16).
    pays_whole_bid: bool
    # A seat is not asked for a spell when the public count shows that it holds none (RX8).
    counts_spells: bool


VERSIONS = {
    1: Version(pays_whole_bid=False, counts_spells=False),
    2: Version(pays_whole_bid=True, counts_spells=True),
}
