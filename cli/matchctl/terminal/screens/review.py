"""The viewer from opening to closing."""

from functools import partial

from matchctl.commands.context import CommandContext
from matchctl.commands.play import play_practice
from matchctl.commands.viewers import read_match
from matchctl.terminal.screens.practice import Practice, fork_at
from matchctl.terminal.screens.recording import Recording
from matchctl.terminal.screens.viewer import Viewer
from matchctl.terminal.summaries import print_tickets


def review(context: CommandContext, match: str, eyes: str, at: int | None) -> None:
    reading = read_match(context, match, eyes, at)
    viewer = Viewer(Recording(reading), reading.viewer, at or 1, partial(fork_at, context, match))
    seat = viewer.run_to_the_end()
    for forked in viewer.forks[: -1 if seat else None]:
        fork = forked.match
        context.out.say(f"Fork {fork.id} leaves {fork.parent_id} after entry {fork.forked_at}.")
        print_tickets(context.out, fork, forked.tickets)
    if seat:
        play_practice(context, Practice.begin(context, viewer.forks[-1].tickets, seat))
