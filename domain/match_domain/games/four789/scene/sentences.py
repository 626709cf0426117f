"""Each event as a sentence. The state is as it was before the event."""

from collections.abc import Mapping, Sequence

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.playing_cards import KING, TEN
from match_domain.games.four789.dealing import STRENGTH, spades_cards
from match_domain.games.four789.lanes import lane_of
from match_domain.games.four789.losses import BATTLEMENTS_TO_DESTROY, KINGS_TO_SLAY
from match_domain.games.four789.reinforcing import may_muster
from match_domain.games.four789.scene.words import battlements, named, shielded, target, units_on, with_effect
from match_domain.games.four789.state import ROYALS, SEVENS, Phase, State
from match_domain.scenes.parts import Line, Weight, counted, listed, short


def tell(state: State, names: Mapping[int, str], event: Message) -> Line:
    royals, sevens = names[ROYALS], names[SEVENS]
    match event:
        case pb.TurnBegan(turn=1):
            return Line(f"{royals} leads the Royals and {sevens} the Sevens. Turn 1 begins.")
        case pb.TurnBegan():
            return Line(f"Turn {event.turn}", Weight.HEADING)
        case pb.UnitMustered():
            placed = f"{named(event.card)} on {event.cell}"
            return Line(f"{royals} musters, face down, {placed}.", thread="muster", more=f", {placed}")
        case pb.MusterEnded() if may_muster(state):
            return Line(f"{royals} {'ends the muster there' if state.mustered else 'musters no unit'}.")
        case pb.MusterEnded() if state.mustered:
            return Line(f"{royals}'s muster is complete.", Weight.STEP)
        case pb.MusterEnded():
            return Line(f"{royals} lacks the room or the units to muster any.")
        case pb.BattlementReinforced():
            placed = f"{named(event.card)} on battlement {event.battlement}"
            return Line(f"{sevens} puts {placed}.", thread="reinforce", more=f" and {placed}")
        case pb.NinesAllowed():
            return Line(f"{sevens} may use 9s from now on.")
        case pb.UnitsRevealed() if event.units:
            units = listed([f"{named(unit.card)} on {unit.cell}" for unit in event.units])
            # The story has named them already for a viewer who saw them placed.
            return Line(f"Revealed: {units}.", Weight.STEP if all(state.mustered.values()) else Weight.PLAIN)
        case pb.UnitsRevealed():
            return Line("There is nothing to reveal.", Weight.STEP)
        case pb.TauntIssued():
            return Line(f"{royals} taunts {sevens} with a line of three 10s.", Weight.KEY)
        case pb.EngagementDeclared():
            return _declared(state, sevens, event.engagement)
        case pb.WallStormed() | pb.WallCharged():
            return _unopposed(state, event.cells, charging=isinstance(event, pb.WallCharged))
        case pb.AdvanceBegan():
            return Line(f"{royals} may advance.", Weight.STEP)
        case pb.UnitMoved():
            move = f"{named(event.card)} {event.origin} → {event.target}"
            return Line(f"{royals} moves {move}.", thread="advance", more=f", {move}")
        case pb.CommanderAppointed():
            return _appointed(state, names[event.seat], event)
        case pb.OfferDeclined():
            return _declined(state, names[event.seat], event)
    return _tell_fight(state, names, event)


def _tell_fight(state: State, names: Mapping[int, str], event: Message) -> Line:
    match event:
        case pb.EngagementBegan():
            return _began(state, event)
        case pb.CardsCalled():
            return Line(f"{names[event.seat]} calls {counted(event.count, 'card')}.", Weight.STEP)
        case pb.CardsDealt() if event.redrawn:
            gets = f"gets {named(event.cards[0])}"
            return Line(f"{names[event.seat]} {gets}.", thread=f"redraw {event.seat}", more=f" and {gets}")
        case pb.CardsDealt():
            cards = " ".join(map(named, event.cards))
            return Line(f"{names[event.seat]} is dealt {cards}.", thread=f"deal {event.seat}", more=f", {cards}")
        case pb.CardDiscarded():
            redraws = f"redraws {named(event.card)}"
            return Line(f"{names[event.seat]} {redraws}.", thread=f"redraw {event.seat}", more=f", then {redraws}")
        case pb.DeckRestocked():
            # A thread of its own, so that the deal is still told in one sentence a side.
            return Line("The dice deck runs out, and is restocked from its discards.", thread="restock")
        case pb.DealtCardsReturned():
            return Line("No dice card is left. Those dealt keep their values, and are shuffled back.")
        case pb.SmokescreenFired():
            lane = event.battlement
            return Line(
                f"{names[SEVENS]} fires a smokescreen from battlement {lane}, which withdraws and lets lane"
                f" {lane} through. The spy is {with_effect(event.card)}.",
                Weight.KEY,
            )
        case pb.EngagementAbandoned():
            return Line("With one side gone in the smoke, the engagement is called off.")
        case pb.EngagementDecided():
            return _decided(names, event)
        case pb.UnitFell():
            return _fell(state, event)
        case pb.BattlementDamaged():
            loses = f"Battlement {event.battlement} loses {named(event.card)}"
            count = f"{len(state.destroyed) + 1} of {BATTLEMENTS_TO_DESTROY}"
            if len(state.destroyed) >= BATTLEMENTS_TO_DESTROY:
                return Line(f"{loses}{' and is destroyed too' * event.destroyed}.", Weight.KEY)
            return Line(f"{loses} and is destroyed: {count}." if event.destroyed else f"{loses}.", Weight.KEY)
        case pb.SpyKept():
            return Line(f"{names[ROYALS]} sneaks a spy through: {with_effect(event.card)}.", Weight.KEY)
        case pb.EngagementEnded():
            return Line("The dealt cards are discarded.", Weight.STEP)
    raise TypeError(event.DESCRIPTOR.name)


def _declared(state: State, sevens: str, engagement: pb.Engagement) -> Line:
    if engagement.target == pb.TARGET_TAUNT:
        return Line(f"{sevens} accepts the Taunt.")
    aim = target(state, engagement.target, engagement.cells)
    return Line(f"{sevens} engages {aim}.", thread="declare", more=f", then {aim}")


def _began(state: State, event: pb.EngagementBegan) -> Line:
    engagement = state.engagements[0]
    spades = {seat: spades_cards(side, engagement) for seat, side in state.sides.items()}
    led = sum(fighter.strength - STRENGTH[fighter.card.rank] for fighter in event.fighters)
    taunt = engagement.target == pb.TARGET_TAUNT
    defence = _made_of(event.sevens_due, {"Spades": spades[SEVENS], "the Taunt": taunt})
    attack = _made_of(event.royals_due, {"a King's lead": led, "Spades": spades[ROYALS]})
    return Line(
        f"{battlements(event.battlements).capitalize()} against {units_on(state, engagement.cells)}:"
        f" {counted(event.sevens_due, 'card')}{defence} to {event.royals_due}{attack}."
    )


def _made_of(whole: int, bonuses: Mapping[str, int]) -> str:
    """Such as " (4 + 3 for Spades)", or nothing if there is no bonus."""
    extras = "".join(f" + {amount:d} for {source}" for source, amount in bonuses.items() if amount)
    return extras and f" ({whole - sum(bonuses.values())}{extras})"


def _points(total: pb.Total) -> str:
    return f"{total.points}{_made_of(total.points, {'Clubs': total.from_clubs, 'Hearts': total.from_hearts})}"


def _decided(names: Mapping[int, str], event: pb.EngagementDecided) -> Line:
    sevens, royals = _points(event.sevens), _points(event.royals)
    if not event.winner:
        return Line(f"A draw, {sevens} to {royals}: no unit in it moves this turn.", Weight.KEY)
    score = f"{sevens} to {royals}" if event.winner == SEVENS else f"{royals} to {sevens}"
    return Line(f"{names[event.winner]} wins the fight, {score}.", Weight.KEY)


def _fell(state: State, event: pb.UnitFell) -> Line:
    unit = named(event.card)
    if event.card.rank == KING:
        slain = len(state.slain_kings) + 1
        count = f": {slain} of {KINGS_TO_SLAY} Kings" if slain <= KINGS_TO_SLAY else " too"
        return Line(f"{unit} is slain{count}.", Weight.KEY)
    fate = "returns to the supply" if event.returns else "falls"
    if event.card.rank == TEN and not event.returns:
        fate = "falls for good, as its King is slain"
    return Line(f"{unit} {fate}.", thread="fall", more=f"; {unit} {fate}")


def _unopposed(state: State, cells: Sequence[str], *, charging: bool) -> Line:
    if not cells:
        weight = Weight.PLAIN if shielded(state) else Weight.STEP
        return Line(f"No unit {'charges the wall' if charging else 'hits the wall unopposed'}.", weight)
    ending = "s" * (len(cells) == 1)
    wall = battlements([lane_of(cell) for cell in cells])
    deed = f"charge{ending} {wall}" if charging else f"hit{ending} {wall} unopposed"
    return Line(f"{units_on(state, cells)} {deed}.")


def _appointed(state: State, who: str, event: pb.CommanderAppointed) -> Line:
    commander, former = with_effect(event.card), state.sides[event.seat].commander
    if event.appointment == pb.APPOINTMENT_DEPLOYED:
        return Line(f"{who} deploys a commander: {commander}.", Weight.KEY)
    if event.appointment == pb.APPOINTMENT_ROUSED:
        return Line(f"The first damage brings out {who}'s commander: {commander}.", Weight.KEY)
    if former is None:
        return Line(f"{who} takes a commander: {commander}.", Weight.KEY)
    return Line(f"{who} changes commander from {short(former)} to {commander}.", Weight.KEY)


def _declined(state: State, who: str, event: pb.OfferDeclined) -> Line:
    commander = state.sides[event.seat].commander
    match event.offer:
        case pb.OFFER_TAUNT if event.seat == SEVENS:
            return Line(f"{who} ignores the Taunt.")
        case pb.OFFER_TAUNT:
            deed = "does not taunt"
        case pb.OFFER_COMMANDER if commander:
            deed = f"keeps {short(commander)} as commander"
        case pb.OFFER_COMMANDER:
            deed = "holds the commander back" if state.phase is Phase.REINFORCE else "takes no commander"
        case pb.OFFER_REDRAW:
            deed = "stands on the cards dealt"
        case pb.OFFER_SMOKESCREEN:
            deed = "fires no smokescreen"
        case _:
            deed = "keeps no spy"
    return Line(f"{who} {deed}.", Weight.STEP)
