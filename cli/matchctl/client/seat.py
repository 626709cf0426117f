"""The public interface of a seat at a match."""

from collections.abc import Iterator
from typing import Any, Self

from google.protobuf.message import Message

from match_api.v1 import service_pb2 as api
from match_api.v1.games_pb2 import MatchEnded
from match_api.v1.log_pb2 import Update
from matchctl.client.own_bots import OwnBot, load_bot
from matchctl.client.seat_client import SeatClient


class Seat:
    """A seat at a match, made by `Client.join`.

    Every update is checked against the chain; one that fails raises BrokenChainError.

    If the match is rewound, the seat follows it into the fork, and `match_id` changes.
    """

    def __init__(self, seat: SeatClient) -> None:
        self.number = seat.number
        self._seat = seat

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def match_id(self) -> str:
        return self._seat.match_id

    @property
    def view(self) -> Any:
        """The game's View message, folded from the updates that this seat has checked."""
        return self._seat.match.game.view()

    @property
    def result(self) -> MatchEnded | None:
        return self._seat.result

    @property
    def summary(self) -> api.MatchSummary:
        return self._seat.match.summary()

    @property
    def updates(self) -> list[Update]:
        """All that this seat has been shown, with the server's signatures."""
        return self._seat.updates

    def decisions(self) -> Iterator[api.Decision]:
        """Wait for each decision that this seat must make, until the match ends."""
        return self._seat.decisions()

    def act(self, action: Message, text: str = "") -> int | None:
        """Answer the open decision with one of its `actions`, a Choice, or one of the game's action messages.

        Returns the number of the committed entry, or None if the decision lapsed before the answer arrived.
        """
        return self._seat.act(action, text)

    def play(self, bot: str | OwnBot = "greedy") -> MatchEnded:
        """Have a bot play this seat to the end: "greedy", "random", "search", or a function `(known, seat, rng)`.

        If the function raises or returns an illegal action, this raises MatchError, and the decision stays open.
        """
        return self._seat.play(bot if isinstance(bot, str) else load_bot(bot))

    def resign(self) -> None:
        self._seat.resign()

    def close(self) -> None:
        """Disconnect. The seat stays taken, and its ticket takes it up again."""
        self._seat.close()
