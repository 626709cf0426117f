"""`matchctl audit T`, on what a real server has written."""

from contextlib import closing

import pytest

from match_domain.games import find_game
from match_service.runtime.tournaments import table_matches
from matchctl.client.remote import Remote
from matchctl.commands.context import CommandContext
from tests.support.cups import Desk
from tests.support.processes import matchctl


@pytest.fixture
def desk(server):
    with closing(Remote(server.address)) as transport:
        yield Desk(transport, server.token)


def test_a_tournament_is_audited_by_its_name_id_or_prefix_and_a_match_by_its_own(desk, server):
    deck = find_game("cosplay-battle").materials.house().decks[1]
    cup = desk.cup(0, "cosplay-battle", name="Audited Cup 2.0", rounds=1)
    cup.add({"name": "Amber", "deck": deck}, "Indigo", "Olive", "Rust", "Sage", "Teal")
    cup.pair((1, 2), (3, 4), (5, 6))
    cup.report(2, 3)
    cup.record(reason="Late", penalty_given={"player": 5, "kind": "PENALTY_KIND_MATCH_LOSS"})
    first = cup.match_of(1)
    cup.rule(first, rewind={"at": 1})
    cup.join(1, deck=cup.place(1).deck)
    cup.join(2)

    def audit(name, code):
        return matchctl("audit", name, "--json", env=server.env, code=code).records

    running, *matches = audit("audited cup 2.0", 3)
    assert (running["id"], running["faults"], len(matches)) == (cup.id, [], 4)
    cup.resign(2)
    cup.record(closed={})
    (closed,) = audit(cup.id[:10], 0)
    assert (closed["matches"]["clean"], closed["reported"]) == (4, 1)
    assert {"name": "decks", "status": "passed"}.items() <= closed["checks"][-1].items()
    kinds = {caveat["kind"] for caveat in closed["caveats"]}
    assert ({"rewind", "penalty", "own_pairing"} <= kinds, "ruling" in kinds) == (True, False)
    assert "type" not in audit(first, 0)[0]
    assert matchctl("audit", cup.id, "--json", env=server.local).record["key_known_from"] == "own"
    assert "no match" in matchctl("audit", "Autumn Cup", env=server.env, code=2).err.lower()


def test_a_clock_that_is_behind_the_pairing_makes_no_fault(monkeypatch):
    an_hour_ago = table_matches.now() - 3_600_000
    monkeypatch.setattr(table_matches, "now", lambda: an_hour_ago)
    with CommandContext("", "", as_json=False) as context:
        cup = Desk(context.source.local).cup(2, rounds=1)
        cup.pair()
        cup.resign(1)
        cup.record(closed={})
    matchctl("audit", cup.id)
