"""Writes what this version stores into a new folder: `uv run python -m tests.released.make FOLDER`.

Run it when a release adds a format or rules version. Its keys and tickets guard nothing.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from importlib.resources import files
from pathlib import Path

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.log_pb2 import (
    AddTime,
    Cause,
    Look,
    Note,
    Outage,
    Pause,
    Release,
    Reseat,
    Resignation,
    Result,
    Resume,
    Rewind,
)
from match_domain.games import GAMES, all_games, find_game
from match_domain.match.clocks import timestamp
from matchctl import MatchError
from matchctl.files.log_file import log_text
from matchctl.files.materials import takes_cards
from tests.released.surface import surface
from tests.support.event import Dispute
from tests.support.keyed_match import KeyedMatch
from tests.support.matches import KEY, action_cause, join_cause, of_kind
from tests.support.postgres import Cluster
from tests.support.processes import Server, matchctl
from tests.support.stores import sql


def write_logs(folder, scratch):
    """Whole matches, so that the audit of each pins much of its game's rules."""
    store = ("--store", scratch / "simulated.sqlite")
    for game in GAMES:
        match_id = matchctl("simulate", game, "--seed", 1, "--json", *store).record["id"]
        matchctl("export", match_id, "-o", folder / f"{game}.jsonl", *store)
    for name, flags in (("fork", ()), ("same-dice", ("--same-dice",))):
        fork = matchctl("fork", folder / "royal-four-ces.jsonl", "--at", 40, "--playout", *flags, "--json", *store)
        matchctl("export", fork.record["id"], "-o", folder / f"{name}.jsonl", *store)
    for name, entries in (("clocks", a_troubled_match()), ("promise", a_promise())):
        (folder / f"{name}.jsonl").write_text(log_text(entries))


def a_troubled_match():
    """Each thing that moves a deadline is followed by a timeout, whose entry then pins that deadline."""
    played = KeyedMatch.of("friends", seats=4, clock=30, hold=True)
    match = played.match
    ready = match.setup.materials.decks[0]
    played.add(join_cause(1, Deck(cards=ready.cards, sideboard=ready.sideboard)))
    played.seat_all()

    def pause():
        played.rule(pause=Pause())
        played.now += 7000
        played.rule(resume=Resume())

    def outage():
        played.now += 5000
        played.add(Cause(outage=Outage(since=timestamp(played.now - 4000))))

    for trouble in (pause, outage, lambda: played.rule(add_time=AddTime(seconds=11))):
        while 2 not in match.decisions:
            played.act(min(match.decisions))
        trouble()
        played.time_out(2)
    assert match.game.left == {2}
    played.rule(note=Note())
    played.rule(reseat=Reseat(seat=3))
    played.seat_all()
    played.add(Cause(look=Look(organiser="Zoë")))
    played.add(Cause(seat=4, resignation=Resignation(after=match.number)))
    while not match.over:
        played.act(min(match.decisions))
    played.rule(release=Release())
    return played.entries


def a_promise():
    played = KeyedMatch.of("rex")
    played.seat_all()
    match, with_text = played.match, played.match.game.actions_with_text
    while not (offers := of_kind(match.legal_actions(seat := min(match.decisions)), with_text)):
        played.add(action_cause(match, seat, played.rng.choice(match.legal_actions(seat))))
    played.add(action_cause(match, seat, offers[0], "I won't invade you ☮"))
    return played.finish()


def write_typed_files(folder):
    for spec in filter(takes_cards, all_games()):
        for form in ("toml", "csv"):
            matchctl("cards", "export", spec.id, "-o", folder / "cards" / f"{spec.id}.{form}")
    shutil.copy(files(find_game("royal-four-ces").package) / "house_board.txt", folder / "board.txt")
    ready = find_game("friends").materials.house().decks[0]
    main, side = ([f"{line.count} {line.card}" for line in part] for part in (ready.cards, ready.sideboard))
    (folder / "deck.txt").write_text("\n".join([*main, "Sideboard", *side, ""]), encoding="utf-8")


def play_an_event(server, folder):
    """A rewound match with a later ruling, and a live match of each game. Returns the live ones' tickets."""
    first = Dispute(server, folder, players=["Ada", "Zoë"], labels={"round": 1}, clock=86_400).advance(12)
    with closing(first.client):
        first.catch_up(refused := first.asked()[0])
        with suppress(MatchError):
            refused.act(next(refused.decisions()).actions[0], "This action takes no text, so it is refused.")
        first.id, superseded = first.rule(rewind=Rewind(at=10)).fork.id, first.id
        for seat in first.seats.values():
            while seat.match_id != first.id:
                seat.listen()
        first.advance(4).end().rule(result=Result(drawn=[1, 2]))
    for name, match_id in (("superseded", superseded), ("rewind", first.id)):
        matchctl("export", match_id, "-o", folder / "logs" / f"{name}.jsonl", env=server.env)
    matchctl("results", "--csv", folder / "results.csv", env=server.env)
    live = {}
    for game in GAMES:
        match = Dispute(server, folder, game, labels={"round": 2}, clock=86_400 * (not live)).advance(8)
        match.client.close()
        live[match.id] = [*match.rule(reseat=Reseat(seat=1)).tickets, *match.tickets[1:]]
    return {match_id: [ticket.partition("@")[0] for ticket in tickets] for match_id, tickets in live.items()}


def write_stores(folder, store):
    sql(store, "VACUUM INTO ?", str(folder / "matches.sqlite"))
    matchctl("export", "--whole-store", "-o", folder / "matches.store", "--store", store)
    with closing(Cluster()) as cluster:
        matchctl("import", folder / "matches.store", "--store", cluster.url)
        dump = [cluster.programs / "pg_dump", "--inserts", "--no-owner", "--no-privileges", cluster.url]
        (folder / "postgres.sql").write_bytes(subprocess.check_output(dump))


def main(folder):
    folder.mkdir()
    for name in ("logs", "cards"):
        (folder / name).mkdir()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        os.environ |= {"MATCHCTL_HOME": temporary, "GRPC_ENABLE_FORK_SUPPORT": "0"}
        (scratch / "keys").mkdir()
        (scratch / "keys" / "server.key").touch(0o600)
        (scratch / "keys" / "server.key").write_text(KEY.secret.hex() + "\n")
        write_logs(folder / "logs", scratch)
        with closing(Server(scratch)) as server:
            facts = {"token": server.token, "server_key": server.facts["server_key"]}
            facts["live"] = play_an_event(server, folder)
        write_stores(folder, scratch / "matches.sqlite")
        shutil.copytree(scratch / "keys", folder / "keys")
        write_typed_files(folder)
        (folder / "event.json").write_text(json.dumps(facts, indent=2) + "\n")
        (folder / "surface.json").write_text(json.dumps(sorted(surface(folder, scratch)), indent=0) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
