"""One claim after another, each settled as docs/disputes.md says, against a real server."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest

from match_api.v1.log_pb2 import Cause, Ruling
from match_api.v1.receipts_pb2 import Receipt
from match_domain.log.chain import Chain
from match_domain.log.receipts import refusal_to_sign
from match_domain.log.signed_match import SignedMatch
from match_domain.match.clocks import milliseconds
from matchctl import BrokenChainError, Client
from matchctl.files.json_stream import to_line
from matchctl.files.log_file import log_text
from matchctl.files.receipts import read_receipts
from tests.support.forgery import first_event
from tests.support.matches import copied, short
from tests.support.processes import matchctl
from tests.support.versions import every_version


def fault(record):
    return record["first_bad_entry"], record["fault"]["check"]


def rewrite_receipts(path, receipts):
    path.write_text(path.read_text().partition("\n")[0] + "\n" + "".join(map(to_line, receipts)))


@every_version
@pytest.mark.sweep
def test_the_dice_were_rigged(dispute, game, version):
    match = dispute(game, rules_version=version).advance(30).end()
    log = match.log()
    dice = next(check for check in match.audit(log, code=0)["checks"] if check["name"] == "dice")
    assert dice["detail"].startswith(f"{sum(len(entry.draws) for entry in log)} draws recomputed")
    rigged = [entry for entry in log if entry.draws and entry.draws[0].bound > 1][-1]
    rigged.draws[0].value = (rigged.draws[0].value + 1) % rigged.draws[0].bound
    assert fault(match.audit(log[: rigged.number] + log[-1:])) == (rigged.number, "dice")


@every_version
@pytest.mark.sweep
def test_i_never_played_that(dispute, game, version):
    match = dispute(game, rules_version=version).advance(12).end()
    log = match.log()
    assert match.audit(log, code=0)["signed_seats"] == list(match.seats)
    actions = [entry for entry in log if entry.cause.HasField("action")]
    # The dice may leave the last seat that acts with no earlier action.
    earlier, last = [pair for pair in combinations(actions, 2) if pair[0].cause.seat == pair[1].cause.seat][-1]
    for signature in (b"", earlier.cause.signature, match.key.sign(b"anything")):
        invented = copied(log)
        invented[last.number - 1].cause.signature = signature
        assert fault(match.audit(invented)) == (last.number, "authorship")


def test_an_action_that_the_server_moved_or_reworded_loses_its_signature(dispute):
    match = dispute().advance(5).end()
    log = match.log()
    moved = copied(log)
    # Any change to the entry that opened a decision puts its answer into another history.
    moved[4].cause.command_id += "x"
    assert fault(match.audit(moved)) == (6, "authorship")
    reworded = copied(log)
    reworded[7].cause.action.text = "and I promise"
    assert fault(match.audit(reworded)) == (8, "authorship")


def test_the_audit_says_which_seats_did_not_sign(server):
    created = server.organiser.create_match("royal-four-ces")
    with Client() as client:
        client.join(created.tickets[0], sign=False)
        client.join(created.tickets[1]).resign()
    assert matchctl("audit", created.match.id, "--json", env=server.env).record["signed_seats"] == [2]


@every_version
@pytest.mark.sweep
def test_the_log_was_changed_afterwards(dispute, game, version):
    match = dispute(game, rules_version=version).advance(10).end()
    log, receipts = match.log(), ("--receipts", match.receipts(1))
    assert match.audit(log, *receipts, code=0)["checks"][-1]["status"] == "passed"
    ending = next(entry for entry in log if entry.cause.HasField("resignation"))
    signed_match = SignedMatch(log[0].cause.opening, log[-1].cause.reveal.seeds, lambda _: match.key)
    rewritten = [signed_match.follow(entry) for entry in log[: ending.number - 1]]
    rewritten += signed_match.record(Cause(ruling=Ruling(organiser="x", reason="y", result={"winners": [2]})), 0)
    rewritten = [sealed.entry for sealed in rewritten]
    match.audit(rewritten, code=0)
    assert fault(match.audit(rewritten, *receipts)) == (ending.number, "receipts")
    assert fault(match.audit(log[:9], *receipts)) == (10, "receipts")


def test_published_results_expose_a_dropped_ruling(dispute, server, tmp_path):
    match = dispute(labels={"event": tmp_path.name}).advance(3).end()
    match.rule(result={"winners": [2]})
    for name, flags in (("results.csv", ("--csv", "-")), ("results.jsonl", ("--json",))):
        (tmp_path / name).write_text(
            matchctl("results", "--label", f"event={tmp_path.name}", *flags, env=server.env).out
        )
        log = match.log()
        match.audit(log, "--receipts", tmp_path / name, code=0)
        match.audit(log[:-1], code=0)
        assert fault(match.audit(log[:-1], "--receipts", tmp_path / name)) == (len(log), "receipts")


def test_receipts_that_a_player_made_up_prove_nothing(dispute, server):
    match, other = dispute().advance(3).end(), dispute().end()
    path = match.receipts(1)
    updates = read_receipts(path)[0].updates
    assert (
        "of another match" in matchctl("audit", match.id, "--receipts", other.receipts(1), env=server.env, code=2).err
    )

    fork = server.organiser.fork(match.id, 5)
    with Client() as client:
        rewrite_receipts(path, [Receipt(update=update) for update in client.join(fork.tickets[0]).updates])
    assert "proves nothing" in match.audit(match.log(), "--receipts", path, code=2)

    updates[2].sight.events[1].royal_four_ces.cards_drawn.cards[0].suit ^= 7
    rewrite_receipts(path, [Receipt(update=update) for update in updates])
    assert "entry 3 is not as the server signed it" in match.audit(match.log(), "--receipts", path, code=2)


def test_i_was_shown_another_card(dispute):
    match = dispute().advance(2).end()
    log = match.log()
    lie = copied(log[:3])
    first_event(lie, "CardsDrawn")[2].cards[0].suit ^= 7
    chain = Chain()
    signed_lie = [chain.seal(entry, match.key).update(1) for entry in lie]

    # Sent with the true digests, the lie is noticed at once.
    unsigned_lie, chain = match.seats[1].updates[2], Chain()
    unsigned_lie.sight.CopyFrom(signed_lie[2].sight)
    for update in signed_lie[:2]:
        chain.accept_update(update, 1)
    with pytest.raises(BrokenChainError, match="What was shown is not what was logged"):
        chain.accept_update(unsigned_lie, 1)

    # Signed, it is in the receipts.
    rewrite_receipts(match.receipts(1), [Receipt(update=update) for update in signed_lie])
    record = match.audit(log, "--receipts", match.receipts(1))
    assert fault(record) == (3, "receipts")
    assert record["fault"]["expected"].startswith("what the seat was shown: CardsDrawn")


def test_i_countered_in_time(dispute, server):
    match = dispute(clock=2)
    (seat,) = match.asked()
    decision = next(seat.decisions())
    time.sleep(max(0, milliseconds(decision.deadline) / 1000 - time.time()) + 0.01)
    while not any(update.sight.cause.HasField("timeout") for update in server.organiser.watch(match.id, follow=False)):
        time.sleep(0.05)
    assert seat.act(decision.actions[0]) is None
    log, path = match.end().log(), match.receipts(seat.number)
    timeout = next(entry for entry in log if entry.cause.HasField("timeout"))
    explained = matchctl("explain", match.id, "--at", timeout.number, "--json", env=server.env).record
    assert (explained["deadline"], explained["rules"][-1]["id"]) == (
        timeout.cause.timeout.deadline.ToJsonString(),
        "G7",
    )
    match.audit(log, "--receipts", path, code=0)

    # Had the server signed an earlier arrival, the audit would say that the timeout overtook the action.
    kept = read_receipts(path)[0]
    (refused,) = kept.refusals
    assert milliseconds(refused.refusal.arrived) >= milliseconds(decision.deadline)
    refused.refusal.arrived.FromMilliseconds(milliseconds(decision.deadline) - 1)
    rewrite_receipts(path, [*(Receipt(update=update) for update in kept.updates), Receipt(refused=refused)])
    assert "not as the server signed it" in match.audit(log, "--receipts", path, code=2)
    refused.refusal.signature = match.key.sign(refusal_to_sign(refused.refusal))
    rewrite_receipts(path, [*(Receipt(update=update) for update in kept.updates), Receipt(refused=refused)])
    caveats = {one["kind"]: one["text"] for one in match.audit(log, "--receipts", path, code=0)["caveats"]}
    assert f"arrived in time, but entry {timeout.number} was committed first" in caveats["action_overtaken"]

    # Had it refused the action while nothing stood in its way, it would stand convicted.
    refused.refusal.entry, refused.refusal.entry_hash = timeout.number - 1, log[timeout.number - 2].hash
    refused.refusal.signature = match.key.sign(refusal_to_sign(refused.refusal))
    rewrite_receipts(path, [*(Receipt(update=update) for update in kept.updates), Receipt(refused=refused)])
    record = match.audit(log, "--receipts", path)
    assert (fault(record), "arrived in time" in record["fault"]["problem"]) == ((timeout.number, "receipts"), True)


def test_he_saw_my_hand(dispute, server):
    match = dispute(hold=True).advance(28)
    as_seat_2 = server.env | {"MATCHCTL_TOKEN": match.tickets[1]}
    knew = matchctl("explain", match.id, "--at", 31, "--as", 2, "--json", env=server.env).record["view"]
    assert ["hand" in side for side in knew["sides"]] == [False, True]
    assert "An organiser (judge) looks" in matchctl("audit", match.id, env=as_seat_2, code=3).out

    def closed(match_id, ticket):
        theirs = server.env | {"MATCHCTL_TOKEN": ticket}
        for words in (("export", match_id), ("explain", match_id, "--at", 31, "--as", 1), ("diff", match_id, match_id)):
            assert "still secret" in matchctl(*words, env=theirs, code=2).err
        assert "not released" in matchctl("fork", match_id, "--at", 30, env=server.env, code=2).err

    closed(match.id, match.tickets[1])
    rewound = match.rule(rewind={"at": 31})
    both = [(match.id, match.tickets[1]), (rewound.fork.id, rewound.tickets[1])]
    for ruling in ({"result": {"winners": [1]}}, {"release": {}}):
        for match_id, ticket in both:
            closed(match_id, ticket)
        server.organiser.rule(rewound.fork.id, Ruling(reason="done", **ruling))
    for match_id, ticket in both:
        matchctl("audit", match_id, env=server.env | {"MATCHCTL_TOKEN": ticket})


@every_version
@pytest.mark.sweep
def test_the_engine_got_the_rule_wrong(dispute, server, game, version):
    match = dispute(game, rules_version=version, options=short(game, turns=30)).advance(12)
    at = server.organiser.view(match.id).match.entries
    explained = matchctl("explain", match.id, "--at", at, "--json", env=server.env).record
    assert explained["action"] in [f"{offer['group']}: {offer['action']}" for offer in explained["legal_actions"]]
    assert explained["rules"]
    assert all({"book", "reading", "house"} & rule.keys() for rule in explained["rules"])

    ruled = matchctl("rule", "rewind", match.id, "--at", at - 1, "--reason", "Misread", "--json", env=server.env).record
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda seat: seat.play("greedy"), match.seats.values()))
    fork_id = ruled["fork"]["id"]
    assert (ruled["status"], {seat.match_id for seat in match.seats.values()}) == ("superseded", {fork_id})
    matchctl("audit", match.id, fork_id, "--receipts", match.folder / "receipts", env=server.env)
    compared = matchctl("diff", match.id, fork_id, "--json", env=server.env).record
    assert (compared["first_different_entry"], fork_id in compared["logs"][0]["outcome"]) == (at, True)


def test_an_audit_in_mid_match_uses_receipts_and_tells_a_player_nothing_secret(dispute, server):
    match = dispute().advance(30)
    theirs = server.env | {"MATCHCTL_TOKEN": match.tickets[0]}
    record = matchctl("audit", match.id, "--receipts", match.receipts(1), "--json", env=theirs, code=3).record
    assert [check["name"] for check in record["checks"] if check["status"] != "passed"] == ["result"]
    assert not any(word in json.dumps(record) for word in ("RANK_", "SUIT_", " draws", " events"))


def test_diff_finds_a_change_that_no_sentence_shows(dispute, tmp_path):
    log = dispute().advance(3).end().log()
    (tmp_path / "a.jsonl").write_text(log_text(log))
    log[2].draws[0].value += 1
    (tmp_path / "b.jsonl").write_text(log_text(log))
    assert "part at entry 3, in its draws" in matchctl("diff", tmp_path / "a.jsonl", tmp_path / "b.jsonl").out
    assert "are the same" in matchctl("diff", tmp_path / "a.jsonl", tmp_path / "a.jsonl").out
