import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, closing, contextmanager
from pathlib import Path

from match_api.v1.audit_pb2 import AuditReport, Verdict
from match_api.v1.log_pb2 import Entry
from match_api.v1.service_pb2 import IssueTokenRequest, RevokeTokensRequest
from match_domain.engine.errors import MatchError, Reason
from match_domain.games import GAMES
from match_domain.log.audit import audit
from match_domain.log.replay import sights
from match_domain.review.outcomes import tell_result
from match_domain.review.story import Narrator, short_story
from match_service.grpc.server import serving
from match_service.store import is_url
from matchctl.client.client import Client
from matchctl.client.local import Local
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.files.log_file import log_text, read_log_file
from matchctl.terminal.output import Output
from matchctl.terminal.scenes import print_story, print_table
from matchctl.terminal.summaries import summary_record
from matchctl.terminal.verdicts import print_checks, print_verdict, report_record

_PLAYERS = ("Amber", "Indigo")
_LINES_TOLD = 7


def command(as_json: flags.Json = False, store: flags.StoreFlag = "") -> None:
    """Serve on loopback, have two bots play over gRPC, then replay, fork and audit their match."""
    context = CommandContext(store, "", as_json, may_create=True)
    out = context.out
    with _own_server(context) as (address, token, location), Client(address, token) as organiser:
        _heading(out, "1. Two bots play over gRPC")
        created = organiser.create_match(next(iter(GAMES)), players=_PLAYERS, labels={"event": "demo"})
        match_id = created.match.id
        with ThreadPoolExecutor() as pool:
            list(pool.map(_play, created.tickets))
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
        honest = _audit_as_file(entries, key)
        print_verdict(out, match_id, honest)
        print_checks(out, honest, "the one that it publishes")
        out.record(report_record(honest, "the server") | {"step": "audit"})

        doctored = next(entry for entry in entries[middle:] + entries if entry.draws and entry.draws[-1].bound > 1)
        draw = doctored.draws[-1]
        draw.value = (draw.value + 1) % draw.bound
        _heading(out, f"5. Audit a copy with the {draw.purpose} of entry {doctored.number} changed")
        caught = _audit_as_file(entries, key)
        caught.fault.expected = caught.fault.found = ""
        print_verdict(out, "The copy", caught)
        out.record(report_record(caught, "the server") | {"step": "doctored"})
    if honest.verdict != Verdict.VERDICT_CLEAN or caught.fault.entry != doctored.number:
        raise MatchError(Reason.REASON_FAULTY_LOG, "The audits did not come out as they should. Please report this.")
    _suggest(out, match_id[:8], middle, _store_flag(store))


@contextmanager
def _own_server(context: CommandContext) -> Iterator[tuple[str, str, str]]:
    """A real gRPC server on a thread of this process, and a token that ends with it."""
    with closing(Local(context.application())) as local:
        running = AsyncExitStack()
        address = local.run(running.enter_async_context(serving(local.application, "127.0.0.1:0")))
        organiser = f"demo on {address}"
        try:
            token = local.call("IssueToken", IssueTokenRequest(organiser=organiser), "").token
            yield address, token, local.application.store.location
        finally:
            local.run(running.aclose())
            local.call("RevokeTokens", RevokeTokensRequest(organiser=organiser), "")


def _play(ticket: str) -> None:
    with Client(patience=5) as client:
        client.join(ticket).play("greedy")


def _audit_as_file(entries: list[Entry], key: bytes) -> AuditReport:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "match.jsonl")
        path.write_text(log_text(entries), encoding="utf-8")
        return audit(read_log_file(path).whole(), server_key=key)


def _heading(out: Output, text: str) -> None:
    if not text.startswith("1."):
        out.say()
    out.say((text, "bold cyan"))


def _store_flag(store: str) -> str:
    if not store or store == os.environ.get("MATCHCTL_STORE"):
        return ""
    # A URL may hold a password.
    return " --store URL" if is_url(store) else f" --store {shlex.quote(store)}"


def _suggest(out: Output, match: str, middle: int, where: str) -> None:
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
    ):
        out.say(f"  {program} {words}{where}")
    out.say(f"  {program} audit match.jsonl")
