"""Which seats a process counts as connected."""

from queue import SimpleQueue

from match_api.v1 import service_pb2 as api
from tests.support.processes import bearer
from tests.support.threaded_server import wait_until


def test_a_seat_is_connected_while_it_has_a_stream_open_and_only_to_that_process(threaded_server):
    server, replica = threaded_server(), threaded_server()
    created = server.organiser.create_match("royal-four-ces")
    match, tickets = created.match, created.tickets
    stub, connected = server.stub(), server.application.matches.connected

    def watching(credential):
        responses = stub.Watch(api.WatchRequest(match_id=match.id), metadata=bearer(credential))
        next(responses)
        return responses

    onlookers = [watching(""), watching(server.token)]
    assert connected(match.id) == set()

    first, second = watching(tickets[0]), watching(tickets[0])
    requests = SimpleQueue()
    requests.put(api.PlayRequest(start=api.WatchRequest()))
    playing = stub.Play(iter(requests.get, None), metadata=bearer(tickets[1]))
    next(playing)
    assert connected(match.id) == {1, 2}
    assert replica.application.matches.connected(match.id) == set()

    first.cancel()
    playing.cancel()
    requests.put(None)
    wait_until(lambda: server.application.limiter.streams == len(onlookers) + 1)
    assert connected(match.id) == {1}
    second.cancel()
    wait_until(lambda: not connected(match.id))
