"""One sentence that weighs play against luck, for those who did not win."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from match_api.v1.games_pb2 import Ending
from match_domain.match.clocks import TIMEOUTS_TO_FORFEIT
from match_domain.match.match import Match
from match_domain.scenes.parts import counted, listed

# A seat that leaves with this part of an even chance, or more, had not been beaten.
_STILL_OPEN = 0.5
# Play and luck explain a loss if together they come to this part of the chance that was lost.
_EXPLAINS = 1 / 3
# Or if one comes to this part, whatever the other gave back.
_EXPLAINS_ALONE = 1 / 2
# One outweighs the other if it is so many times as large.
_OUTWEIGHS = 1.5
# Less than this is no cause of anything.
_SLIGHT = 0.05


@dataclass(frozen=True)
class Account:
    """A seat's win chance at the start and at the end of its play, and the sums of what moved it."""

    first: float
    last: float
    loss: float
    luck: float
    # What came to it of the others' losses.
    given: float

    @property
    def net_loss(self) -> float:
        """The figure to weigh against luck, which is a net one already."""
        return self.loss - self.given


def points(chance: float) -> str:
    """A difference in win chance, without its sign."""
    return counted(round(abs(chance) * 100), "point")


def percent(chance: float) -> str:
    """Only a settled match is 0% or 100%."""
    return f"{min(max(chance, 0.01), 0.99) if 0 < chance < 1 else chance:.0%}"


def verdict(match: Match, accounts: Mapping[int, Account]) -> str:
    if not match.game.began:
        return "Play never began, so neither decisions nor luck had a part."
    result, lead = match.result, ""
    if result is not None and result.ending == Ending.ENDING_RULING:
        result, lead = match.overruled_result, "A ruling replaced the result, but in play "
        if result is None:
            return f"A ruling gave the result, not decisions or luck: {_standing(match, accounts)}."
    if result is None:
        return f"The match was rewound, so nothing was won or lost here: {_standing(match, accounts)}."
    losers = [seat for seat in accounts if seat not in (*result.winners, *result.drawn)]
    if not losers or not (result.winners or result.drawn):
        return f"{lead}{'nobody' if lead else 'Nobody'} won: {_level(match, accounts)}."
    if len(accounts) == 2:
        (loser,) = losers
        figures = "" if _left_early(match, accounts, loser) else f": {_figures(match, accounts, loser)}"
        return f"{lead}{match.players[loser - 1]} {_fate(match, accounts, loser)}{figures}."
    fates = defaultdict(list)
    for seat in losers:
        fates[_fate(match, accounts, seat)].append(match.players[seat - 1])
    return f"{lead}{'; '.join(f'{listed(names)} {fate}' for fate, names in fates.items())}."


def _left_early(match: Match, accounts: Mapping[int, Account], seat: int) -> bool:
    return seat in match.resigned and accounts[seat].last >= _STILL_OPEN / len(accounts)


def _fate(match: Match, accounts: Mapping[int, Account], seat: int) -> str:
    """How a seat lost, to follow one name or several."""
    cause = _cause(accounts[seat])
    if seat not in match.resigned:
        return f"lost {cause}" if cause else "lost in a way that neither decisions nor luck explain"
    on_time = match.clocks.timeouts_in_a_row[seat] >= TIMEOUTS_TO_FORFEIT
    act = "left by a ruling" if seat in match.removed else "forfeited on time" if on_time else "resigned"
    left = f"{act} with a win chance of {percent(accounts[seat].last)}"
    if _left_early(match, accounts, seat):
        return f"{left}, before decisions or luck had settled it"
    return f"{left}, having fallen behind {cause}" if cause else f"{left}, which neither decisions nor luck explain"


def _cause(account: Account) -> str:
    """Empty if neither explains the chance that the seat lost."""
    play, luck, lost = account.net_loss, -account.luck, account.first - account.last
    if max(play, luck) < _SLIGHT or (play + luck < _EXPLAINS * lost and max(play, luck) < _EXPLAINS_ALONE * lost):
        return ""
    if play >= _OUTWEIGHS * luck:
        return "more by decisions than by luck" if luck >= _SLIGHT else "by decisions, not by luck"
    if luck >= _OUTWEIGHS * play:
        return "more by luck than by decisions" if play >= _SLIGHT else "by luck, not by decisions"
    return "by decisions and by luck about equally"


def _figures(match: Match, accounts: Mapping[int, Account], seat: int) -> str:
    """Of one seat of two."""
    name, other = match.players[seat - 1], match.players[2 - seat]
    # Rounded first, so that it is the difference between the sums as they are shown.
    play, luck = round(accounts[seat].loss, 2) - round(accounts[3 - seat].loss, 2), accounts[seat].luck
    played = f"{name}'s decisions cost {points(play)} {'more' if play > 0 else 'less'} than {other}'s"
    if abs(play) < _SLIGHT:
        played = "both played about as well"
    return f"{played}, and {_luck(name, luck)}"


def _level(match: Match, accounts: Mapping[int, Account]) -> str:
    """Who had the better of a match with no winner."""
    best = min(accounts, key=lambda seat: accounts[seat].loss)
    luckiest = max(accounts, key=lambda seat: accounts[seat].luck)
    played = f"{match.players[best - 1]} gave away the least by decisions"
    if fmean(one.loss for seat, one in accounts.items() if seat != best) - accounts[best].loss < _SLIGHT:
        played = "play was about even"
    return f"{played}, and {_luck(match.players[luckiest - 1], accounts[luckiest].luck)}"


def _luck(name: str, luck: float) -> str:
    if abs(luck) < _SLIGHT:
        return "luck was about even"
    return f"luck gave {points(luck)} to {name}" if luck > 0 else f"luck took {points(luck)} from {name}"


def _standing(match: Match, accounts: Mapping[int, Account]) -> str:
    chances = [
        f"{percent(one.last)} for {match.players[seat - 1]}"
        for seat, one in accounts.items()
        if seat not in match.resigned
    ]
    return f"when play stopped, the win chances were {listed(chances)}"
