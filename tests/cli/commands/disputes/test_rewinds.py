"""A rewind or a fork hides nothing from an audit, and reopens nothing that was closed."""

from contextlib import closing

import pytest

from match_api.v1.log_pb2 import Note, Reseat, Rewind
from matchctl import Client, MatchError
from tests.support.event import Dispute
from tests.support.processes import matchctl


@pytest.fixture
def match(server, tmp_path):
    match = Dispute(server, tmp_path).advance(6)
    with closing(match.client):
        yield match


def rewind(match, at):
    rewound = match.rule(rewind=Rewind(at=at))
    match.id = rewound.fork.id
    match.seats = {seat: match.join(ticket) for seat, ticket in enumerate(rewound.tickets, 1)}


def test_looks_and_rulings_outlast_any_number_of_rewinds(match, server, tmp_path):
    first = match.id
    server.organiser.read_log(first, look=True)
    rewind(match, 6)
    match.rule(note=Note())
    rewind(match, 5)
    server.organiser.read_log(first, look=True)
    page = tmp_path / "report.html"
    report = match.audit(match.advance(2).end().log(), "--html", page, code=0)
    (branch,) = report["branches"]
    assert [act["kind"] for act in branch["set_aside"]] == ["look", "rewind", "note", "rewind"]
    assert [(one["kind"], one["organiser"]) for one in report["interventions"]] == [("look", "judge")]
    assert page.read_text(encoding="utf-8").count("looks at the whole log") == 2


def test_a_rewind_that_quotes_no_ruling_is_faulty(match):
    rewind(match, 6)
    log = match.end().log()
    del log[6].cause.opening.parent.set_aside[:]
    assert match.audit(log)["first_bad_entry"] == 7


def test_a_revoked_ticket_does_not_open_the_hand_in_the_match_that_was_rewound(match, server):
    first = match.id
    rewind(match, 6)
    match.rule(reseat=Reseat(seat=1))
    with Client(server.address, match.tickets[0]) as thief, Client(server.address, match.tickets[1]) as opponent:
        for read in (thief.view, lambda match_id: list(thief.watch(match_id))):
            with pytest.raises(MatchError, match="was replaced"):
                read(first)
        assert opponent.view(first).seat == 2


def test_a_round_made_again_gives_the_tickets_that_work_now(tmp_path):
    (sheet := tmp_path / "round.csv").write_text("Table,Player 1,Player 2\n1,Ada,Bo\n")
    new = ("new", "4789", "--from", sheet, "--label", "round=1", "--json")
    fork = matchctl("rule", "rewind", matchctl(*new).record["id"], "--at", 1, "--reason", "Wrong table", "--json")
    fork_id = fork.record["fork"]["id"]
    (ticket,) = matchctl("rule", "reseat", fork_id, "--seat", 1, "--reason", "Lost", "--json").record["tickets"]
    again = matchctl(*new).record
    assert (again["id"], again["tickets"][0], again["existed"]) == (fork_id, ticket, True)


def test_every_form_of_audit_says_that_a_what_if_is_one(tmp_path):
    parent = matchctl("simulate", "royal-four-ces", "--option", "max_turns=2", "--json").record["id"]
    fork = matchctl("fork", parent, "--at", 5, "--same-dice", "--playout", "--json").record["id"]
    said = matchctl("audit", fork, "--html", tmp_path / "report.html").out
    for text in (" ".join(said.split()), (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert "counts in no results" in text
        assert "could foresee" in text
    branch = {"entry": 6, "parent": parent, "rewind_of": None, "same_dice": True, "set_aside": []}
    unread, read = matchctl("audit", tmp_path / "missing.jsonl", fork, "--json", code=2).records
    assert (read["branches"], unread["name"], unread["verdict"]) == ([branch], str(tmp_path / "missing.jsonl"), None)
    assert "--json" in matchctl("results", "--csv", "-", "--json", code=2).err
