"""Old logs are audited by these procedures, so what they give can never change."""

import re
from pathlib import Path

from match_domain.tournament.pairing import by_lot, pair_pods, pair_round_robin, pair_swiss
from match_domain.tournament.pairing.lots import pair_lot, player_lot
from tests.domain.tournament.pairing.fields import KEY, fresh, having_met

PAGE = Path(__file__).parents[4] / "docs" / "pairing.md"


def test_the_specifications_vectors():
    def tables(pairing):
        return " ".join("-".join(map(str, table)) for table in pairing.tables)

    rows = re.findall(r"(?m)^\|.*\| (`.*`) \|$", PAGE.read_text(encoding="utf-8").split("## Test vectors")[1])
    swiss = pair_swiss(fresh(7), KEY)
    assert re.findall("`(.*?)`", " ".join(rows)) == [
        KEY.hex(),
        player_lot(KEY, 1).hex(),
        str(pair_lot(KEY, 1, 2)),
        " ".join(map(str, by_lot(range(1, 9), KEY))),
        tables(swiss),
        str(*swiss.byes),
        tables(pair_pods(having_met(fresh(9), [(1, 2, 3), (4, 5, 6), (7, 8, 9)]), KEY, (3,))),
        tables(pair_round_robin(range(1, 7), range(1, 7), 2, KEY)),
    ]
