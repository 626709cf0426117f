"""A person's open decision: its choices, what it is about, a hint, and how long to wait before declining it unasked."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random, SystemRandom

from google.protobuf.message import Message

from match_api.v1.log_pb2 import Sight
from match_api.v1.service_pb2 import Decision
from match_domain.analysis.knowledge import Knowledge
from match_domain.analysis.search import search
from match_domain.match.envelopes import unwrap
from match_domain.match.match import Match
from match_domain.review.decisions import mildest_first
from match_domain.review.story import Narrator
from matchctl.terminal.screens.menu import Menu, Offer

# In seconds: about what a person takes to glance at a useful card and keep it.
DECLINING_WAIT = (1.0, 4.0)
_MOST_OF_THE_CLOCK = 0.25


def menu_of(narrator: Narrator, seat: int, decision: Decision) -> Menu:
    """A decision's offers. The cursor starts on the one that does least."""
    game, scene = narrator.match.game, narrator.scene
    actions = [action for legal in decision.actions if (action := unwrap(legal.choice)) is not None]
    offers = [Offer(*scene.offer(seat, action), action) for action in mildest_first(narrator, actions)]
    return Menu(offers, scene.situation(seat), scene.why_no_choice(seat) if game.can_only_decline(seat) else "")


def hint_search(fold: Match, seat: int, sights: Sequence[Sight]) -> Callable[[], Message]:
    """The search for a hint, on a copy, so that another thread can run it. Asking again gives the same hint."""
    return partial(search, Knowledge.of(fold.copy(), seat, sights), seat, Random(fold.number))


def declining_wait(seconds_left: float | None) -> float:
    """Random, as an answer that came at once would tell the others that the seat had no choice (G4)."""
    shortest, longest = DECLINING_WAIT
    scale = 1 if seconds_left is None else min(1, seconds_left * _MOST_OF_THE_CLOCK / longest)
    return SystemRandom().uniform(shortest, longest) * scale
