"""Friends. Its rules are in docs/games/friends.md."""

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.options import Option
from match_domain.engine.spec import DeckSpec, GameSpec, MaterialsSpec
from match_domain.games.friends.card_checks import card_set_problems, deck_problems
from match_domain.games.friends.card_text import card_text
from match_domain.games.friends.cards import house_set
from match_domain.games.friends.game import Friends
from match_domain.games.friends.greedy import greedy

GAME = GameSpec(
    id="friends",
    title="Friends",
    seat_counts=(2, 3, 4),
    rules_version=1,
    options=(Option("rounds", "3", range(3, 21), "FR16", "Rounds to play, before any for a tied lead"),),
    game_class=Friends,
    view=pb.View,
    greedy=greedy,
    package=__name__,
    materials=MaterialsSpec("card set", "FR1", house_set, card_set_problems, card_text),
    decks=DeckSpec("FR1", deck_problems),
)

SPECS = (GAME,)
