"""One viewer's state of a match, and the parts of a message that are made from it."""

from collections import deque
from collections.abc import Iterable, Sequence

from google.protobuf.message import Message

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Opening, Sight
from match_domain.match.clocks import timestamp
from match_domain.match.envelopes import put
from match_domain.match.match import Match

_ACTIONS_KEPT = 50_000


class Viewpoint:
    """It is given sights alone, so nothing made from it can hold a secret. All of the viewer's streams share it."""

    __slots__ = ("_match", "_table", "_table_at", "unfolded")

    def __init__(self, first_opening: Opening, sights: Iterable[Sight]) -> None:
        self._match = Match(first_opening)
        for sight in sights:
            self._match.apply(sight)
        # Encoded sights. They wait until the viewer is asked, or wants a view.
        self.unfolded: deque[bytes] = deque()
        self._table, self._table_at = b"", 0

    @property
    def match(self) -> Match:
        while self.unfolded:
            self._match.apply(Sight.FromString(self.unfolded.popleft()))
        return self._match

    def encoded_table(self) -> bytes:
        """News with only the table and the seats that are asked."""
        match = self.match
        if self._table_at != match.number:
            news = api.News()
            put(news.table, match.game.view())
            for seat, decision in sorted(match.decisions.items()):
                due = match.clocks.deadline(seat)
                news.asked.add(seat=seat, question=decision.question, deadline=timestamp(due) if due else None)
            self._table, self._table_at = news.SerializeToString(), match.number
        return self._table


class EncodedActions:
    """Encodes each legal action once. The games share the objects of actions that repeat, so identity finds them."""

    def __init__(self, most: int = _ACTIONS_KEPT) -> None:
        self._most = most
        self._encoded: dict[int, bytes] = {}
        # Or an id could pass to another action.
        self._kept: list[Message] = []

    def decision_with(self, actions: Sequence[Message]) -> bytes:
        """A decision with only these actions."""
        try:
            return b"".join(map(self._encoded.__getitem__, map(id, actions)))
        except KeyError:
            return b"".join([self._encoded.get(id(action)) or self._add(action) for action in actions])

    def _add(self, action: Message) -> bytes:
        if len(self._kept) >= self._most:
            self._encoded, self._kept = {}, []
        decision = api.Decision()
        put(decision.actions.add().choice, action)
        self._kept.append(action)
        encoded = self._encoded[id(action)] = decision.SerializeToString()
        return encoded
