"""Which file of its own an organiser can bring to a game."""

from match_domain.engine.errors import bad_request
from match_domain.engine.spec import GameSpec, MaterialsSpec


def takes_cards(spec: GameSpec) -> bool:
    return spec.materials is not None and spec.materials.card_text is not None


def materials_of(spec: GameSpec, *, cards: bool) -> MaterialsSpec:
    """The game's card set or its board, whichever is asked for, if it has that."""
    if spec.materials is None:
        raise bad_request(f"{spec.title} takes no board and no card set. It is always played with the same pieces.")
    if cards and not takes_cards(spec):
        raise bad_request(f"{spec.title} takes no card set. It takes a board, with --board FILE.")
    if takes_cards(spec) and not cards:
        raise bad_request(f"{spec.title} takes no board. It takes a card set, with --cards FILE.")
    return spec.materials
