"""The Python client for matchctl. These names, with the messages of match_api, are the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from match_domain.engine.errors import MatchError
    from match_domain.log.chain import BrokenChainError
    from matchctl.client.client import Client
    from matchctl.client.position import Position
    from matchctl.client.seat import Seat
    from matchctl.client.tournament import Tournament

__all__ = ["BrokenChainError", "Client", "MatchError", "Position", "Seat", "Tournament"]

_HOMES = {
    "BrokenChainError": "match_domain.log.chain",
    "Client": "matchctl.client.client",
    "MatchError": "match_domain.engine.errors",
    "Position": "matchctl.client.position",
    "Seat": "matchctl.client.seat",
    "Tournament": "matchctl.client.tournament",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command line starts without them.
    if name not in _HOMES:
        raise AttributeError(f"module 'matchctl' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
