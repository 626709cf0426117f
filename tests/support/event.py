"""A match on a real server, played by clients that sign their actions and keep their receipts."""

from random import Random

from match_api.v1.log_pb2 import Ruling
from match_domain.log.keys import SigningKey
from match_service.auth.tickets import Ticket
from matchctl.client.seat_client import SeatOptions
from matchctl.client.service_client import ServiceClient
from matchctl.files.log_file import log_text
from tests.support.forgery import resealed
from tests.support.processes import matchctl


class Dispute:
    def __init__(self, server, folder, game="royal-four-ces", **plan):
        self.server = server
        self.folder = folder
        self.rng = Random(0)
        created = server.organiser.create_match(game, **plan)
        self.id, self.tickets = created.match.id, created.tickets
        self.client = ServiceClient()
        self.seats = {seat: self.join(ticket) for seat, ticket in enumerate(self.tickets, 1)}
        self.key = SigningKey(bytes.fromhex((server.home / "keys" / "server.key").read_text()))

    def join(self, ticket, **options):
        options = SeatOptions(receipts=self.folder / "receipts", **options)
        return self.client.join(Ticket.parse(ticket), lambda _: None, options)

    def receipts(self, seat):
        return self.folder / "receipts" / f"{self.id}-seat{seat}.jsonl"

    def asked(self):
        return [self.seats[asked.seat] for asked in self.server.organiser.view(self.id).asked]

    def advance(self, actions):
        for _ in range(actions):
            for seat in self.asked()[:1]:
                self.catch_up(seat)
                seat.act(self.rng.choice(next(seat.decisions()).actions))
        return self

    def catch_up(self, seat):
        seat.connection.receive_until(self.server.organiser.view(self.id).match.entries)

    def end(self):
        """Seat 1 wins. Every seat has its receipts up to the reveal."""
        for seat in list(self.seats.values())[1:]:
            if not self.server.organiser.view(self.id).match.HasField("result"):
                seat.resign()
        for seat in self.seats.values():
            self.catch_up(seat)
        return self

    def rule(self, **kind):
        return self.server.organiser.rule(self.id, Ruling(reason="the judge says so", **kind))

    def log(self):
        return self.server.organiser.read_log(self.id)

    def audit(self, entries, *flags, code=1):
        """An appeal from files alone, after the server has signed whatever it now claims."""
        path = self.folder / "claimed.jsonl"
        path.write_text(log_text(resealed(entries, self.key)))
        empty = {"MATCHCTL_HOME": str(self.folder / "empty home")}
        ran = matchctl("audit", path, "--server-key", self.key.public.hex(), *flags, "--json", env=empty, code=code)
        return ran.err if code == 2 else ran.record
