"""The viewer from opening to closing."""

from functools import partial

from matchctl.commands.desk import Desk
from matchctl.commands.play import play_practice
from matchctl.commands.viewers import read_match
from matchctl.render.summaries import print_tickets
from matchctl.screens.practice import Practice, fork_at
from matchctl.screens.recording import Recording
from matchctl.screens.viewer import Viewer


def review(desk: Desk, match: str, eyes: str, at: int | None) -> None:
    reading = read_match(desk, match, eyes, at)
    viewer = Viewer(Recording(reading), reading.viewer, at or 1, partial(fork_at, desk, match))
    seat = viewer.run_to_the_end()
    for forked in viewer.forks[: -1 if seat else None]:
        fork = forked.match
        desk.out.say(f"Fork {fork.id} leaves {fork.parent_id} after entry {fork.forked_at}.")
        print_tickets(desk.out, fork, forked.tickets)
    if seat:
        play_practice(desk, Practice.begin(desk, viewer.forks[-1].tickets, seat))
