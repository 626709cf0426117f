"""Explains one entry: what a seat knew and could do, what it did, and the rules behind what followed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from google.protobuf.timestamp_pb2 import Timestamp

from match_api.v1.log_pb2 import Sight
from match_domain.engine.rulebook import Rule, rules_of, shared_rules
from match_domain.match.clocks import timestamp
from match_domain.match.envelopes import event_in, unwrap
from match_domain.match.match import Match
from match_domain.review.story import Narrator
from match_domain.review.viewers import Viewpoint
from match_domain.scenes.parts import Line

_CAUSE_RULES = {"resignation": "G1", "timeout": "G7"}


@dataclass(frozen=True)
class ActionTaken:
    words: str
    legal: bool
    signed: bool
    # What the seat said with it.
    text: str


class ExplainedEntry:
    """The last of a viewer's sights. All stands as before it until `apply`, so one that does not fit is still shown."""

    def __init__(self, seen: Sequence[Sight], viewer: Viewpoint) -> None:
        self.sight = seen[-1]
        self.viewer = viewer
        self._narrator = Narrator(seen[0])
        for sight in seen[:-1]:
            self._narrator.tell(sight)
        self.match, self.scene = self._narrator.match, self._narrator.scene

    def offers(self, seat: int) -> dict[str, list[str]]:
        """The seat's legal actions in words, by group."""
        groups: dict[str, list[str]] = defaultdict(list)
        for action in self.match.legal_actions(seat):
            group, words = self.scene.offer(seat, action)
            groups[group].append(words)
        return groups

    def deadline(self, seat: int) -> Timestamp | None:
        due = self.match.clocks.deadline(seat)
        return timestamp(due) if due else None

    def action_of(self, seat: int) -> ActionTaken | None:
        """The action in words. None unless the entry is an action of that seat."""
        cause = self.sight.cause
        if cause.seat != seat or not (done := unwrap(cause.action.choice)):
            return None
        legal = done in self.match.legal_actions(seat)
        words = ": ".join(self.scene.offer(seat, done)) if legal else done.DESCRIPTOR.name
        return ActionTaken(words, legal, bool(cause.signature), cause.action.text)

    def apply(self) -> tuple[list[Line], list[Rule]]:
        """Move past the entry. Returns what followed in sentences, and the rules behind that."""
        told = self._narrator.tell(self.sight)
        return told.lines, _rules_behind(self.match, self.sight)


def _rules_behind(match: Match, sight: Sight) -> list[Rule]:
    names = {event_in(fact).DESCRIPTOR.name for fact in sight.events}
    kind = sight.cause.WhichOneof("kind") or ""
    if kind in ("resignation", "ruling") or sight.cause.seat in match.resigned:
        # No win condition of the game had a part in this ending.
        names.discard("MatchEnded")
    rules = [*rules_of(match.spec).values(), *shared_rules().values()]
    return [rule for rule in rules if names & {*rule.events} or rule.id == _CAUSE_RULES.get(kind)]
