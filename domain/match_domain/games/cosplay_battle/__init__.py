"""The cosplay card battle. Its rules are in docs/games/cosplay-battle.md."""

from dataclasses import replace
from functools import partial

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.materials import house_cards
from match_domain.engine.options import Option
from match_domain.engine.spec import DeckSpec, GameSpec, MaterialsSpec
from match_domain.games.cosplay_battle.card_checks import card_set_problems, deck_problems
from match_domain.games.cosplay_battle.card_text import card_text
from match_domain.games.cosplay_battle.cards import LARGEST_DECK
from match_domain.games.cosplay_battle.decks import copies_problems, ready_deck_problems
from match_domain.games.cosplay_battle.game import CosplayBattle
from match_domain.games.cosplay_battle.greedy import careful, greedy
from match_domain.games.cosplay_battle.versions import VERSIONS


def _materials(version: int) -> MaterialsSpec:
    house = partial(house_cards, __name__, pb.CardSet, version)
    return MaterialsSpec("card set", "CB1", house, card_set_problems, partial(card_text, VERSIONS[version]))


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
    materials=_materials(1),
    decks=DeckSpec("CB1", deck_problems),
)

_SECOND = replace(
    GAME,
    rules_version=2,
    options=(
        *GAME.options,
        Option(
            "plays", "limited", ("limited", "free"), "CB13", "Whether a turn has one Event and one Dice Roll at most"
        ),
        Option(
            "max_copies",
            str(LARGEST_DECK),
            range(1, LARGEST_DECK + 1),
            "CB1",
            f"The most copies of one Player Card or Event in a deck; {LARGEST_DECK} is no limit",
        ),
    ),
    greedy=careful,
    materials=_materials(2),
    decks=DeckSpec("CB1", deck_problems, copies_problems, ready_deck_problems),
)

SPECS = (GAME, _SECOND)
