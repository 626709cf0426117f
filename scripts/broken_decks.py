"""Searches the cosplay battle's house set for a deck that wins before its opponent's third turn.

It tries random decks, then keeps the best and varies them. The best of all play fresh matches, since a few lucky ones
may have put them there. It exits with 1 if one of them wins that early in more than 5%.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from match_api.cards.v1.deck_pb2 import Copies, Deck
from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_api.v1.log_pb2 import Setting
from match_domain.engine.chance import Chance
from match_domain.engine.decks import deck_problems
from match_domain.engine.errors import MatchError
from match_domain.engine.game import GameSetup, other
from match_domain.engine.options import option_values
from match_domain.engine.spec import GameSpec
from match_domain.games import find_game, newest_game
from match_domain.games.cosplay_battle.cards import LARGEST_DECK, SMALLEST_DECK
from match_domain.games.cosplay_battle.game import CosplayBattle
from match_domain.games.cosplay_battle.greedy import careful
from match_domain.games.cosplay_battle.state import TEAM_SIZE

GAME = "cosplay-battle"
ALLOWED_SHARE = 0.05
# The share of the candidates that are random. Each of the rest varies one of the best so far.
RANDOM_SHARE = 0.4
KEPT = 5

# One name for each card, sorted.
Cards = tuple[str, ...]


class Trial(NamedTuple):
    """How a deck did. Trials sort from the worst to the best."""

    early_wins: float
    # The share of the opposing team's HP that was gone. It leads the search while no deck wins early.
    damage: float
    cards: Cards


class _Dice(Chance):
    def __init__(self, rng: Random) -> None:
        super().__init__()
        self._rng = rng

    def _pick(self, purpose: str, outcomes: Sequence[object]) -> int:
        return self._rng.randrange(len(outcomes))


class Search:
    def __init__(self, spec: GameSpec, seed: int, settings: Sequence[Setting] = ()) -> None:
        assert spec.materials is not None
        house = spec.materials.house()
        assert isinstance(house, pb.CardSet)
        self._spec, self._house, self._rng = spec, house, Random(seed)
        self._setup = GameSetup(2, option_values(spec.options, settings), house, spec.rules_version)
        self._players = [card.name for card in house.cards if card.kind == pb.CARD_KIND_PLAYER]
        self._actions = [card.name for card in house.cards if card.kind != pb.CARD_KIND_PLAYER]

    def run(self, candidates: int, matches: int, final_matches: int) -> list[Trial]:
        """The best decks, the very best first, as they did in their fresh matches."""
        trials: dict[Cards, Trial] = {}
        while len(trials) < candidates:
            if len(trials) < candidates * RANDOM_SHARE:
                cards = self._random_deck()
            else:
                cards = self._varied(self._rng.choice(sorted(trials.values())[-KEPT:]).cards)
            if cards not in trials and not deck_problems(self._spec, self._house, _deck(cards), self._setup.options):
                trials[cards] = self.trial(cards, matches)
        return sorted((self.trial(one.cards, final_matches) for one in sorted(trials.values())[-KEPT:]), reverse=True)

    def trial(self, cards: Cards, matches: int) -> Trial:
        """The deck takes each seat in turn, so it meets both ready decks."""
        results = [self._opening_turns(_deck(cards), 1 + number % 2) for number in range(matches)]
        return Trial(fmean(won for won, _ in results), fmean(damage for _, damage in results), cards)

    def _opening_turns(self, deck: Deck, seat: int) -> tuple[bool, float]:
        """Play until the opponent's third turn, and say whether the deck has won, and how much damage it has done."""
        game = CosplayBattle(self._setup)
        game.chance, state = _Dice(self._rng), game.state
        game.start({seat: deck})
        # A seat's third turn is the round's fifth or sixth.
        while game.result is None and not (state.turn.number >= 5 and state.turn.seat != seat):
            asked = min(game.questions())
            # Whatever the version, this is the bot that stops short of felling its own team, and runs out to win.
            game.act(asked, careful(game, asked, game.legal_actions(asked), self._rng), "")
        team = state.sides[other(seat)].team.values()
        damage = 1 - sum(map(state.hp, team)) / sum(state.cards[slot.known].hp for slot in team)
        return game.result is not None and list(game.result.winners) == [seat], damage

    def _random_deck(self) -> Cards:
        """Few different cards, as a deck that does one thing has. One in four may be nearly all Player Cards."""
        rng = self._rng
        size = rng.randint(SMALLEST_DECK, LARGEST_DECK)
        players = min(size, rng.randint(TEAM_SIZE, LARGEST_DECK if rng.random() < 0.25 else 2 * TEAM_SIZE))
        return tuple(sorted(self._some(self._players, players) + self._some(self._actions, size - players)))

    def _some(self, names: list[str], count: int) -> list[str]:
        kinds = self._rng.sample(names, self._rng.choice((1, 1, 2, 3, 4, len(names))))
        return self._rng.choices(kinds, [self._rng.random() for _ in kinds], k=count)

    def _varied(self, cards: Cards) -> Cards:
        """Some or all copies of one card give way to another card, or to none."""
        rng, counts = self._rng, Counter(cards)
        old = rng.choice(list(counts))
        moved = rng.choice((counts[old], rng.randint(1, counts[old])))
        counts[old] -= moved
        if rng.random() < 0.9:
            alike = self._players if old in self._players else self._actions
            counts[rng.choice(alike if rng.random() < 0.7 else list(counts))] += moved
        return tuple(sorted(counts.elements()))


def _deck(cards: Cards) -> Deck:
    return Deck(cards=[Copies(card=name, count=count) for name, count in Counter(cards).items()])


def _count(typed: str) -> int:
    if not typed.isdecimal() or not int(typed):
        raise argparse.ArgumentTypeError(f"takes a whole number from 1 on, not {typed!r}")
    return int(typed)


def main(words: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules-version", type=_count, default=newest_game(GAME).rules_version)
    parser.add_argument("--plays", choices=("limited", "free"), help="the option of that name, from version 2 on")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--candidates", type=_count, default=400, help="how many decks to try")
    parser.add_argument("--matches", type=_count, default=10, help="for each candidate")
    parser.add_argument("--final-matches", type=_count, default=200, help=f"for each of the best {KEPT}")
    given = parser.parse_args(words)
    settings = [Setting(name="plays", value=given.plays)] if given.plays else []
    try:
        search = Search(find_game(GAME, given.rules_version), given.seed, settings)
    except MatchError as error:
        parser.error(str(error))
    best = search.run(given.candidates, given.matches, given.final_matches)
    print("early wins  damage  deck")
    for trial in best:
        listed = ", ".join(f"{count} {name}" for name, count in Counter(trial.cards).most_common())
        print(f"{trial.early_wins:10.1%}  {trial.damage:6.0%}  {listed}")
    broken = best[0].early_wins > ALLOWED_SHARE
    print(f"Version {given.rules_version}, {given.candidates} decks: {'a' if broken else 'no'} broken deck was found.")
    return int(broken)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
