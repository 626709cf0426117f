"""The files that docs/disputes.md starts from, out of matches on a real server."""

import shutil
from contextlib import closing

from match_api.v1.log_pb2 import Ruling
from match_api.v1.receipts_pb2 import Receipt
from match_domain.log.chain import Chain
from matchctl import Client
from matchctl.files.json_stream import to_line
from matchctl.files.log_file import log_text
from matchctl.files.tournament_log import TournamentReceiptsFile, tournament_log_text
from tests.support.event import Dispute
from tests.support.forgery import first_event, resealed
from tests.support.matches import copied
from tests.support.processes import matchctl
from tests.support.published_tournaments import publish, signed_again, small_cup

PLAYERS = ["Ada", "Bo"]
# The entry that ends the setup, with the first roll.
SET_UP = 29


def gather(server, folder):
    (folder / "server-key.txt").write_text(server.organiser.server_key().hex())
    token = matchctl("token", "Head judge", env=server.local).out.strip()
    with Client(server.address, token) as judge:
        for make, plan in ((_overruled, {"labels": {"event": folder.name}}), (_late, {"clock": 2}), (_rewound, {})):
            match = Dispute(server, folder, players=PLAYERS, **plan)
            with closing(match.client):
                make(match, judge, folder)


def _save(path, entries):
    path.parent.mkdir(exist_ok=True)
    path.write_text(log_text(entries))


def _first_move(match):
    match.advance(SET_UP - 3)
    (seat,) = match.asked()
    match.catch_up(seat)
    seat.act(next(one for one in next(seat.decisions()).actions if one.choice.royal_four_ces.HasField("move")))


def _overruled(match, judge, folder):
    _first_move(match)
    judge.read_log(match.id, look=True)
    match.end()
    judge.rule(match.id, Ruling(reason="Ada had outside help", result={"winners": [2]}))
    log = match.log()
    _save(folder / "match.jsonl", log)
    shutil.copy(match.receipts(1), folder / "ada.jsonl")
    matchctl("results", "--label", f"event={folder.name}", "--csv", folder / "results.csv", env=match.server.env)

    dice, action = copied(log), copied(log)
    roll = dice[SET_UP - 1].draws[-1]
    roll.value = (roll.value + 1) % roll.bound
    action[SET_UP].cause.action.choice.royal_four_ces.end_turn.SetInParent()
    for name, entries in {"dice": dice, "action": action, "shortened": log[:-1]}.items():
        _save(folder / "forged" / f"{name}.jsonl", resealed(entries, match.key))

    lie, chain = copied(log[:3]), Chain()
    card = first_event(lie, "CardsDrawn")[2].cards[0]
    card.suit = card.suit % 4 + 1
    header = match.receipts(1).read_text().splitlines(keepends=True)[0]
    shown = [to_line(Receipt(update=chain.seal(entry, match.key).update(1))) for entry in lie]
    (folder / "forged" / "shown-to-ada.jsonl").write_text(header + "".join(shown))


def _late(match, judge, folder):
    (seat,) = match.asked()
    decision = next(seat.decisions())
    with closing(judge.watch(match.id)) as updates:
        next(update for update in updates if update.sight.cause.HasField("timeout"))
    assert seat.act(decision.actions[0]) is None
    _save(folder / "timeout.jsonl", match.end().log())
    shutil.copy(match.receipts(seat.number), folder / "late.jsonl")


def _rewound(match, judge, folder):
    _first_move(match)
    fork = judge.rule(match.id, Ruling(reason="Misread rule", rewind={"at": SET_UP})).fork
    judge.rule(fork.id, Ruling(reason="Agreed", result={"drawn": [1, 2]}))
    _save(folder / "rewound.jsonl", match.log())
    _save(folder / "continued.jsonl", judge.read_log(fork.id))


def gather_cup(folder):
    """A published tournament, a copy without its penalty, and the receipts of the player who got that."""
    cup = small_cup()
    entries = cup.signed.entries
    publish(cup, folder / "cup")
    (folder / "cup-key.txt").write_text(entries[0].event.opened.server_key.hex())
    forged = signed_again(entry for entry in entries if not entry.event.HasField("penalty_given"))
    (publish(cup, folder / "forged" / "cup") / "tournament.jsonl").write_text(tournament_log_text(forged))
    receipts = TournamentReceiptsFile(folder, cup.state.id, 2)
    for entry in entries:
        receipts.keep(entry)
    receipts.path.rename(folder / "indigo.jsonl")
