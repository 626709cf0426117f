"""A response that is joined from bytes, and need never be a message on its way to a socket."""

from typing import NamedTuple

from match_api.v1.service_pb2 import PlayResponse


class EncodedPlayResponse(NamedTuple):
    content: bytes
    # The last entry that its stream has been given.
    reached: int

    def decoded(self) -> PlayResponse:
        return PlayResponse.FromString(self.content)
