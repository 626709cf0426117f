"""Has a person or a bot play a link's games, one after another, and says what is waited for in between."""

import sys
from functools import partial

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.tournament_pb2 import Place
from match_domain.engine.errors import MatchError, Reason
from match_domain.review.outcomes import how_it_stands
from match_service.auth.links import Link
from matchctl.client.follower import Follower
from matchctl.client.own_bots import load_bot
from matchctl.client.playing import keep_final_log
from matchctl.client.seat_client import SeatClient, SeatOptions
from matchctl.client.seat_threads import Join, SeatThreads
from matchctl.client.source import MatchSource
from matchctl.client.tournament import Tournament
from matchctl.terminal.output import Output
from matchctl.terminal.summaries import summary_record
from matchctl.terminal.tournament.records import standing_record
from matchctl.terminal.tournament.standings import rank_words

# In seconds. It outlasts a break in which the server is off.
_PATIENCE = 2 * 60 * 60
_UNSIGNED = "This game was joined without a key, as from a browser, so your moves in it are not signed."


class LinkPlayer:
    """With no `bot`, a person plays. `deck` serves at a table that was paired without a registered one."""

    def __init__(
        self, out: Output, source: MatchSource, link: Link, bot: str | None, deck: Deck | None, auto_decline: bool
    ) -> None:
        self._out, self._source, self._bot, self._deck, self._auto_decline = out, source, bot, deck, auto_decline
        self._tournament = Tournament(source.client, str(link))
        self._options = SeatOptions(_PATIENCE, receipts=source.home.receipts, on_outage=self._tell_outage)
        self._follower = Follower(source.client.holding(str(link), ""), link, self._options, self._tell_place)
        self._greeted = self._in_outage = False

    def play(self) -> None:
        for place in self._follower.games():
            seat = self._play_game(place)
            if not seat.updates or seat.result is None:
                self._out.say("You have left the game, and have not resigned. Any clock runs on.")
                self._out.say(("Run the same command to go on.", "bold"))
                return
            self._out.record(summary_record(seat.match.summary()) | {"seat": seat.number})
            self._say(f"  Match {seat.match_id[:8]}: {how_it_stands(seat.match)}")
            if seat.match.released:
                keep_final_log(self._source.home, seat)
        self._tell_rank()

    def _play_game(self, place: Place) -> SeatClient:
        join = partial(self._follower.join, place, own_deck=self._deck)
        try:
            return self._in_person(join) if self._bot is None else self._by_bot(join, self._bot)
        except MatchError as error:
            if error.code == Reason.REASON_BAD_CREDENTIAL:
                # The player knows of no ticket. If the link was replaced, this says so.
                self._tournament.place()
            raise

    def _by_bot(self, join: Join, bot: str) -> SeatClient:
        seat = join(self._options)
        if _is_unsigned(seat):
            self._out.note(_UNSIGNED)
        if not seat.match.era.seated and not seat.match.over:
            self._say(f"  {how_it_stands(seat.match)}")
        seat.play(load_bot(bot))
        return seat

    def _in_person(self, join: Join) -> SeatClient:
        # Here, so that a bot does not wait for Textual to load.
        from matchctl.terminal.screens.player import Player

        with SeatThreads(join, self._source.home.receipts) as threads:
            notice = _UNSIGNED * _is_unsigned(threads.seat)
            screen = Player(threads, notice, auto_decline=self._auto_decline, leaving="go on with the tournament")
            if failure := screen.run_to_the_end():
                raise failure
        return threads.seat

    def _tell_place(self, place: Place) -> None:
        if not self._greeted:
            self._greeted = True
            by = f", played by the {self._bot} bot" if self._bot else ""
            self._say(f"{place.tournament.plan.name}: you are {place.player.name}{by}.")
        self._say(place.text)

    def _tell_outage(self) -> None:
        if not self._in_outage:
            self._in_outage = True
            self._out.note("The server does not answer. Waiting for it to come back.")

    def _tell_rank(self) -> None:
        rank, summary = self._tournament.explain_rank(), self._tournament.place().tournament
        self._out.record({"tournament": summary.id} | standing_record(rank.standing, summary.plan.tie_breaks))
        self._out.say((rank_words(summary, rank.standing), "bold"), hang=2)
        self._out.say("See the standings with: matchctl tournament standings LINK")

    def _say(self, words: str) -> None:
        self._in_outage = False
        self._out.say(words, hang=2)
        # A wait may follow, with the output in a pipe.
        sys.stdout.flush()


def _is_unsigned(seat: SeatClient) -> bool:
    match = seat.match
    return not (match.over or seat.number in match.resigned or match.era.keys.get(seat.number))
