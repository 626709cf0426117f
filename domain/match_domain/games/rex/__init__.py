"""Rex. Its rules are in docs/games/rex.md."""

from dataclasses import replace
from functools import partial

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.materials import house_cards
from match_domain.engine.options import Option, with_defaults
from match_domain.engine.spec import GameSpec, MaterialsSpec
from match_domain.games.rex.card_checks import card_set_problems
from match_domain.games.rex.card_text import card_text
from match_domain.games.rex.game import Rex
from match_domain.games.rex.greedy import greedy, greedy_v2


def _materials(version: int) -> MaterialsSpec:
    house = partial(house_cards, __name__, pb.CardSet, version)
    return MaterialsSpec("card set", "RX24", house, card_set_problems, card_text)


GAME = GameSpec(
    id="rex",
    title="Rex",
    seat_counts=(4,),
    rules_version=1,
    options=(
        Option("start_hp", "80", range(1, 1000), "RX1", "Each seat's HP at the start"),
        Option(
            "interfere",
            "after_active_spell",
            ("after_active_spell", "always"),
            "RX8",
            "When the other seats may cast spells",
        ),
        Option("heal_between_rounds", "none", ("none", "full"), "RX12", "Healing after a monster round"),
        Option("losing_bids", "lost", ("lost", "refunded"), "RX15", "What becomes of outbid gold"),
        Option("upgrades_to_complete", "3", range(1, 11), "RX19", "Upgrades that complete a piece of gear"),
        Option("pvp_delay", "2", range(11), "RX19", "Monster rounds after gear is first completed"),
        # A round brings at most 16 gold, so 30 keep every list of bids within 500.
        Option("max_pve_rounds", "10", range(1, 31), "RX19", "Monster rounds before PvP begins anyway"),
        Option("max_turns", "600", range(1, 2001), "RX23", "Turns, counted over all seats, before a draw"),
    ),
    game_class=Rex,
    view=pb.View,
    greedy=greedy,
    package=__name__,
    materials=_materials(1),
)

SPECS = (
    GAME,
    replace(
        GAME,
        rules_version=2,
        seat_counts=(4, 3),
        options=with_defaults(GAME.options, upgrades_to_complete="2"),
        greedy=greedy_v2,
        materials=_materials(2),
    ),
)
