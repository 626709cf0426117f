"""What the public surface has gained since the first release, as a set of lines. A later version must keep them all."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import matchctl as package
from match_api.v1 import tournament_pb2
from match_domain.tournament.audit.caveats import CAVEATS
from matchctl.client.routing import ROUTE_HEADER
from tests.released.surface import keys, members, surface
from tests.support.processes import Server, matchctl

FIRST = Path(__file__).with_name("format-1")
WHY = ("--reason", "Seen")


def added_surface(folder, scratch):
    with closing(Server(scratch / "surface 2", "--web", "127.0.0.1:0")) as server:
        found = {*keys("serve", server.facts), *_of_tournaments(server, folder, scratch)}
    found |= {*_of_files(folder, scratch), *members(package.Tournament), *members(package.Position)}
    found |= {
        f"header {ROUTE_HEADER}",
        *(f"caveat {kind}" for kind in CAVEATS),
        *_go_packages(tournament_pb2.DESCRIPTOR),
    }
    return (found | surface(FIRST, scratch)) - set(json.loads((FIRST / "surface.json").read_text()))


def caveats_in(folder, server_key):
    """Where each caveat of a clean tournament applies. Whether the pages are another version's is left out."""
    caveats = matchctl("audit", folder, "--server-key", server_key, "--json").record["caveats"]
    return {
        one["kind"]: " ".join(
            [*map(str, one["entries"]), *sorted("{id}:{entry}".format(**at) for at in one["matches"])]
        )
        for one in caveats
        if one["kind"] != "pages_of_another_version"
    }


def _go_packages(file):
    """buf.yaml leaves these out."""
    if file.package.startswith("match_api."):
        yield f"Go package of {file.package} is {file.GetOptions().go_package}"
        for imported in file.dependencies:
            yield from _go_packages(imported)


def _columns(name, path):
    headings = path.read_text("utf-8-sig").splitlines()[0].split(",")
    return (f"column {place} of {name} is {heading}" for place, heading in enumerate(headings, 1))


def _of_tournaments(server, folder, scratch):
    found, deck = set(), folder / "live" / "deck0.txt"

    def run(command, *words):
        records = matchctl(*command.split(), *words, "--json", env=server.env).records
        # Apart from the same command's lines for a match, or for a round.
        mode = next((word for word in words if word in ("--player", "--judge", "--call")), "T")
        found.update(keys(f"{command} {mode}", records))
        return records

    def cup(command, *words, by="Cup"):
        return run(f"tournament {command}", by, *words)

    cup("new", "--game", "cosplay-battle", "--rules-version", 2, "--rounds", 3, "--round-minutes", 50)
    links = [one["link"] for one in cup("add", "Amber", "Indigo", "Olive", "Rust")]
    cup("enter", "Sage", by=cup("sign-up")[0]["invitation"])
    cup("deck", 1, deck)
    cup("rename", 4, "Teal")
    cup("rounds", 1)
    cup("bye", 5)
    cup("pair")
    cup("unpair")
    cup("pair")
    cup("time")
    cup("time", "--call")
    cup("paper", "--table", 1)
    # Each table gets an earlier result, as the lot decides which of them is player 1's.
    for table in (1, 2):
        cup("report", "--table", table, "--draw")
        cup("report", "--table", table, "--draw", "--forfeit")
    cup("call", by=links[0])
    cup("show")
    cup("answer")
    cup("lift", cup("penalty", 1, "warning", *WHY)[0]["entry"], *WHY)
    cup("drop", 1)
    cup("return", 1)
    cup("show", "--player", 1)
    cup("show", "--judge", "judge")
    cup("close")
    cup("standings", "--csv", scratch / "standings.csv")
    cup("link", "--csv", scratch / "links.csv")
    run("tournament list")
    run("tournament simulate", "--game", "4789", "--players", 2, "--option", "max_turns=2")
    run("play", links[0], "--bot", "random")
    run("export", "Cup", "-o", scratch / "site", "--no-replays")
    match_id = server.organiser.create_match("rex").match.id
    found.update(
        keys("rule", matchctl("rule", "remove", match_id, "--seat", 1, *WHY, "--json", env=server.env).records)
    )
    sheets = (scratch / "standings.csv", scratch / "links.csv", scratch / "site" / "tables.csv")
    return found.union(*(_columns(path.name, path) for path in sheets))


def _of_files(folder, scratch):
    log = FIRST / "logs" / "rewind.jsonl"
    forged = shutil.copy(folder / "tournaments" / "knockout" / "tournament.jsonl", scratch / "forged.jsonl")
    forged.write_text(forged.read_text().replace("Player 1", "Player 0"))
    for command in (("rules", "rex"), ("analyse", log)):
        yield from keys(command[0], matchctl(*command, "--json").records)
    for code, path in enumerate((folder / "tournaments" / "timed", forged)):
        yield from keys("audit T", matchctl("audit", path, "--json", code=code).records)
    for table in ("matches", "actions", "events"):
        path = scratch / f"{table}.csv"
        yield from keys("export --table", matchctl("export", log, "--table", table, "-o", path, "--json").records)
        yield from _columns(f"export --table {table}", path)
