"""A tournament that was run in memory: its audit, its published folder, and what its key's holder can forge."""

from match_api.v1.tournament_log_pb2 import RoundUnpaired, TournamentEntry
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.evidence import Evidence
from match_domain.tournament.audit import audit_tournament
from match_domain.tournament.chain import sign
from match_domain.tournament.standings import Standings
from match_domain.tournament.views import round_view, standings_view
from matchctl.client import publishing
from matchctl.files.log_file import write_log_file
from matchctl.files.tournament_sheets import standings_sheet, tables_sheet, write_sheet
from tests.support.matches import KEY, plan_for, short
from tests.support.tournaments import Run, write_tournament_log


def logs_of(run):
    return {match_id: [one.entry for one in log] for match_id, log in run.logs.items()}


def audited(run, entries=None, logs=None, kept=(), **evidence):
    logs = logs_of(run) if logs is None else logs
    return audit_tournament(entries or run.signed.entries, logs.values(), Evidence(**evidence), kept)[0]


def signed_again(entries, key=KEY):
    forged, previous = [], b""
    for number, entry in enumerate(entries, 1):
        forged.append(entry := TournamentEntry.FromString(entry.SerializeToString()))
        entry.number, entry.previous_hash = number, previous
        if number == 1:
            entry.event.opened.server_key = key.public
        sign(entry, forged[0].event.opened.tournament_id, key)
        previous = entry.hash
    return forged


def small_cup():
    """Two rounds for five, with a played game, a paper table, a rewind and a penalty."""
    game = "royal-four-ces"
    run = Run(["Amber", "=Indigo", "Zoë", "Rust", "Sage"], match=plan_for(game, **short(game)), rounds=2)
    first, second = run.pair().tables
    run.play(first)
    run.slip(second, second.players[0], paper=True)
    run.rewind(run.pair().tables[0])
    run.finish_round()
    run.penalise(2, "warning")
    run.close()
    return run


def publish(run, folder):
    (folder / "logs").mkdir(parents=True)
    write_tournament_log(run.signed.entries, folder / "tournament.jsonl")
    for log in logs_of(run).values():
        write_log_file(log, folder / "logs")
    write_sheet(folder / "standings.csv", standings_sheet(standings_view(run.state, Standings(run.state))))
    write_sheet(folder / "tables.csv", tables_sheet(round_view(run.state, one) for one in run.state.rounds))
    return folder


HOSTILE = ["<script>alert(1)</script>", '"><img src=x onerror=alert(1)>', "محمد عبد الله", "W" * 60, "A &amp; B"]


def eventful_cup():
    """Hostile names, a series with each kind of result, a round that was unpaired, an overturned result and a cut."""
    game = "royal-four-ces"
    run = Run(HOSTILE, match=plan_for(game, **short(game)), rounds=1, cut=2, best_of=3)
    run.pair()
    run.record(round_unpaired=RoundUnpaired())
    first, second = run.pair().tables
    run.play(first)
    run.rewind(first)
    run.slip(second, second.players[0], 2, 1, paper=True)
    run.slip(second, second.players[1], 2, 0, paper=True)
    run.finish_round()
    run.penalise(2, "warning")
    run.finish()
    run.close()
    return run


def released_logs(run):
    """Reads a match's log as a server gives it out."""

    def read(match_id):
        if not run.matches[match_id].match.released:
            raise MatchError(Reason.REASON_NOT_RELEASED, "The log is still secret.")
        return [one.entry for one in run.logs[match_id]]

    return read


def publish_site(run, folder, **options):
    return publishing.publish(run.signed.entries, released_logs(run), folder, **options)
