"""A revoked token keeps nothing open."""

from queue import SimpleQueue

import pytest

from match_api.v1 import service_pb2 as api
from tests.support.matches import played
from tests.support.processes import bearer, matchctl
from tests.support.wire import Table, refused


@pytest.mark.parametrize("where", ["this replica", "another replica", "the store"])
def test_a_revoked_tokens_streams_end_and_no_others(threaded_server, where):
    server, other = threaded_server(), threaded_server()
    table, token, parts = Table(server, private=True), server.issue_token("deputy"), SimpleQueue()
    parts.put(api.ImportLogRequest(entries=played("4789")[:2]))
    importing = table.stub.ImportLog.future(iter(parts.get, None), metadata=bearer(token), timeout=20)
    revoked, kept = (
        table.stub.Watch(api.WatchRequest(match_id=table.id), metadata=bearer(one), timeout=20)
        for one in (token, server.token)
    )
    next(revoked), next(kept)
    if where == "the store":
        matchctl("token", "--revoke", "deputy", "--store", server.store)
    else:
        stub = (server if where == "this replica" else other).stub()
        assert stub.RevokeTokens(api.RevokeTokensRequest(organiser="deputy"), metadata=bearer(token)).revoked == 1
    with refused("UNAUTHENTICATED", "BAD_CREDENTIAL"):
        next(revoked)
    with refused("UNAUTHENTICATED", "BAD_CREDENTIAL"):
        importing.result()
    parts.put(None)
    table.advance(1)
    assert next(kept).news.updates[0].sight.number == 4
    kept.cancel()
