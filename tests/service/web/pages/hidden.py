"""Matches in which cards are hidden, and what a page's messages may then hold."""

import json
from collections import Counter

from google.protobuf.json_format import MessageToDict

from match_domain.log.replay import sights
from match_domain.match.envelopes import unwrap
from match_domain.review.story import Narrator
from match_service.pages.frames import frame
from match_service.pages.view import ViewMaker
from tests.support.pages import TableStream, changed
from tests.support.wire import Table, lasting

# In 4789 nothing is hidden from the first seat, and in Rex this one takes no part in a trade.
ONLOOKER = 2
# These deal their cards in the open, so a name is no secret, and only where the card lies is.
_OPEN_DEALS = ("rex", "4789")
_OPTIONS = {"rex": {"start_hp": 999, "max_pve_rounds": 30}}
_TOWARDS_A_SECRET = ("Muster", "OfferCards", "StateTerms", "ConfirmTrade", "Fight", "Bid")


def secretive_table(server, game):
    """Its log is held, so that the match's end shows nothing more."""
    return Table(server, game, hold=True, options=_OPTIONS.get(game, lasting(game)))


def play_until_a_card_is_hidden(server, table, each_move=lambda entry: None):
    """Returns the last entry's number."""
    with TableStream(server.web, credential=table.tickets[ONLOOKER]) as stream:
        while (state := table.view()).asked:
            each_move(last := state.match.entries)
            cards = _cards(stream.at(last)["frame"])
            if any(not label for *_, label in cards):
                return last
            seat = state.asked[0].seat
            table.submit(seat, _towards_a_secret(table, seat, cards))
    raise AssertionError("No card was hidden.")


def _towards_a_secret(table, seat, cards):
    """The Royals of 4789 muster. In Rex only a trade hides a card, so seats fight for gold, buy one and give it."""
    request, choices = table.request(seat), [legal.choice for legal in table.view(seat).decision.actions]
    gives = seat != ONLOOKER and any(place[:2] == (seat, "Hand") for place in cards)

    def preference(choice):
        action = unwrap(choice)
        kind = action.DESCRIPTOR.name
        if kind == "ProposeTrade":
            return -1 if gives and action.partner != ONLOOKER else 99
        if kind == "OfferCards" and not action.cards:
            return _TOWARDS_A_SECRET.index(kind) + 0.5
        return _TOWARDS_A_SECRET.index(kind) if kind in _TOWARDS_A_SECRET else 50 - (kind == "Decline")

    request.action.choice.CopyFrom(min(choices, key=preference))
    return request


def _cards(drawn):
    """Each card of a frame, as its seat, part, space and label."""
    found = Counter()
    for part in drawn["parts"]:
        places = [cell for row in part["cells"] for cell in row] if part["kind"] == "grid" else [part]
        for space, place in enumerate(places):
            found.update((part["seat"], part["title"], space, face["label"]) for face in place.get("cards", ()))
    return found


def _frames(entries, viewer):
    seen = sights(entries, viewer)
    narrator = Narrator(seen[0])
    return [frame(narrator, narrator.tell(sight)) for sight in seen]


class Secrets:
    """What a log keeps from one viewer."""

    def __init__(self, entries, viewer):
        self._viewer, self._sights = viewer, sights(entries, viewer)
        whole, maker, self._views = _frames(entries, None), ViewMaker(self._sights[0], viewer), []
        # After each entry, the names of the cards that have lain on the table and that the viewer was never shown.
        self.names, laid, known = [], set(), set()
        for sight, drawn in zip(self._sights, whole, strict=True):
            maker.take([sight])
            self._views.append(json.loads(json.dumps(maker.view)))
            fresh = {label for *_, label in _cards(drawn)} - laid
            laid |= fresh
            shown = json.dumps(self._views if fresh else self._views[-1], ensure_ascii=False)
            known |= {label for label in laid - known if label in shown}
            self.names.append(laid - known)
        # After each entry, the cards that lie unseen, with their places.
        self.places = [_cards(drawn) - _cards(view["frame"]) for drawn, view in zip(whole, self._views, strict=True)]

    def assert_any(self, game, entry):
        """A seat may chance to hold a copy of each card that is hidden from it."""
        assert self.places[entry - 1]
        assert any(self.names) or game in _OPEN_DEALS or self._viewer

    def assert_not_named_in(self, text, entry=0):
        assert [name for name in self.names[entry - 1] if name in text or json.dumps(name)[1:-1] in text] == []

    def assert_only_sights_in(self, frames):
        """A replay groups each frame's parts by seat."""
        ungrouped = [drawn | {"parts": [part for group in drawn["parts"] for part in group]} for drawn in frames]
        assert ungrouped == [view["frame"] for view in self._views]

    def assert_kept_by(self, messages, table):
        """Every field of a stream's messages is accounted for, so that a card's place is in none, under any name."""
        view, updates, last = None, [], len(self._sights)
        for message in messages:
            assert set(message) <= {"news", "changes", "time"}
            assert set(message.get("news", ())) <= {"updates", "latest"}
            updates += message.get("news", {}).get("updates", [])
            if "changes" in message:
                view = changed(view, json.loads(message["changes"]))
                self.assert_not_named_in(message["changes"], view["entry"])
                assert set(view["connected"]) <= set(table.tickets)
                assert view == self._views[view["entry"] - 1] | {"connected": view["connected"]}
        assert view["entry"] == last
        watched = [update for news in table.news(self._viewer) for update in news.updates][:last]
        assert [update.sight for update in watched] == self._sights
        assert updates == ([*map(MessageToDict, watched)] if self._viewer else [])
