"""The calls over Connect are those of gRPC, in JSON and in binary."""

import gzip
import json
import logging
from base64 import b64decode

import grpc
import pytest
from connectrpc.client import ConnectClientSync
from connectrpc.compat import google_protobuf_binary_codec
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.json_format import MessageToDict, ParseDict
from google.protobuf.message_factory import GetMessageClass
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from match_api.v1 import service_pb2 as api
from match_api.v1.receipts_pb2 import SignedRefusal
from match_service.application.application import ANYONE, Role
from match_service.application.organising import Organising
from match_service.grpc.server import SERVICE
from match_service.grpc.statuses import from_metadata
from match_service.web import connect
from tests.support import threaded_server as support
from tests.support.connect import MATCH_SERVICE, RefusedError, Stream, call, fetch, streamed
from tests.support.matches import played
from tests.support.processes import bearer
from tests.support.threaded_server import wait_until
from tests.support.wire import Table


def refusal(ask, *arguments, **named):
    with pytest.raises(RefusedError) as caught:
        ask(*arguments, **named)
    return caught.value


def over_grpc(server, method, credential):
    request = GetMessageClass(method.input_type)()
    try:
        ask = getattr(server.stub(), method.name)
        response = ask(iter([request]) if method.client_streaming else request, metadata=bearer(credential))
        next(response) if method.server_streaming else None
    except grpc.RpcError as error:
        return error.code().name.lower(), from_metadata(error.trailing_metadata()).reason, error.details()
    return "ok"


def over_connect(server, method, credential):
    try:
        if method.client_streaming or method.server_streaming:
            with Stream(server.web, method.name, {}, credential=credential) as stream:
                next(stream)
        else:
            call(server.web, method.name, {}, credential)
    except RefusedError as error:
        return error.code, error.reason, error.message
    return "ok"


def test_every_call_answers_each_role_as_it_does_over_grpc(hall):
    outcomes = set()
    for method in (method for method in SERVICE.methods if method.name not in ("Play", "Resign")):
        ticket = Table(hall, join=False).tickets[1]
        for credential in ("", ticket, ticket.replace(ticket.split(".")[2], "0" * 32), "token.made-up", hall.token):
            outcome = over_connect(hall, method, credential)
            assert outcome == over_grpc(hall, method, credential), method.name
            outcomes.add(outcome if outcome == "ok" else outcome[0])
    assert outcomes >= {"ok", "unauthenticated", "permission_denied", "invalid_argument", "not_found"}


def test_a_stream_in_json_has_what_grpc_sends_and_ends_with_its_match(hall):
    table = Table(hall)
    with Stream(hall.web, "Watch", {}, credential=table.tickets[1]) as stream:
        assert ParseDict(next(stream)["news"], api.News()) == table.news(1)[0]
        assert call(hall.web, "Resign", b"", table.tickets[2]) == {"entry": 4}
        assert [update["sight"]["number"] for each in stream for update in each["news"]["updates"]] == [4, 5]


def test_a_refused_action_comes_with_its_signed_refusal(hall):
    table = Table(hall)
    seat = table.asked()[0]
    stale = MessageToDict(table.request(seat))
    stale["action"]["decision"] = 1
    refused = refusal(call, hall.web, "Submit", stale, table.tickets[seat])
    assert (refused.status, refused.code, refused.reason) == (409, "aborted", "STALE_DECISION")
    detail = refused.details["match_api.v1.SignedRefusal"]
    signed = SignedRefusal.FromString(b64decode(detail["value"] + "=="))
    assert (signed.match_id, len(signed.signature)) == (table.id, 64)
    assert ParseDict(detail["debug"], SignedRefusal()) == signed


def test_the_protocols_own_client_imports_and_reads_a_log_in_binary(hall):
    def info(name, shape):
        method = SERVICE.methods_by_name[name]
        types = {"input": GetMessageClass(method.input_type), "output": GetMessageClass(method.output_type)}
        level = IdempotencyLevel.UNKNOWN
        known = MethodInfo(name=name, service_name=MATCH_SERVICE, idempotency_level=level, stream_type=shape, **types)
        return {"method": known, "headers": dict(bearer(hall.token))}

    entries = list(played("royal-four-ces"))
    parts = (api.ImportLogRequest(entries=part) for part in (entries[:5], entries[5:]))
    with ConnectClientSync(hall.web, codec=google_protobuf_binary_codec()) as client:
        match = client.execute_client_stream(request=parts, **info("ImportLog", StreamType.CLIENT_STREAM)).match
        request = api.ReadLogRequest(match_id=match.id)
        read = client.execute_server_stream(request=request, **info("ReadLog", StreamType.SERVER_STREAM))
        assert [entry for response in read for entry in response.entries] == entries
        view = client.execute_unary(request=api.GetViewRequest(match_id=match.id), **info("GetView", StreamType.UNARY))
    assert view.match.entries == len(entries)


def test_the_two_way_stream_says_what_to_use_instead(hall):
    refused = refusal(streamed, hall.web, "Play", {"start": {}})
    assert (refused.code, "Watch and Submit" in refused.message) == ("unimplemented", True)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "Failed to load JSON"),
        (b"\xff", "bytes sent"),
        (b'{"plan": {"privat": true}}', '"privat"'),
        (b'{"plan": {"seats": "two"}}', "seats"),
        (b'{"plan": {"game": "\\ud800"}}', "game"),
        (b"7", "not a CreateMatchRequest"),
        pytest.param(b"[" * 100_000, "not a CreateMatchRequest", id="deep"),
    ],
)
def test_json_that_is_not_the_request_is_refused_with_its_cause(hall, body, cause):
    refused = refusal(call, hall.web, "CreateMatch", body, hall.token)
    assert (refused.status, refused.reason) == (400, "BAD_REQUEST")
    assert cause in refused.message


def test_a_request_may_have_either_spelling_a_byte_order_mark_and_gzip(hall):
    body = gzip.compress(
        json.dumps({"plan": {"game": "rex", "clock_seconds": 9}, "commandId": "a"}).encode("utf-8-sig")
    )
    made = call(hall.web, "CreateMatch", body, hall.token, headers={"content-encoding": "gzip"})
    assert made["match"]["game"] == "rex"


def test_a_streamed_request_that_is_cut_short_is_a_bad_request(hall):
    assert refusal(streamed, hall.web, "ImportLog", b"\0\0\0\0\x09{", credential=hall.token).reason == "BAD_REQUEST"


def test_an_unknown_call_says_what_a_path_is_like(hall):
    refused = refusal(call, hall.web, "Cheat")
    assert (refused.status, "MatchService/ListGames" in refused.message) == (404, True)
    assert fetch(hall.web, f"/{MATCH_SERVICE}/ListGames").status == 405


def test_a_failure_is_logged_and_counted_and_its_text_is_not_sent(threaded_server, monkeypatch, caplog):
    async def fail(*_):
        raise KeyError("the Queen of Hearts")

    monkeypatch.setattr(Organising, "list_matches", fail)
    server = threaded_server(web=True)
    with caplog.at_level(logging.INFO):
        refused = refusal(call, server.web, "ListMatches", {}, server.token)
    assert (refused.code, refused.message) == ("internal", "The server failed. Its log has the cause.")
    assert caplog.records[-1].fields == {"method": "ListMatches", "reason": "INTERNAL", "organiser": "judge"}
    assert calls_counted(server, "ListMatches", "INTERNAL") == 1


def calls_counted(server, method, reason):
    return server.metrics.registry.get_sample_value("matchctl_calls_total", {"method": method, "reason": reason})


def test_a_client_that_leaves_ends_its_stream(threaded_server, monkeypatch):
    monkeypatch.setattr(connect, "QUIET_SECONDS", None)
    server = threaded_server(web=True)
    with Stream(server.web, "Watch", {"matchId": Table(server).id}) as stream:
        next(stream)
        assert server.application.limiter.streams == 1
    wait_until(lambda: calls_counted(server, "Watch", "CANCELLED") == 1)
    assert server.application.limiter.streams == 0


def test_a_quiet_stream_is_sent_empty_messages_and_goes_on(hall, monkeypatch):
    monkeypatch.setattr(connect, "QUIET_SECONDS", 0.01)
    table = Table(hall)
    with Stream(hall.web, "Watch", {"matchId": table.id}) as stream:
        assert next(filter(None, stream))["news"]["latest"]
        assert [next(stream), next(stream)] == [{}, {}]
        table.advance(1)
        assert next(filter(None, stream))["news"]["updates"][0]["sight"]["number"] == 4


def test_revoking_a_token_ends_its_stream(hall):
    with Stream(hall.web, "Watch", {"matchId": Table(hall).id}, credential=hall.issue_token("deputy")) as stream:
        next(stream)
        call(hall.web, "RevokeTokens", {"organiser": "deputy"}, hall.token)
        assert refusal(next, stream).reason == "BAD_CREDENTIAL"


def test_a_service_for_the_pages_has_its_roles_and_is_no_part_of_grpc(threaded_server, monkeypatch):
    file = descriptor_pb2.FileDescriptorProto(name="door.proto", package="door", dependency=[api.DESCRIPTOR.name])
    methods = file.service.add(name="Door").method
    for name in ("Knock", "Unlock", "Unwritten"):
        methods.add(name=name, input_type=".match_api.v1.GetViewRequest", output_type=".match_api.v1.JoinResponse")
    door = descriptor_pool.Default().AddSerializedFile(file.SerializeToString()).services_by_name["Door"]

    async def answer(caller, request):
        return api.JoinResponse(entry=len(request.match_id))

    routes = {"Knock": (ANYONE, answer), "Unlock": (Role.ORGANISER, answer)}
    monkeypatch.setattr(support, "add_page_services", lambda application: application.add_page_calls(door, routes))
    server = threaded_server(web=True)
    assert call(server.web, "Knock", {"matchId": "abc"}, service="door.Door") == {"entry": 3}
    assert refusal(call, server.web, "Unlock", service="door.Door").reason == "BAD_CREDENTIAL"
    assert refusal(call, server.web, "Unwritten", service="door.Door").status == 404
    with grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)]) as channel:
        assert "door.Door" not in ProtoReflectionDescriptorDatabase(channel).get_services()
        with pytest.raises(grpc.RpcError, match="UNIMPLEMENTED"):
            channel.unary_unary("/door.Door/Knock")(b"")
    with pytest.raises(ValueError, match="Knock"):
        server.application.add_page_calls(door, {"Knock": (ANYONE, answer)})
