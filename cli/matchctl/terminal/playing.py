"""Has a person or a bot play a seat, and says how the match stands when they leave."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout, suppress
from functools import partial

from match_domain.review.outcomes import how_it_stands
from match_service.auth.tickets import Ticket
from matchctl.client.own_bots import load_bot
from matchctl.client.playing import DeckFile, join, keep_final_log
from matchctl.client.practice import Practice
from matchctl.client.seat_client import SeatClient, SeatOptions
from matchctl.client.seat_threads import BotThreads, SeatThreads
from matchctl.client.source import MatchSource
from matchctl.terminal.output import Output
from matchctl.terminal.summaries import summary_record


def play_practice(
    out: Output, source: MatchSource, practice: Practice, deck_file: DeckFile | None = None, auto_decline: bool = False
) -> None:
    seat = _play_in_person(out, source, practice.ticket, deck_file, auto_decline, practice.bots_tickets, practice.bot)
    _report(out, source, seat, f"Take it up again with: matchctl play {practice.match_id}")
    if seat.result is not None:
        practice.forget(source)


def play_practice_in_browser(out: Output, source: MatchSource, practice: Practice, deck_file: DeckFile | None) -> None:
    """Serve the person's seat until Ctrl-C, which lets them stay for the replay once the match is over."""
    # Here, so that the terminal does not wait for a web server to load.
    from matchctl.client.practice_site import open_in_browser, serving_practice

    with (
        serving_practice(source, practice) as link,
        ExitStack() as aside,
        BotThreads() as bots,
        suppress(KeyboardInterrupt),
    ):
        for ticket in practice.bots_tickets:
            bots.add_bot(partial(_join, out, source, ticket, None), load_bot(practice.bot))
        if deck_file:
            _join(out, source, practice.ticket, deck_file, SeatOptions(sign=False))
        out.record({"id": practice.match_id, "seat": practice.seat, "link": link})
        out.say([("Your seat is at ", ""), (link, "bold")])
        out.say("Keep this running while you play. Ctrl-C ends it.")
        sys.stdout.flush()
        if not out.as_json:
            open_in_browser(link)
        # Until the bots have stopped, so that what one prints stays out of the JSON.
        aside.enter_context(redirect_stdout(sys.stderr))
        raise bots.play_until_failure()
    if source.client.view(practice.match_id).match.HasField("result"):
        practice.forget(source)
        out.say(f"See it again with: matchctl replay {practice.match_id}")
    else:
        out.say((f"Take it up again with: matchctl play {practice.match_id} --web", "bold"))


def play_ticket(
    out: Output, source: MatchSource, ticket: Ticket, bot: str | None, deck_file: DeckFile | None, auto_decline: bool
) -> None:
    if bot is None:
        seat = _play_in_person(out, source, ticket, deck_file, auto_decline)
    else:
        seat = _join(out, source, ticket, deck_file, SeatOptions(receipts=source.home.receipts))
        out.say(f"Seat {seat.number} of match {seat.match_id} is played by the {bot} bot.")
        if not seat.match.era.seated and not seat.match.over:
            out.note(how_it_stands(seat.match))
        seat.play(load_bot(bot))
    _report(out, source, seat, "Run the same command to take your seat again.")


def _play_in_person(
    out: Output,
    source: MatchSource,
    ticket: Ticket,
    deck_file: DeckFile | None,
    auto_decline: bool,
    bots: Sequence[Ticket] = (),
    bot: str = "",
) -> SeatClient:
    # Here, so that a bot does not wait for Textual to load.
    from matchctl.terminal.screens.player import Player

    with SeatThreads(partial(_join, out, source, ticket, deck_file), source.home.receipts) as threads:
        for other in bots:
            threads.add_bot(partial(_join, out, source, other, None), load_bot(bot))
        player = Player(
            threads, _deck_remark(threads.seat, deck_file), auto_decline=auto_decline, against_bots=bool(bots)
        )
        if failure := player.run_to_the_end():
            raise failure
    return threads.seat


def _report(out: Output, source: MatchSource, seat: SeatClient, way_back: str) -> None:
    if not seat.updates:
        # The person left between a rewind and the first news of its fork.
        out.say(way_back)
        return
    match = seat.match
    out.record(summary_record(match.summary()) | {"seat": seat.number})
    if match.result is None:
        clock = " Your clock runs while you are away." * bool(match.clocks.limit and seat.number not in match.resigned)
        state = "You are out of it" if seat.number in match.resigned else "You have not resigned"
        out.say(f"Match {seat.match_id} is not over. {state}.{clock}")
        out.say((way_back, "bold"))
        return
    out.say((how_it_stands(match), "bold"))
    if match.released:
        keep_final_log(source.home, seat)
        out.say(f"See it again with: matchctl replay {seat.match_id}")
        out.say(f"Weigh play against luck with: matchctl analyse {seat.match_id}")
    else:
        out.say("The log is on hold. Once the organiser releases it, this same command fetches it.")


def _join(
    out: Output, source: MatchSource, ticket: Ticket, deck_file: DeckFile | None, options: SeatOptions
) -> SeatClient:
    seat = join(source, ticket, deck_file, options)
    if remark := _deck_remark(seat, deck_file):
        out.note(remark)
    return seat


def _deck_remark(seat: SeatClient, deck_file: DeckFile | None) -> str:
    if deck_file is None:
        return ""
    if seat.brought_deck:
        return " ".join(deck_file.remarks)
    why = "the match is over" if seat.match.over else "this seat has already joined, and keeps the deck that it has"
    return f"The deck is not used: {why}."
