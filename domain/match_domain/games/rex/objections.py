"""Says which rule stands against an action that is not legal. It reads nothing that the seat cannot see."""

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.errors import MatchError, illegal, quoted
from match_domain.engine.hands import not_held
from match_domain.engine.text import either
from match_domain.games.rex import auctions, trades
from match_domain.games.rex.card_text import card_text
from match_domain.games.rex.state import State

_REMINDERS = {
    "weapon": ("RX2", "A weapon must be picked first."),
    "armour": ("RX2", "An armour must be picked first."),
    "turn": ("RX5", "In its turn a seat fights one exchange, and may propose trades before it."),
    "spell": ("RX8", "The dice are rolled: cast one spell, or decline."),
    "trade_cards": ("RX13", "Choose the cards to give, even if none, or decline the trade."),
    "terms": ("RX13", "State the gold to give, even if 0, or decline the trade."),
    "confirm": ("RX13", "Both sides are stated: confirm the trade, or decline it."),
    "bid": ("RX16", "A lot is open: bid on it, or pass."),
    "upgrade": ("RX18", "The upgrade just bought must go on the weapon or the armour."),
    "curse": ("RX21", "A dead seat plays curses on its killer, or declines."),
}


def objection(state: State, seat: int, question: str, action: Message) -> MatchError:
    mat = state.mats[seat]
    match question, action:
        case "weapon" | "armour", pb.PickGear(card=card):
            left = ", ".join(state.draft[state.picks[0][1]])
            return illegal("RX2", f"{quoted(card)} is not among the {question}s on the table: {left}.")
        case "turn", pb.PassUp() | pb.Fight() if state.pvp:
            rivals = either(f"seat {other}" for other in state.living if other != seat)
            return illegal("RX20", f"In PvP the seat in turn must fight {rivals}.")
        case "turn", pb.PassUp():
            return illegal("RX5", "A seat that still has monsters must fight one of them.")
        case "turn", pb.Fight(opponent=opponent):
            return _against_fight(state, seat, opponent)
        case "turn", pb.ProposeTrade() if state.offers_made >= trades.OFFERS_A_TURN:
            return illegal("RX13", "A seat may propose only two trades in a turn.")
        case "turn", pb.ProposeTrade():
            return illegal("RX13", "A trade needs another living seat as its partner.")
        case _, pb.ProposeTrade():
            return illegal("RX13", "A seat proposes a trade in its own turn, before the roll, one at a time.")
        case "trade_cards", pb.OfferCards():
            step = ", ".join(trades.cards_of_step(state))
            return illegal("RX13", f"Name only these cards of the seat's own, in this order: {step}.")
        case "terms", pb.StateTerms():
            return illegal("RX13", f"This seat can give 0 to {mat.gold} gold.")
        case "spell", pb.CastSpell(card=card):
            return _unplayable(state, seat, card, pb.CARD_KIND_SPELL, "RX8") or _against_target(state, card)
        case "curse", pb.PlayCurse(card=card) if refusal := _unplayable(state, seat, card, pb.CARD_KIND_CURSE, "RX21"):
            return refusal
        case _, pb.PlayCurse():
            return illegal("RX21", "Only a seat that another has just killed can play a curse.")
        case "turn", pb.CastSpell():
            return illegal("RX8", "Spells are cast after the dice. Choose whom to fight first.")
        case "bid", pb.Bid():
            least, most = state.auction.high_bid + 1, auctions.bid_limit(state, seat)
            return illegal("RX16", f"This seat's bid must be at least {least} and at most {most}.")
    return illegal(*_REMINDERS[question])


def _against_fight(state: State, seat: int, opponent: pb.Fighter) -> MatchError:
    if opponent.seat:
        return illegal("RX19", f"Seats fight monsters until PvP begins, by round {state.pvp_round}.")
    if opponent.monster in state.monsters:
        return illegal("RX11", "A seat may invade only once it has cleared its own monsters.")
    numbers = ", ".join(map(str, state.monsters_of(seat) or state.monsters))
    return illegal("RX5", f"No monster {opponent.monster} is alive. This seat can fight: {numbers}.")


def _unplayable(state: State, seat: int, card: str, kind: pb.CardKind.ValueType, rule: str) -> MatchError | None:
    if refusal := not_held(state.mats[seat].hand, card, rule):
        return refusal
    if state.cards[card].kind == kind:
        return None
    if kind == pb.CARD_KIND_SPELL:
        return illegal("RX21", f"{quoted(card)} is a curse, which a seat plays only when it is killed.")
    return illegal("RX21", f"{quoted(card)} is a spell, and the dead play only curses.")


def _against_target(state: State, name: str) -> MatchError:
    card = state.cards[name]
    rule = "RX9" if card.effect.kind == pb.EFFECT_KIND_INSTANT_KILL else "RX8"
    return illegal(rule, f"{quoted(name)} cannot be cast on that target in this exchange. {card_text(card)}")
