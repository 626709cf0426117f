"""What gRPC adds to the calls: health, reflection, statuses and a port."""

from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from match_api.v1 import service_pb2 as api
from match_service.application.statuses import STATUS_CODES
from tests.support.processes import spawn
from tests.support.wire import refused


def test_health_and_reflection_answer(server):
    for service in ("", "match_api.v1.MatchService"):
        reply = health_pb2_grpc.HealthStub(server.channel()).Check(health_pb2.HealthCheckRequest(service=service))
        assert reply.status == reply.SERVING
    reflected = ProtoReflectionDescriptorDatabase(server.channel())
    assert "match_api.v1.MatchService" in reflected.get_services()
    assert reflected.FindFileContainingSymbol("match_api.royal_four_ces.v1.FieldClash").name.endswith(".proto")


def test_every_reason_has_a_status():
    assert set(STATUS_CODES) == set(api.Reason.values()) - {api.REASON_UNSPECIFIED}


def test_a_second_server_cannot_take_the_same_port(server):
    second = spawn("serve", "--listen", server.address)
    assert "the port is taken" in second.communicate(timeout=60)[1]
    assert second.returncode == 2


def test_bytes_that_are_no_message_are_a_bad_request(server):
    with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
        server.channel().unary_unary("/match_api.v1.MatchService/GetView")(b"\xff\xff\xff")
