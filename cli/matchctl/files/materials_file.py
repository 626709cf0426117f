"""Reads the board or the card set that an organiser brings, with the reader that fits."""

from pathlib import Path

from match_api.v1.games_pb2 import Materials
from match_domain.engine.spec import GameSpec
from matchctl.files.materials import materials_of, takes_cards


def read_materials(spec: GameSpec, board: Path | None, cards: Path | None, encoding: str = "") -> Materials | None:
    """What --board and --cards ask for. None leaves the match with the house's."""
    if board and cards:
        # No game takes both, so one of these is refused.
        materials_of(spec, cards=not takes_cards(spec))
    # The readers are loaded late, since most commands never need them.
    if board:
        from matchctl.files.board_file import read_board

        return read_board(board, spec, encoding)
    if cards:
        from matchctl.files.card_sets import read_card_set

        return read_card_set(cards, spec, encoding)
    return None
