"""The cosplay card battle. Its rules are in docs/games/cosplay-battle.md."""

from functools import partial

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.materials import house_cards
from match_domain.engine.options import Option
from match_domain.engine.spec import DeckSpec, GameSpec, MaterialsSpec
from match_domain.games.cosplay_battle.card_checks import card_set_problems, deck_problems
from match_domain.games.cosplay_battle.card_text import card_text
from match_domain.games.cosplay_battle.game import CosplayBattle
from match_domain.games.cosplay_battle.greedy import greedy

GAME = GameSpec(
    id="cosplay-battle",
    title="Cosplay Battle",
    seat_counts=(2,),
    rules_version=1,
    options=(
        Option("costs", "stay", ("stay", "consumed"), "CB5", "Whether attached cards outlast their use"),
        Option("best_of", "1", ("1", "3"), "CB23", "The most rounds that a match has"),
        Option("max_turns", "200", range(1, 2001), "CB22", "Turns of a round, over both seats, before HP decide"),
    ),
    game_class=CosplayBattle,
    view=pb.View,
    greedy=greedy,
    package=__name__,
    materials=MaterialsSpec(
        "card set", "CB1", partial(house_cards, __name__, pb.CardSet), card_set_problems, card_text
    ),
    decks=DeckSpec("CB1", deck_problems),
)

SPECS = (GAME,)
