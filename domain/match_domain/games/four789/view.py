"""A viewer's state as the typed message that clients get."""

from collections.abc import Iterable

from match_api.cards.v1.playing_card_pb2 import PlayingCard
from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.playing_cards import SUITS, Card
from match_domain.games.four789.state import State


def _shown(cards: Iterable[Card]) -> list[PlayingCard]:
    return [card.shown for card in cards]


def view(state: State) -> pb.View:
    message = pb.View(
        depth=state.rules.depth,
        turn=state.turn,
        units=[pb.Unit(cell=cell, card=card.shown) for cell, card in sorted(state.units.items())],
        mustered=[pb.Unit(cell=cell, card=card.shown if card else None) for cell, card in state.mustered.items()],
        engagements=[engagement.shown for engagement in state.engagements],
        held=sorted(state.held),
        moved=sorted(state.moved),
        nines_allowed=state.nines_allowed,
        deck=_shown(state.deck.known),
        discards=_shown(state.discards.known),
    )
    for lane, stack in state.wall.items():
        message.battlements.add(
            lane=lane,
            units=_shown(stack),
            destroyed=lane in state.destroyed,
            damaged=lane in state.damaged,
            spared=lane in state.spared,
        )
    for seat, side in state.sides.items():
        message.sides.add(
            seat=seat,
            supply=_shown(side.supply.known),
            lost=_shown(side.lost.known),
            commander=side.commander.shown if side.commander else None,
            spies=_shown(side.spies),
            effects=filter(side.has, SUITS),
            redraws=side.redraws,
            dealt=_shown(side.dealt),
            returned=_shown(side.returned),
            due=side.due,
        )
    return message
