"""A tournament on a real server or a local store, driven by the names of its calls."""

import os
from contextlib import contextmanager
from copy import copy

import pytest
from google.protobuf.message_factory import GetMessageClass

from match_api.v1 import service_pb2, tournament_pb2
from match_api.v1.log_pb2 import Join
from match_domain.engine.errors import MatchError
from match_domain.tournament.audit import audit_tournament
from match_service.auth.tickets import Ticket
from tests.support.tournaments import names

TOURNAMENTS = tournament_pb2.DESCRIPTOR.services_by_name["TournamentService"]
_METHODS = {
    one.name: one for one in (*TOURNAMENTS.methods, *service_pb2.DESCRIPTOR.services_by_name["MatchService"].methods)
}


def request_for(method, **fields):
    return GetMessageClass(_METHODS[method].input_type)(**fields)


@contextmanager
def refusal(reason, words=""):
    with pytest.raises(MatchError) as caught:
        yield
    assert (caught.value.reason, words in caught.value.message) == (reason, True), caught.value.message


class Desk:
    """Makes any call through a transport. `by` is a credential, and by default the organiser's."""

    def __init__(self, transport, token=""):
        self.transport, self.token = transport, token

    def call(self, method, by=None, **fields):
        send = self.transport.stream if _METHODS[method].server_streaming else self.transport.call
        return send(method, request_for(method, **fields), self.token if by is None else by)

    def cup(self, players=4, game="royal-four-ces", match=None, name="Spring Cup", **plan):
        plan = {"name": name, "match": {"game": game, **(match or {})}, **plan}
        cup = Cup(self, self.call("CreateTournament", plan=plan).tournament.id)
        if players:
            cup.add(*names(players))
        return cup


class Cup:
    """Players are numbers. `links` has each one's link, and a call's `by` may be a player."""

    def __init__(self, desk, tournament_id):
        self.desk, self.id, self.links = desk, tournament_id, {}

    def through(self, desk):
        other = copy(self)
        other.desk = desk
        return other

    def call(self, method, by=None, **fields):
        return self.desk.call(method, self.links.get(by, by), tournament=self.id, **fields)

    def add(self, *players, **more):
        players = [{"name": one} if isinstance(one, str) else one for one in players]
        links = self.call("AddPlayers", players=players, **more).links
        self.links |= {link.player.number: link.link for link in links}
        return links

    def pair(self, *tables, **more):
        return self.call("PairRound", tables=[{"players": table} for table in tables], **more).round

    def record(self, by=None, reason="", command_id="", **event):
        return self.call("RecordEvent", by, event=event, reason=reason, command_id=command_id)

    def report(self, table, winner, by=None, **more):
        return self.call("ReportResults", by, slips=[{"table": table, "winner": winner, **more}]).tables[0]

    def table(self, number=1, round=0, by=None):
        return self.call("GetTournament", by, round=round).round.tables[number - 1]

    def points(self):
        return {line.player.number: line.points for line in self.call("GetStandings").standings}

    def place(self, player):
        return self.desk.call("GetPlace", self.links.get(player, player)).place

    def entries(self, kind=""):
        responses = self.call("WatchTournament", stop_at_latest=True)
        return [one for response in responses for one in response.entries if not kind or one.event.HasField(kind)]

    def match_of(self, player):
        return Ticket.parse(self.place(player).ticket).match_id

    def join(self, *players, deck=None):
        for player in players:
            self.desk.call("Join", self.place(player).ticket, join=Join(entropy=os.urandom(16), deck=deck))

    def resign(self, player):
        self.desk.call("Resign", self.place(player).ticket)

    def rule(self, match_id, command_id="", **ruling):
        return self.desk.call("Rule", match_id=match_id, command_id=command_id, ruling={"reason": "Seen", **ruling})

    def matches(self):
        """Newest first."""
        found, token, labels = [], None, [{"name": "tournament-id", "value": self.id}]
        while token != "":
            page = self.desk.call("ListMatches", labels=labels, page_token=token)
            found, token = [*found, *page.matches], page.next_page_token
        return found

    def log_of(self, match_id):
        return [entry for response in self.desk.call("ReadLog", match_id=match_id) for entry in response.entries]

    def check_audits_clean(self):
        report, _ = audit_tournament(self.entries(), [self.log_of(match.id) for match in self.matches()])
        assert report.verdict == "clean", (report.faults, report.checks)
