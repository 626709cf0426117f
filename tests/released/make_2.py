"""Writes what the second release added into a new folder: `uv run python -m tests.released.make_2 FOLDER`.

It takes seven minutes, as it waits for a round's time to run out. Its keys, links and tickets guard nothing.
"""

import json
import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random

from match_api.cards.v1.deck_pb2 import Copies, Deck
from match_api.v1.log_pb2 import Pause, Remove, Resume, Rewind, Ruling
from match_api.v1.tournament_log_pb2 import SeriesScore, Slip
from match_domain.games import find_game
from matchctl import Client
from matchctl.files.log_file import log_text
from tests.released.make import write_stores
from tests.released.surface_2 import added_surface, caveats_in
from tests.support.event import Dispute
from tests.support.keyed_match import KeyedMatch
from tests.support.matches import KEY, join_cause, open_match, plan_for
from tests.support.processes import Server, matchctl

ADDRESS, WEB_URL = "hall.example:50051", "https://hall.example"
WHY = ("--reason", "Appeal upheld ⚖")
ALL_TIE_BREAKS = "omw,gw,ogw,buchholz,buchholz-cut1,sonneborn-berger,head-to-head"
# A whole match of each game, and short ones in which the rarer changes of its version 2 come up.
LOGS = {
    "rex": "rex --seed 1",
    "4789": "4789 --seed 1",
    "4789-draw-jack-commander": "4789 --seed 8 --bot greedy --bot random --option max_turns=14",
    "4789-kings": "4789 --seed 13 --option max_turns=14",
    "4789-queen": "4789 --seed 2 --bot random --option max_turns=14",
    "cosplay-battle": "cosplay-battle --seed 1",
    "cosplay-battle-health-loss": "cosplay-battle --seed 19 --bot random --option max_turns=12",
}
# By folder: the players, and the flags of `tournament new`. All are on paper, so they have no match logs.
FORMATS = {
    "swiss": (11, f"--game 4789 --rounds 4 --cut 5 --best-of 3 --tie-breaks {ALL_TIE_BREAKS}"),
    "swiss-wide": (67, "--game 4789 --rounds 3 --points 1,0.5,0 --tie-breaks head-to-head,buchholz-cut1"),
    "round-robin-odd": (5, "--game 4789 --format round-robin --tie-breaks head-to-head,sonneborn-berger,buchholz"),
    "round-robin-even": (6, "--game 4789 --format round-robin --points 3,2,1 --tie-breaks none"),
    "knockout": (6, "--game 4789 --format knockout --best-of 5"),
    "pods": (14, f"--game rex --rounds 3 --cut 7 --points 5,2,1 --tie-breaks {ALL_TIE_BREAKS}"),
    "pods-knockout": (8, "--game rex --format knockout"),
}


class Cup:
    """A tournament that is run from the command line. Players are numbers."""

    def __init__(self, server, name, flags=None):
        self.server, self.name = server, name
        if flags:
            self("new", *flags.split())
        self.api = server.organiser.tournament(name)

    def __call__(self, command, *words, by=0):
        called = self.link(by) if by else self.name
        return matchctl("tournament", command, called, *words, "--json", env=self.server.env).records

    def add(self, count):
        self("add", *(f"Player {number}" for number in range(1, count + 1)))

    def link(self, player):
        return self.api.links([player]).links[0].link

    def table(self, number):
        return self.api.overview().round.tables[number - 1]

    def players(self, table):
        return [one.number for one in self.table(table).players]

    def rule(self, table, **kind):
        return self.server.organiser.rule(self.table(table).games[-1].match_id, Ruling(reason=WHY[1], **kind))

    def join(self, player):
        place = self.server.organiser.tournament(self.link(player)).place()
        return self.server.organiser.join(place.ticket, deck=place.deck if place.HasField("deck") else None)

    def concede(self, table):
        """The second player resigns each game that is left."""
        while not self.table(table).HasField("result"):
            self.join(self.players(table)[1]).resign()

    def publish(self, folder, *, pages=False):
        matchctl("export", self.name, "-o", folder, "--no-replays", env=self.server.env)
        for path in () if pages else list(folder.iterdir()):
            if path.is_dir() and path.name != "logs":
                shutil.rmtree(path)
            elif path.suffix == ".html":
                path.unlink()


def write_logs(folder, scratch):
    store = ("--store", scratch / "simulated.sqlite")
    for name, words in LOGS.items():
        match_id = matchctl("simulate", *words.split(), "--rules-version", 2, "--json", *store).record["id"]
        matchctl("export", match_id, "-o", folder / f"{name}.jsonl", *store)
    (folder / "cosplay-battle-ran-out.jsonl").write_text(log_text(running_out()))


def running_out():
    """Decks with no Action Card, which last only as long as nobody may run out (CB22)."""
    played = KeyedMatch(*open_match(plan_for("cosplay-battle", 0, rules_version=2), Random(0)))
    for seat in (1, 2):
        played.add(join_cause(seat, Deck(cards=[Copies(card="Gaffer Golem", count=40)])))
    return played.finish()


def remove_seats(server, folder):
    """The first removal leaves two to play on, and the second ends the match."""
    match = Dispute(server, folder, "rex", seats=3, rules_version=2, command_id="three seats").advance(6)
    with closing(match.client):
        match.rule(remove=Remove(seat=2))
        match.advance(4).rule(remove=Remove(seat=3))
        match.catch_up(match.seats[1])
    matchctl("export", match.id, "-o", folder / "logs" / "removed.jsonl", env=server.env)
    return match.id


def write_roster(folder, game, names):
    """With a ready deck and a member id for each player."""
    folder.mkdir(parents=True)
    for number, deck in enumerate(find_game(*game).materials.house().decks[:2]):
        main, side = ([f"{line.count} {line.card}" for line in part] for part in (deck.cards, deck.sideboard))
        lines = [*main, *["Sideboard"] * bool(side), *side, ""]
        (folder / f"deck{number}.txt").write_text("\n".join(lines), encoding="utf-8")
    rows = [f"{name},M{place},deck{place % 2}.txt\n" for place, name in enumerate(names, 1)]
    (folder / "roster.csv").write_text("".join(["Name,Member id,Deck\n", *rows]), encoding="utf-8")
    return folder / "roster.csv"


def first_seats(cup, client, players, receipts):
    """Joins as `play LINK` does. A seat lasts only as long as its generator, so each comes with that."""
    games = [client.tournament(cup.link(player)).seats(receipts=receipts) for player in players]
    return {next(one): one for one in games}


def finish_a_cup(server, folder, scratch):
    """Decks, series and a cut, with every act of an organiser or player but those on time."""
    cup = Cup(server, "Finished", "--game friends --rounds 3 --cut 2 --best-of 3 --label venue=Hall")
    cup("add", "--from", write_roster(scratch / "friends", ["friends"], ["Amber", "Zoë", "=Indigo", "Amber"]))
    invitation = cup("sign-up")[0]["invitation"]
    matchctl("tournament", "enter", invitation, "שרה", "--server", server.address)
    cup("deck", scratch / "friends" / "deck0.txt", by=5)
    cup("rounds", 2, *WHY)
    cup("link", 3, "--replace", *WHY)
    cup("bye", 5, "--as", "draw")
    cup("pair")
    cup("unpair", *WHY)
    cup.api.pair([(1, 2), (3, 4)], reason=WHY[1])
    with Client() as client, ThreadPoolExecutor(2) as pool:
        seats = first_seats(cup, client, (1, 2), folder / "receipts")
        list(pool.map(lambda seat: seat.play("greedy"), seats))
    cup.rule(1, rewind=Rewind(at=1))
    cup("call", by=2)
    cup("answer")
    cup.join(1)
    cup("report", "--table", 1, "--win", 1, "--score", "2-1", *WHY)
    cup("paper", "--table", 2)
    for player in (3, 4):
        cup("report", "--win", 3, "--score", "2-0-1", by=player)
    early = matchctl("audit", cup.name, "--json", env=server.env, code=3).records[0]["seal"]
    (folder / "seal.txt").write_text(early + "\n")
    cup("lift", cup("penalty", 4, "warning", *WHY)[0]["entry"], *WHY)
    cup("drop", by=4)
    cup("return", 4)
    cup("pair")
    cup("penalty", cup.players(1)[0], "game-loss", *WHY)
    cup.concede(1)
    cup("penalty", cup.players(2)[1], "match-loss", *WHY)
    cup("pair")
    cup.concede(1)
    cup("close")
    cup("rename", 3, "=Indigo Jr")
    cup("report", "--round", 1, "--table", 2, "--win", 3, "--score", "2-1", *WHY)
    with Client() as client:
        assert not list(client.tournament(cup.link(1)).seats(receipts=folder / "receipts"))
    cup.publish(folder / "tournaments" / "published", pages=True)


def begin_a_cup(server, folder):
    """In round 1: a series in its second game, a paper table with one slip in, and a table that nobody has joined."""
    server.organiser.create_tournament(
        "Live", "cosplay-battle", rules_version=2, options={"max_turns": 4}, rounds=2, best_of=3,
        round_minutes=600, command_id="live cup",
    )  # fmt: skip
    cup, files = Cup(server, "Live"), folder / "live"
    names = ["Amber", "Zoë", "Olive", "Rust", "Sage", "Teal", "Umber"]
    cup("add", "--from", write_roster(files, ["cosplay-battle", 2], names))
    (files / "pairings.csv").write_text(
        "Table,Player 1,Player 2\n1,Amber,Zoë\n2,Olive,Rust\n3,Sage,Teal\n4,Umber,BYE\n", "utf-8"
    )
    (files / "slips.csv").write_text("Table,Winner,Score,Forfeit\n1,,,\n3,Teal,,yes\n")
    cup("pair", "--from", files / "pairings.csv")
    revoked = cup.api.links([5], address=ADDRESS).links[0].link
    cup("link", 5, "--replace")
    cup.join(2).resign()
    with Client() as client:
        seats = first_seats(cup, client, (1, 2), folder / "receipts")
        for _ in range(3):
            asked = server.organiser.view(next(iter(seats)).match_id).asked[0].seat
            seat = next(one for one in seats if one.number == asked)
            seat.act(next(seat.decisions()).actions[0])
    cup("paper", "--table", 2)
    cup("report", "--win", "Olive", "--score", "2-1", by=3)
    cup("call", by=6)
    cup("penalty", "Umber", "match-loss", *WHY)
    cup("link", "--csv", files / "links.csv", "--address", ADDRESS)
    return {"tournament": cup.api.overview().tournament.id, "revoked_link": revoked}


def run_on_paper(server, name, folder):
    players, flags = FORMATS[name]
    cup, rng = Cup(server, name, f"--paper {flags}"), Random(1)
    cup.add(players)
    swiss = "--format" not in flags
    if swiss:
        cup("bye", 1, "--as", "draw")
        cup("bye", 2, "--round", 2)
        cup("bye", 3, "--round", 3, "--as", "loss")
    while (summary := cup.api.overview().tournament).round < summary.rounds:
        paired = cup.api.pair()
        cup.api.report(*(a_slip(table, summary.plan.best_of, paired.knockout, rng) for table in paired.tables))
        if paired.number == 1 and swiss:
            cup("add", "Late")
        if paired.number == 2 and not paired.knockout:
            cup("drop", 4)
        if paired.number == 3 and swiss:
            cup("penalty", 5, "disqualification", *WHY)
    cup("close")
    cup.publish(folder / name)


def a_slip(table, best_of, knockout, rng):
    players, needed, kind = [one.number for one in table.players], best_of // 2 + 1, rng.randrange(12)
    if kind < 2 and not knockout:
        return Slip(table=table.number, drawn=sorted(rng.sample(players, 2)))
    if kind < 4:
        return Slip(table=table.number, winner=rng.choice(players) * (kind == 2 or knockout), forfeit=True)
    score = SeriesScore(won=needed, lost=rng.randrange(needed), drawn=int(kind == 4)) if best_of > 1 else None
    return Slip(table=table.number, winner=rng.choice(players), score=score)


def call_time(server):
    """Pods with a removal by penalty, and time given back for a pause and an outage."""
    cup = Cup(server, "Timed", "--game rex --rounds 1 --round-minutes 50 --clock 86400")
    cup.add(7)
    cup("pair")
    for player in [*cup.players(1), cup.players(2)[0]]:
        cup.join(player).close()
    cup("penalty", cup.players(1)[0], "match-loss", *WHY)
    cup.rule(1, pause=Pause())
    time.sleep(1)
    cup.rule(1, resume=Resume())
    server.kill()
    time.sleep(3)
    server.start()
    time.sleep(2)
    cup("time", "--call")
    cup("time", "--extend", 1, "--table", 2, *WHY)
    return cup


def main(folder):
    (folder / "logs").mkdir(parents=True)
    with tempfile.TemporaryDirectory() as temporary:
        scratch, tournaments = Path(temporary), folder / "tournaments"
        os.environ |= {"MATCHCTL_HOME": temporary, "GRPC_ENABLE_FORK_SUPPORT": "0"}
        (scratch / "keys").mkdir()
        (scratch / "keys" / "server.key").touch(0o600)
        (scratch / "keys" / "server.key").write_text(KEY.secret.hex() + "\n")
        # What only the audit needs stays out of the store that is kept.
        with closing(Server(scratch, store=str(scratch / "other.sqlite"))) as other:
            timed = call_time(other)
            write_logs(folder / "logs", scratch)
            for name in FORMATS:
                run_on_paper(other, name, tournaments)
            with closing(Server(scratch, "--web", "127.0.0.1:0", "--web-url", WEB_URL)) as server:
                facts = {"token": server.token, "server_key": server.facts["server_key"]}
                facts["removed"] = remove_seats(server, folder)
                matchctl("import", folder / "logs" / "4789.jsonl", env=server.env)
                finish_a_cup(server, folder, scratch)
                facts |= begin_a_cup(server, folder)
                facts["invitation"] = Cup(server, "Open", "--game 4789")("sign-up")[0]["invitation"]
            write_stores(folder, scratch / "matches.sqlite")
            while timed.api.overview().tournament.tables_out:
                time.sleep(5)
            timed("close")
            timed.publish(tournaments / "timed")
        shutil.copytree(scratch / "keys", folder / "home" / "keys")
        facts["caveats"] = {one.name: caveats_in(one, facts["server_key"]) for one in sorted(tournaments.iterdir())}
        (folder / "event.json").write_text(json.dumps(facts, indent=1) + "\n")
        lines = sorted(added_surface(folder, scratch))
        (folder / "added-surface.json").write_text(json.dumps(lines, indent=0) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
