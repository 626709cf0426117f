"""`matchctl demo` shows a match played, replayed, forked and audited, and a small tournament."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from match_api.v1.audit_pb2 import Verdict
from match_api.v1.service_pb2 import MatchPlan
from match_domain.engine.errors import MatchError, Reason
from match_domain.games import GAMES
from match_domain.log.findings import CLEAN
from match_domain.log.replay import sights
from match_domain.review.outcomes import tell_result
from match_domain.review.story import Narrator, short_story
from match_service.store import is_url
from matchctl.client.client import Client
from matchctl.client.demo import alter_a_draw, audit_as_file, own_server, play_by_bots, small_tournament
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.terminal.output import Output
from matchctl.terminal.scenes import print_story, print_table
from matchctl.terminal.summaries import summary_record
from matchctl.terminal.tournament.records import tournament_record
from matchctl.terminal.verdicts import VERDICT_STYLES, print_checks, print_verdict, report_record

_PLAYERS = ("Amber", "Indigo")
_LINES_TOLD = 7


def command(rules_version: flags.RulesVersion = None, as_json: flags.Json = False, store: flags.StoreFlag = "") -> None:
    """Serve on loopback, have two bots play over gRPC, then replay, fork and audit their match."""
    spec = flags.game_spec(next(iter(GAMES)), rules_version)
    context = CommandContext(store, "", as_json, may_create=True)
    out = context.out
    with own_server(context.source) as (address, token, location), Client(address, token) as organiser:
        _heading(out, "1. Two bots play over gRPC")
        created = organiser.create_match(
            spec.id, players=_PLAYERS, labels={"event": "demo"}, rules_version=spec.rules_version
        )
        match_id = created.match.id
        play_by_bots(created.tickets)
        entries = organiser.read_log(match_id)
        out.say(f"Match {match_id} was played on {address}, in {len(entries)} signed entries.", hang=1)
        out.say(f"It is stored in {location}")
        out.record(summary_record(organiser.view(match_id).match) | {"step": "play"})

        _heading(out, "2. Replay: how it ended")
        narrator = Narrator(sights(entries[:1], None)[0])
        print_story(out, short_story(map(narrator.tell, sights(entries, None)))[-_LINES_TOLD:])
        out.say()
        print_table(out, narrator.scene.table(), _PLAYERS)

        middle = len(entries) // 2
        _heading(out, f"3. Fork: what if the dice had differed after entry {middle}?")
        fork = organiser.fork(match_id, middle, playout="greedy").match
        out.say(f"In fork {fork.id}, {tell_result(fork.game, fork.players, fork.result)}")
        out.record(summary_record(fork) | {"step": "fork"})

        _heading(out, "4. Audit the exported log")
        key = organiser.server_key()
        honest = audit_as_file(entries, key)
        print_verdict(out, match_id, honest)
        print_checks(out, honest, "the one that it publishes")
        out.record(report_record(honest, "the server") | {"step": "audit"})

        altered, purpose = alter_a_draw(entries, after=middle)
        _heading(out, f"5. Audit a copy with the {purpose} of entry {altered} changed")
        caught = audit_as_file(entries, key)
        caught.fault.expected = caught.fault.found = ""
        print_verdict(out, "The copy", caught)
        out.record(report_record(caught, "the server") | {"step": "doctored"})

        _heading(out, "6. Four bots play a tournament")
        standings, report = small_tournament(address, token, MatchPlan(game=spec.id, rules_version=spec.rules_version))
        best = f"{standings.standings[0].player.name} tops the standings. Audit: "
        out.say([(best, ""), (report.verdict, VERDICT_STYLES[report.verdict]), (f", {report.extent}.", "")])
        out.record(tournament_record(standings.tournament) | {"step": "tournament", "verdict": report.verdict})
    if honest.verdict != Verdict.VERDICT_CLEAN or caught.fault.entry != altered or report.verdict != CLEAN:
        raise MatchError(Reason.REASON_FAULTY_LOG, "The audits did not come out as they should. Please report this.")
    _suggest(out, match_id[:8], middle, standings.tournament.id[:8], _store_flag(store))


def _heading(out: Output, text: str) -> None:
    if not text.startswith("1."):
        out.say()
    out.say((text, "bold cyan"))


def _store_flag(store: str) -> str:
    if not store or store == os.environ.get("MATCHCTL_STORE"):
        return ""
    # A URL may hold a password.
    return " --store URL" if is_url(store) else f" --store {shlex.quote(store)}"


def _suggest(out: Output, match: str, middle: int, tournament: str, where: str) -> None:
    # Under `uv run`, the command is not on the PATH that the user goes back to.
    in_project = shutil.which("uv") and Path(sys.prefix).parent == Path.cwd() and Path("uv.lock").exists()
    program = "uv run matchctl" if in_project else "matchctl"
    _heading(out, "Try next")
    for words in (
        f"replay {match}",
        f"replay {match} --as {_PLAYERS[0]} --at {middle}",
        f"fork {match} --at {middle} --playout",
        f"export {match} -o match.jsonl",
        f"simulate {next(iter(GAMES))} -n 100",
        f"tournament standings {tournament}",
    ):
        out.say(f"  {program} {words}{where}")
    out.say(f"  {program} audit match.jsonl")
