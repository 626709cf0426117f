"""A client with nothing but the generated stub, as another language would have."""

import os
from contextlib import contextmanager
from copy import copy
from queue import SimpleQueue
from random import Random

import grpc
import pytest
from google.rpc import error_details_pb2, status_pb2

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Action, Join
from tests.support.processes import bearer

# By their default options, random moves end one match of 4789 in ten within 32 moves, and a few of Friends.
_LASTING = {"4789": {"depth": 5, "sevens_per_turn": 2}, "friends": {"rounds": 20}}


def lasting(game):
    """Options with which a match outlasts 33 random moves, whatever the server's dice."""
    return _LASTING.get(game, {})


class Table:
    """A new match on a server, played through unary calls."""

    def __init__(self, server, game="royal-four-ces", join=True, **plan):
        self.stub = server.stub()
        created = server.organiser.create_match(game, **plan)
        self.id = created.match.id
        self.tickets = dict(enumerate(created.tickets, 1))
        self.rng = Random(0)
        for seat in self.tickets if join else ():
            self.join(seat)

    def through(self, server):
        """The same match and tickets on another server."""
        other = copy(self)
        other.stub = server.stub()
        return other

    def call(self, method, request, seat):
        return getattr(self.stub, method)(request, metadata=bearer(self.tickets.get(seat)), timeout=30)

    def join(self, seat):
        return self.call("Join", api.JoinRequest(join=Join(entropy=os.urandom(16))), seat).entry

    def view(self, seat=0):
        return self.call("GetView", api.GetViewRequest(match_id=self.id), seat)

    def asked(self):
        return [asked.seat for asked in self.view(1).asked]

    def request(self, seat, command_id=""):
        decision = self.view(seat).decision
        action = Action(decision=decision.id, choice=self.rng.choice(decision.actions).choice)
        return api.SubmitRequest(command_id=command_id, action=action)

    def submit(self, seat, request=None):
        return self.call("Submit", request or self.request(seat), seat).entry

    def advance(self, actions):
        """Random moves, or fewer if the match ends. See `lasting`."""
        for _ in range(actions):
            if asked := self.asked():
                self.submit(asked[0])
        return self

    def resign(self, seat):
        return self.call("Resign", api.ResignRequest(), seat).entry

    def news(self, seat, after=0):
        request = api.WatchRequest(match_id=self.id, after=after, stop_at_latest=True)
        return [response.news for response in self.call("Watch", request, seat)]


class PlayStream:
    def __init__(self, table, seat, after=0, lean=False):
        self.requests = SimpleQueue()
        self.requests.put(api.PlayRequest(start=api.WatchRequest(after=after, lean=lean)))
        self.responses = table.call("Play", iter(self.requests.get, None), seat)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.requests.put(None)
        self.responses.cancel()

    def until(self, wanted):
        return next(response for response in self.responses if wanted(response))

    def submit(self, request):
        self.requests.put(api.PlayRequest(submit=request))
        return self.until(lambda response: response.HasField("answer")).answer


@contextmanager
def refused(status, reason, rule=""):
    with pytest.raises(grpc.RpcError) as caught:
        yield caught
    error = caught.value
    info = error_details_pb2.ErrorInfo()
    status_pb2.Status.FromString(dict(error.trailing_metadata())["grpc-status-details-bin"]).details[0].Unpack(info)
    assert (error.code().name, info.reason, info.metadata.get("rule", "")) == (status, reason, rule), error.details()
    assert info.domain == "matchctl"
