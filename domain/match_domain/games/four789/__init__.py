"""4789. Its rules are in docs/games/4789.md."""

from dataclasses import replace

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.options import Option, with_defaults
from match_domain.engine.spec import GameSpec
from match_domain.games.four789.game import Four789
from match_domain.games.four789.greedy import greedy, greedy_v2

GAME = GameSpec(
    id="4789",
    title="4789",
    seat_counts=(2,),
    rules_version=1,
    options=(
        Option("depth", "3", ("3", "4", "5"), "SV2", "Rows in the field"),
        Option("sevens_per_turn", "1", ("1", "2"), "SV8", "The Sevens' reinforcements from turn 3 on"),
        Option(
            "siege",
            "front_row",
            ("front_row", "any_range"),
            "SV16",
            "From where winning Royals damage the wall",
        ),
        Option("max_turns", "30", range(1, 201), "SV31", "Turns that the Sevens must hold out"),
    ),
    game_class=Four789,
    view=pb.View,
    greedy=greedy,
    package=__name__,
)

SPECS = (
    GAME,
    replace(
        GAME, rules_version=2, options=with_defaults(GAME.options, depth="4", sevens_per_turn="2"), greedy=greedy_v2
    ),
)
