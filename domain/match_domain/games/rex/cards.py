"""A card set, indexed for play."""

from collections.abc import Mapping
from dataclasses import dataclass

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.materials import cached_by_card_set

GEAR_KINDS = (pb.CARD_KIND_WEAPON, pb.CARD_KIND_ARMOUR)
AUCTION_KINDS = (pb.CARD_KIND_UPGRADE, pb.CARD_KIND_SPELL, pb.CARD_KIND_CURSE)
GEAR_LAID_OUT = 5
D4 = 4
D6 = 6


@dataclass(frozen=True)
class Catalogue:
    card_set: pb.CardSet
    by_name: Mapping[str, pb.Card]

    def __hash__(self) -> int:
        return hash(self.card_set.name)

    def __getitem__(self, name: str) -> pb.Card:
        return self.by_name[name]

    def deck(self, *kinds: pb.CardKind.ValueType) -> list[str]:
        """One name for each copy, sorted."""
        cards = self.card_set.cards
        return sorted(card.name for card in cards if card.kind in kinds for _ in range(copies(card)))


def copies(card: pb.Card) -> int:
    return card.copies or 1


@cached_by_card_set
def catalogue_of(card_set: pb.CardSet) -> Catalogue:
    return Catalogue(card_set, {card.name: card for card in card_set.cards})
