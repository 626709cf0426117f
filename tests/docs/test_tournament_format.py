"""The page's test vectors, worked out from its formulas and by the product, and its list of caveats."""

import hmac
import re
from hashlib import sha256

from google.protobuf import json_format

from match_api.cards.v1.deck_pb2 import Copies, Deck
from match_api.v1.tournament_log_pb2 import TournamentEntry, TournamentEvent
from match_domain.tournament.audit.caveats import CAVEATS
from match_domain.tournament.chain import deck_digest, seed_commitment, sign
from match_domain.tournament.pairing import round_key
from match_domain.tournament.table import match_id_for
from tests.support.matches import KEY
from tests.support.paths import ROOT

PAGE = (ROOT / "docs" / "tournament-format.md").read_text()
SEED = bytes(range(32))


def section(title):
    return PAGE.partition(f"# {title}\n")[2].partition("\n#")[0]


def vectors():
    entry = json_format.Parse(re.search(r"```json\n(.*)\n", section("Test vectors"))[1], TournamentEntry())
    body = entry.SerializeToString()
    sign(entry, "0123456789abcdef", KEY)
    return {
        "`encode(body)`": body.hex(),
        "hash": entry.hash.hex(),
        "signature": entry.signature.hex(),
        "commitment": seed_commitment(SEED).hex(),
        "key of round 2": round_key(SEED, 2).hex(),
        "match id of table 3, game 2, had this entry paired it": match_id_for(entry.hash, 3, 2),
        "digest of a deck of two cards called `A`, for player 2 in entry 7": deck_digest(
            SEED, 7, 2, Deck(cards=[Copies(card="A", count=2)])
        ).hex(),
    }


def test_the_vectors_are_the_products():
    assert dict(re.findall(r"^\| (.+) \| `(\w+)` \|$", section("Test vectors"), re.MULTILINE)) == vectors()


def test_the_decks_digest_follows_from_the_formula():
    salt = hmac.digest(SEED, b"matchctl/1/tournament/deck-salt\0\0\0\0\x07\0\0\0\x02", "sha256")[:16]
    assert sha256(b"matchctl/1/tournament/deck\0" + salt + b"\x12\x05\x0a\x01A\x10\x02").hexdigest() in PAGE


def test_every_event_and_caveat_is_on_the_page():
    def first_cells(title):
        return set(re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", section(title), re.MULTILINE))))

    assert first_cells("Events") == set(TournamentEvent.DESCRIPTOR.fields_by_name)
    assert first_cells("Caveats") - {"kind"} == set(CAVEATS)
