"""The chain's test vector, as the log format page prints it."""

import re

from google.protobuf import json_format

from match_api.v1.log_pb2 import Entry
from match_domain.log.chain import Chain, encode, viewer_salt
from match_domain.log.keys import fingerprint
from tests.support.matches import KEY
from tests.support.paths import ROOT

PAGE = (ROOT / "docs" / "log-format.md").read_text().partition("The chain, for the body below")[2]


def test_the_page_and_the_code_agree():
    entry = json_format.Parse(re.search(r"```json\n(.*)\n", PAGE)[1], Entry())
    body, entry.salt = encode(entry), bytes(range(16))
    chain = Chain()
    chain.match_id, chain.seats = "0123456789abcdef", 2
    sealed = chain.seal(entry, KEY)
    sights = map(encode, sealed.sights[:2])
    values = [body, *sights, viewer_salt(entry.salt, 1), *sealed.digests, entry.hash, KEY.public]
    expected = [*(value.hex() for value in values), fingerprint(KEY.public), entry.signature.hex()]
    assert re.findall(r"\| `([0-9a-f]{32,})` \|", PAGE) == expected
