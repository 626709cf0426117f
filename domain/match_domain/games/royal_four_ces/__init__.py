"""Royal Four-Ces. Its rules are in docs/games/royal-four-ces.md."""

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.options import Option
from match_domain.engine.spec import GameSpec, MaterialsSpec
from match_domain.games.royal_four_ces.board import board_problems, house_board
from match_domain.games.royal_four_ces.game import RoyalFourCes
from match_domain.games.royal_four_ces.greedy import greedy

GAME = GameSpec(
    id="royal-four-ces",
    title="Royal Four-Ces",
    seat_counts=(2,),
    rules_version=1,
    options=(
        Option(
            "clashes_per_card",
            "unlimited",
            ("unlimited", "1"),
            "RF15",
            "How often a card may attack in a turn",
        ),
        Option("lock", "permanent", ("permanent", "lifts_on_death"), "RF25", "Whether a lock outlives its card"),
        Option("max_turns", "300", range(1, 2001), "RF28", "Turns, counted over both seats, before a draw"),
    ),
    game_class=RoyalFourCes,
    view=pb.View,
    greedy=greedy,
    package=__name__,
    materials=MaterialsSpec("board", "RF1", house_board, board_problems),
)

SPECS = (GAME,)
