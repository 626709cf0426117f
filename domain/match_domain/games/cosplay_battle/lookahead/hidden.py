"""Invents what a viewer lacks of a seat: its deck list, its hand and piles, its face-down cards and its choice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.decks import spelled_out
from match_domain.engine.game import Game, GameSetup
from match_domain.engine.lookahead import FillIn
from match_domain.engine.pile import Pile
from match_domain.games.cosplay_battle.decks import LIMITED_KINDS, deck_list, max_copies
from match_domain.games.cosplay_battle.lookahead.memory import Holding, Member, Memory, memories
from match_domain.games.cosplay_battle.state import Phase, State

# At meeting all the holdings with one list, where they leave a choice of cards.
_ATTEMPTS = 20


def guesser(game: Game[State], setup: GameSetup, viewer: int, sent: Iterable[Message]) -> FillIn[State]:
    known = game.state
    hidden = [seat for seat, listed in known.deck_lists.items() if not listed.cards]
    guessers = [_SeatGuesser(known, setup, seat, memory) for seat, memory in memories(known, hidden, sent).items()]

    def fill_in(state: State, rng: Random) -> None:
        for one in guessers:
            one.fill_in(state, rng)

    return fill_in


class _SeatGuesser:
    """It takes the seat to play a ready deck for as long as one agrees with all that was seen."""

    def __init__(self, known: State, setup: GameSetup, seat: int, memory: Memory) -> None:
        self._cards, self._seat, self._memory = known.cards, seat, memory
        self._listed, self._limit = known.deck_lists[seat], max_copies(setup.options)
        self._seen_players: Counter[str] = Counter()
        for line_up in memory.line_ups:
            self._seen_players |= Counter(member.card for member in line_up if member.card)
        self._seen_actions: Counter[str] = Counter()
        for holding in memory.holdings:
            if not holding.doubtful:
                self._seen_actions |= holding.cards
        self._holdings = [one for one in reversed(memory.holdings) if _shortfall(one, self._seen_actions) > 0]
        self._usual = deck_list(setup.materials, seat, {}, self._limit)
        self._ready = self._fitting([self._usual]) or self._fitting(
            spelled_out(deck.cards) for deck in setup.materials.decks
        )

    def fill_in(self, state: State, rng: Random) -> None:
        side = state.sides[self._seat]
        players, actions = rng.choice(self._ready) if self._ready else (self._players(rng), self._actions(rng))
        state.deck_lists[self._seat] = self._listed._replace(cards=tuple(sorted([*players, *actions.elements()])))
        self._deal_players(state, players, rng)
        side.hand, side.deck = self._hand_and_deck(actions, len(side.deck), rng)
        if side.chosen == 0:
            side.chosen = rng.choice(side.living())

    def _deal_players(self, state: State, players: list[str], rng: Random) -> None:
        side, line_up = state.sides[self._seat], self._memory.line_ups[-1]
        dealt = self._seated(line_up, rng.sample(players, len(players)))
        pile = players.copy()
        for slot, card in zip(side.team.values(), dealt, strict=False):
            slot.card = card
            pile.remove(card)
        if state.phase is Phase.REPLACING and state.turn.seat == self._seat:
            state.turn.drawn = pile.pop(rng.randrange(len(pile)))
        side.player_pile = Pile(pile)

    def _hand_and_deck(self, actions: Counter[str], deck_size: int, rng: Random) -> tuple[Pile[str], Pile[str]]:
        """After a restock, the deck holds only cards that were restocked."""
        unseen, restocked = actions - self._memory.open, self._memory.restocked
        deck = rng.sample(sorted((unseen & restocked if restocked else unseen).elements()), deck_size)
        return Pile((unseen - Counter(deck)).elements()), Pile(deck)

    def _seated(self, line_up: Sequence[Member], players: Sequence[str]) -> list[str]:
        """A card for each member, the first of these that will do; or none at all, if some member would lack one."""
        left, seated = list(players), [member.card or "" for member in line_up]
        for card in filter(None, seated):
            left.remove(card)
        for place in sorted(range(len(line_up)), key=lambda place: -line_up[place].survived):
            if not seated[place]:
                seated[place] = next((card for card in left if self._cards[card].hp > line_up[place].survived), "")
                if not seated[place]:
                    return []
                left.remove(seated[place])
        return seated

    def _can_field(self, players: Sequence[str]) -> bool:
        return all(self._seated(line_up, players) for line_up in self._memory.line_ups)

    def _fitting(self, decks: Iterable[list[str]]) -> list[tuple[list[str], Counter[str]]]:
        """The Player Cards and the Action Cards of each deck that agrees."""
        fitting = []
        for deck in decks:
            players = [name for name in deck if self._cards[name].kind == pb.CARD_KIND_PLAYER]
            actions = Counter(name for name in deck if self._cards[name].kind != pb.CARD_KIND_PLAYER)
            if (
                (len(players), actions.total()) == (self._listed.player_cards, self._listed.action_cards)
                and self._seen_players <= Counter(players)
                and self._seen_actions <= actions
                and self._can_field(players)
                and all(_shortfall(holding, actions) <= 0 for holding in self._holdings)
            ):
                fitting.append((players, actions))
        return fitting

    def _players(self, rng: Random) -> list[str]:
        """Cards by lot, but as many of the set's toughest as it takes to have survived what the team did."""
        names = [name for name, card in self._cards.by_name.items() if card.kind == pb.CARD_KIND_PLAYER]
        sure, size = self._seen_players.copy(), self._listed.player_cards
        while True:
            players = sorted(self._topped_up(sure, size, dict.fromkeys(names, 1), rng).elements())
            if sure.total() == size or self._can_field(players):
                return players
            allowed = (name for name in names if self._has_room(sure, name))
            sure[max(allowed, key=lambda name: self._cards[name].hp)] += 1

    def _actions(self, rng: Random) -> Counter[str]:
        """Cards by lot, with more of those that were seen and of those in the seat's ready deck."""
        size = self._listed.action_cards
        for _ in range(_ATTEMPTS):
            sure = self._seen_actions.copy()
            # The latest comes first and so is always met, which the deal relies on.
            for holding in self._holdings:
                self._meet(holding, sure, rng)
            if all(_shortfall(holding, sure) <= 0 for holding in self._holdings):
                break
        usual = Counter(self._usual)
        weights = {
            name: 1 + 2 * usual[name] + 4 * sure[name]
            for name, card in self._cards.by_name.items()
            if card.kind != pb.CARD_KIND_PLAYER
        }
        return self._topped_up(sure, size, weights, rng)

    def _meet(self, holding: Holding, sure: Counter[str], rng: Random) -> None:
        for _ in range(min(_shortfall(holding, sure), self._listed.action_cards - sure.total())):
            sure[rng.choice([name for name in (holding.cards - sure).elements() if self._has_room(sure, name)])] += 1

    def _topped_up(self, sure: Counter[str], size: int, weights: dict[str, int], rng: Random) -> Counter[str]:
        cards = sure.copy()
        while missing := size - cards.total():
            names = [name for name in weights if self._has_room(cards, name)]
            for name in rng.choices(names, [weights[name] for name in names], k=missing):
                cards[name] += self._has_room(cards, name)
        return cards

    def _has_room(self, cards: Counter[str], name: str) -> bool:
        return cards[name] < self._limit or self._cards[name].kind not in LIMITED_KINDS


def _shortfall(holding: Holding, actions: Counter[str]) -> int:
    """How many more cards a list needs before it agrees with a holding."""
    return (holding.cards - actions).total() - holding.doubtful
