"""Makes an organiser's ruling on one match or on many, with seats given by number or name."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from match_api.v1.log_pb2 import Result, Ruling
from match_api.v1.service_pb2 import MatchSummary, RuleResponse
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.review.standings import is_void
from match_domain.review.viewers import find_seat
from match_domain.scenes.parts import listed
from match_service.auth.tickets import Ticket
from matchctl.client.selection import matches_that_count
from matchctl.client.service_client import ServiceClient

# Makes a ruling from the players' names.
Draft = Callable[[Sequence[str]], Ruling]


def result_ruling(
    players: Sequence[str], *, wins: Sequence[str], losses: Sequence[str], draws: Sequence[str], voids: Sequence[str]
) -> Ruling:
    """The ruling that gives a result.

    Seats that are not named lose, to a winner or to seats that draw. One that is left alone beside losers wins.
    """
    winners, losers, drawn, voided = (_seats(players, names) for names in (wins, losses, draws, voids))
    if losers & (winners | drawn | voided):
        raise bad_request("A seat is given a loss and another result as well.")
    unnamed = set(range(1, len(players) + 1)) - winners - losers - drawn - voided
    if len(unnamed) == 1 and not (winners or drawn or voided):
        winners = unnamed
    elif unnamed and not winners and len(drawn) < 2:
        names = listed([players[seat - 1] for seat in sorted(unnamed)])
        raise bad_request(f"Say how it ends for {names} too, with --win, --loss, --draw or --void.")
    return Ruling(result=Result(winners=sorted(winners), drawn=sorted(drawn), voided=sorted(voided)))


def _seats(players: Sequence[str], names: Sequence[str]) -> set[int]:
    if "all" in [name.lower() for name in names] and "all" not in [player.lower() for player in players]:
        return set(range(1, len(players) + 1))
    return {find_seat(players, name) for name in names}


def matches_to_rule_on(
    client: ServiceClient, name: str, labels: Mapping[str, str], *, several: bool
) -> list[MatchSummary]:
    """The match that is named, or else those with the labels: one only, unless the ruling suits `several`."""
    matches = [client.view(name).match] if name else matches_that_count(client, labels)
    if not several:
        # A table that was paired again shares its labels with the match that was voided for it.
        matches = [match for match in matches if not is_void(match)] or matches
    if len(matches) > 1 and not several:
        problem = f"This ruling is for one match, and {len(matches)} fit. Add a --label, or give the id."
        raise bad_request("\n".join([problem, *(f"{one.id}  {' v '.join(one.players)}" for one in matches[:5])]))
    return matches


def rule_on(
    client: ServiceClient, match: MatchSummary, reason: str, draft: Draft, address: str = ""
) -> tuple[Ruling, RuleResponse]:
    """The ruling as it was made, and what came of it. `address` goes into any new tickets."""
    ruling = Ruling(reason=reason)
    ruling.MergeFrom(draft(match.players))
    ruled = client.rule(match.id, ruling)
    if address:
        ruled.tickets[:] = [str(replace(Ticket.parse(ticket), address=address)) for ticket in ruled.tickets]
    if ruled.HasField("fork"):
        ruling.rewind.fork_id = ruled.fork.id
    return ruling, ruled


def rule_on_each(
    client: ServiceClient,
    matches: Sequence[MatchSummary],
    reason: str,
    draft: Draft,
    on_ruled: Callable[[Ruling, RuleResponse], None],
) -> dict[str, list[str]]:
    """Make one ruling on many matches.

    Returns the ids of the matches that the ruling does not fit, under the reason why.
    """
    left_out: dict[str, list[str]] = defaultdict(list)
    for match in matches:
        try:
            on_ruled(*rule_on(client, match, reason, draft))
        except MatchError as error:
            if error.code != Reason.REASON_RULING_IMPOSSIBLE:
                raise
            left_out[error.message].append(match.id)
    return left_out
