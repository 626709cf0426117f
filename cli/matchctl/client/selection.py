"""Chooses the matches that a command works on, by their labels."""

from collections.abc import Mapping

from match_api.v1.service_pb2 import MatchSummary
from match_domain.engine.errors import bad_request
from match_domain.review.standings import counts
from matchctl.client.service_client import ServiceClient

_NONE_FITS = "No match fits. `matchctl list` shows the matches and their labels."


def matches_that_count(client: ServiceClient, labels: Mapping[str, str], game: str = "") -> list[MatchSummary]:
    """The chosen matches, oldest first, without what-if forks and superseded matches. There is at least one."""
    matches = [*filter(counts, client.matches(game=game, labels=labels))][::-1]
    if not matches:
        raise bad_request(_NONE_FITS)
    return matches


def ids_by_release(client: ServiceClient, labels: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The matches whose logs are released, and the others. There is at least one match."""
    released: list[str] = []
    kept: list[str] = []
    for match in client.matches(labels=labels):
        (released if match.released else kept).append(match.id)
    if not released and not kept:
        raise bad_request(_NONE_FITS)
    return released, kept
