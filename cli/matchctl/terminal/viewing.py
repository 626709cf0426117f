"""Runs the full-screen viewer, and then any fork that the person chose to play on."""

from functools import partial

from match_domain.review.timelines import Timelines
from matchctl.client.background_analysis import BackgroundAnalysis
from matchctl.client.forking import fork_at
from matchctl.client.practice import Practice
from matchctl.client.reading import read_match
from matchctl.client.source import MatchSource
from matchctl.terminal.output import Output
from matchctl.terminal.playing import play_practice
from matchctl.terminal.screens.viewer import Viewer
from matchctl.terminal.summaries import print_tickets


def step_through(out: Output, source: MatchSource, match: str, viewpoint: str, at: int | None) -> None:
    log = read_match(source, match, viewpoint, at)
    with BackgroundAnalysis(log.entries) as analysis:
        viewer = Viewer(Timelines(log), log.viewer, at or 1, partial(fork_at, source, match), analysis)
        seat = viewer.run_to_the_end()
    for forked in viewer.forks[: -1 if seat else None]:
        fork = forked.match
        out.say(f"Fork {fork.id} leaves {fork.parent_id} after entry {fork.forked_at}.")
        print_tickets(out, fork, forked.tickets)
    if seat:
        play_practice(out, source, Practice.begin(source, viewer.forks[-1].tickets, seat))
