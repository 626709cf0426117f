"""The players of a tournament, and the names that they are shown under."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from match_domain.engine.errors import bad_request, did_you_mean, quoted
from match_domain.engine.text import check_name, either, folded
from match_domain.tournament.errors import not_found

# It leaves room for two numbers in brackets within the length of a seat's name.
MAX_PLAYER_NAME = 80
_NUMBERED = re.compile(r"(.*) \((\d{1,4})\)")
_MOST_NAMED = 8


class RegisteredDeck(NamedTuple):
    # The entry that registered it, from which its salt follows.
    entry: int
    digest: bytes


@dataclass
class Player:
    number: int
    name: str
    # The name under which the player entered, by which a roster that is read again knows them.
    entered_as: str
    # The entry that added the player.
    entered_at: int
    deck: RegisteredDeck | None = None
    dropped: bool = False
    disqualified: bool = False

    @property
    def active(self) -> bool:
        return not (self.dropped or self.disqualified)


class Roster:
    def __init__(self) -> None:
        self._players: list[Player] = []
        self._names: dict[int, str] | None = None

    def __len__(self) -> int:
        return len(self._players)

    def __iter__(self) -> Iterator[Player]:
        return iter(self._players)

    def __getitem__(self, number: int) -> Player:
        if not 1 <= number <= len(self._players):
            raise not_found(f"The tournament has no player {number}.")
        return self._players[number - 1]

    def add(self, name: str, entry: int) -> Player:
        self._players.append(Player(len(self._players) + 1, name, name, entry))
        self._names = None
        return self._players[-1]

    def rename(self, number: int, name: str) -> None:
        self[number].name = name
        self._names = None

    def active(self) -> list[int]:
        return [player.number for player in self._players if player.active]

    @property
    def names(self) -> Mapping[int, str]:
        """Each player's name as it is shown and seated. No two are alike. A later change does not reach this copy."""
        if self._names is None:
            plain = [folded(player.name) for player in self._players]
            taken = Counter([*plain, "spectator", *(f"{name} ({number})" for number, name in enumerate(plain, 1))])
            self._names = {
                player.number: f"{player.name} ({player.number})" if taken[name] > 1 else player.name
                for player, name in zip(self._players, plain, strict=True)
            }
        return self._names


def check_player_name(name: str) -> None:
    check_name("A player's name", name)
    if len(name) > MAX_PLAYER_NAME or not folded(name):
        raise bad_request(f"A player's name must have 1 to {MAX_PLAYER_NAME} characters, and {quoted(name)} has not.")


def find_player(names: Mapping[int, str], typed: str, among: str = "in the tournament") -> int:
    """The number of the one player that a name, a name with its number, or a number means."""
    wanted = folded(typed)
    shown = {number: folded(name) for number, name in names.items()}
    found = [number for number, name in shown.items() if name == wanted]
    numbered = _NUMBERED.fullmatch(wanted)
    if not found and numbered and shown.get(int(numbered[2])) == numbered[1]:
        found = [int(numbered[2])]
    if (digits := re.fullmatch(r"#?([0-9]{1,4})", wanted)) and int(digits[1]) in names:
        if found not in ([], [int(digits[1])]):
            raise bad_request(
                f"{quoted(typed)} is one player's name and another's number."
                f" Write {quoted(f'{names[found[0]]} ({found[0]})')} or {quoted(names[int(digits[1])])}."
            )
        found = [int(digits[1])]
    found = found or [number for number, name in shown.items() if name == f"{wanted} ({number})"]
    if not found:
        raise not_found(f"Nobody {among} is called {quoted(typed)}.{did_you_mean(typed, names.values())}")
    if len(found) > 1:
        choices = either(quoted(names[number]) for number in found[:_MOST_NAMED])
        raise bad_request(f"{len(found)} players are called {quoted(typed)}. Write {choices}, or just the number.")
    return found[0]
