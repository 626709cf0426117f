"""Each event as a sentence. The state is as it was before the event."""

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex.exchanges import attack_of
from match_domain.games.rex.pieces import WEAPON, fighter_of
from match_domain.games.rex.scene.words import SLOTS, STANCES, Words, goods, in_quotes
from match_domain.games.rex.state import Phase
from match_domain.scenes.parts import Line, Weight, counted, listed
from match_domain.scenes.wording import actor


def tell(words: Words, event: Message) -> Line:
    _, who = actor(event, words.name)
    for topic in (_exchange, _round, _magic, _trade, _auction):
        if line := topic(words, who, event):
            return line
    raise TypeError(event.DESCRIPTOR.name)


def _joined(thread: str, sentence: str) -> Line:
    """A sentence that follows on the line before it, if that is of the same thread."""
    return Line(f"{sentence}.", thread=thread, more=f". {sentence}")


def _round(words: Words, who: str, event: Message) -> Line | None:
    state = words.state
    match event:
        case pb.GearLaidOut():
            weapons = listed([f"{card} ({state.cards[card].attack})" for card in event.weapons])
            armours = listed([f"{card} ({state.cards[card].block})" for card in event.armours])
            return Line(f"The weapons are {weapons}. The armours are {armours}.")
        case pb.OrderDiceRolled():
            dice = ", ".join(f"{words.name(die.seat)} {die.roll}" for die in event.dice)
            return _joined("order", f"{'Tie-break' if event.tie_break else 'Rolls for order'}: {dice}")
        case pb.DraftOrderSet():
            return Line(f"{listed([*map(words.name, event.seats)])} pick weapons, then armours in reverse.")
        case pb.GearPicked():
            return Line(f"{who} takes {words.explained(event.card)}.")
        case pb.RoundBegan():
            return Line(f"Round {event.round}: {'PvP' if event.pvp else 'monsters'}", Weight.HEADING)
        case pb.TurnOrderSet():
            return Line(f"Play runs {' → '.join(map(words.name, event.seats))}.")
        case pb.TurnBegan():
            return Line(f"Turn {event.turn}: {who} ({state.mats[event.seat].hp} HP)", Weight.HEADING)
        case pb.MonsterDieRolled():
            return Line(f"{who} rolls {event.roll} for monsters.", thread="monsters")
        case pb.MonstersDrawn():
            monsters = listed(
                [
                    f"{words.monster(one.number, one.card)} ({words.text(one.card).removesuffix('.')})"
                    for one in event.monsters
                ]
            )
            return Line(f"{who} draws {monsters}.", thread="monsters", more=f": {monsters}")
        case pb.MonsterDeckRestocked():
            return Line("The used monsters are shuffled into a new deck.")
        case pb.TurnPassed():
            return Line(f"{who} invades nobody.")
        case pb.BelongingsDiscarded():
            return _belongings(words, who, event.seat)
    return None


def _belongings(words: Words, who: str, seat: int) -> Line:
    mat = words.state.mats[seat]
    counts = {
        "card": len(mat.hand),
        "upgrade": sum(len(gear.upgrades) for gear in mat.gear.values()),
        "monster": len(words.state.monsters_of(seat)),
    }
    things = [counted(count, noun) for noun, count in counts.items() if count]
    return Line(f"{who} discards {goods(mat.gold, things)}.", Weight.PLAIN if things or mat.gold else Weight.STEP)


def _exchange(words: Words, who: str, event: Message) -> Line | None:
    state = words.state
    match event:
        case pb.ExchangeRolled():
            ours, theirs = event.attacker, event.defender
            monster, verb = state.monsters.get(theirs.fighter.monster), "fights"
            if monster and monster.owner != ours.fighter.seat:
                verb = f"invades {words.name(monster.owner)}'s fight with"
            return Line(
                f"{words.fighter(ours.fighter)} {verb} {words.fighter(theirs.fighter)}:"
                f" {ours.roll} ({STANCES[ours.stance]}) against {theirs.roll} ({STANCES[theirs.stance]}).",
                thread="exchange",
            )
        case pb.ExchangeSettled() if event.blows:
            return _joined("exchange", ". ".join(_blow(words, blow) for blow in event.blows))
        case pb.ExchangeSettled():
            # The dice say it all, unless a spell came between.
            return Line("No blow lands.", Weight.PLAIN if state.exchange.spell_cast else Weight.STEP)
        case pb.ExchangeBrokenOff():
            return Line("The exchange ends before a blow lands.")
        case pb.MonsterSlain():
            monster_name = words.monster(event.monster, state.monsters[event.monster].card)
            return Line(f"{who} slays {monster_name} for {event.gold} gold.", thread="slain")
        case pb.MonstersCleared():
            return _joined("slain", f"{who} {'has no monster left' if state.cleared else 'is the first to clear'}")
        case pb.SeatFell():
            return Line(f"{who} is killed by {words.fighter(event.killer)}.", Weight.KEY)
    return None


def _blow(words: Words, blow: pb.Blow) -> str:
    stopped = [f"{amount} {what}" for what, amount in (("armour", blow.block), ("ward", blow.ward)) if amount]
    working = f" ({blow.attack} less {listed(stopped)})" if stopped else ""
    left = f", down to {blow.hp} HP" if blow.damage and blow.hp else ""
    return f"{words.fighter(blow.target)} takes {blow.damage} damage{working}{left}"


def _magic(words: Words, who: str, event: Message) -> Line | None:
    state = words.state
    match event:
        case pb.SpellDeclined():
            return Line(f"{who} casts nothing.", Weight.STEP)
        case pb.SpellCast():
            target = "" if event.target.seat == event.seat else f" on {words.fighter(event.target)}"
            verb = "casts" if event.seat == state.active else "interferes, casting"
            return Line(f"{who} {verb} {event.card}{target}.", Weight.KEY)
        case pb.CursePlayed():
            return Line(f"{who} curses {words.name(event.victim)} with {words.explained(event.card)}.", Weight.KEY)
        case pb.CurseLifted():
            return Line(f"{who} is free of {event.card}.")
        case pb.StanceChanged():
            whose, stance = words.fighter(event.fighter), STANCES[event.stance]
            if event.roll:
                return Line(f"{whose} rolls again: {event.roll} ({stance}).")
            return Line(f"{whose} will {stance}, whatever the die shows.")
        case pb.AttackChanged():
            fighter = fighter_of(event.fighter)
            attack = attack_of(state, fighter, state.exchange.sides[fighter].attack_change + event.change)
            return Line(f"{words.fighter(fighter)}'s attack is {attack} for this exchange.")
        case pb.WardRaised():
            return Line(f"{words.fighter(event.fighter)} is warded against {event.amount} damage.")
        case pb.HpLost():
            lost = state.body(fighter_of(event.fighter)).hp - event.hp
            return Line(f"{event.card} takes {lost} HP from {words.fighter(event.fighter)}, leaving {event.hp}.")
        case pb.HpRestored():
            gained = event.hp - state.body(fighter_of(event.fighter)).hp
            verb = "regains" if state.phase is Phase.SPELLS else "rests and regains"
            return Line(f"{words.fighter(event.fighter)} {verb} {gained} HP, and has {event.hp}.")
        case pb.GoldLost():
            thief = f" to {words.name(event.thief)}" if event.thief else ""
            return Line(f"{who} loses {event.gold} gold{thief}.")
    return None


def _trade(words: Words, who: str, event: Message) -> Line | None:
    trade = words.state.trade
    # Each of a turn's offers is a thread of its own.
    thread = f"trade {words.state.offers_made + isinstance(event, pb.TradeProposed)}"
    match event:
        case pb.TradeProposed():
            return Line(f"{who} asks {words.name(event.partner)} to trade.", thread=thread)
        case pb.CardsOffered():
            chosen = f"sets aside {listed(event.cards)}" if event.cards else "looks over the cards in hand"
            return Line(f"{who} {chosen}.", Weight.STEP)
        case pb.TermsStated():
            # An empty offer and a hidden one look alike, so neither is given any detail.
            said = [f"offers {goods(event.gold, event.cards)}"] if event.gold or event.cards else []
            said += [f"promises {in_quotes(event.promise)}"] if event.promise.strip() else []
            verb = "replies" if trade.offers else "names terms"
            return _joined(thread, f"{who} {listed(said) or verb}")
        case pb.TradeDeclined() if event.seat not in words.state.living:
            return Line("The trade is off.")
        case pb.TradeDeclined():
            return _joined(thread, f"{who} {'backs out' if event.seat == trade.seat else 'declines'}")
        case pb.TradeCompleted():
            offer, reply = (
                f"{words.name(given.seat)} gives "
                + goods(given.gold, given.cards or [counted(given.count, "card")] * bool(given.count))
                for given in (event.offer, event.reply)
            )
            return Line(f"It is a deal: {offer}, and {reply}.")
    return None


def _auction(words: Words, who: str, event: Message) -> Line | None:
    state = words.state
    match event:
        case pb.AuctionOpened():
            return Line(f"Auction after round {state.round}", Weight.HEADING)
        case pb.AuctionDieRolled():
            purses = ", ".join(f"{words.name(seat)} {state.mats[seat].gold}" for seat in state.living_in_order())
            return Line(f"Gold: {purses}. {who} rolls {event.roll} for lots.", thread="lots")
        case pb.LotsDrawn():
            return Line(f"Up for sale: {listed(event.cards)}.", thread="lots", more=f": {listed(event.cards)}")
        case pb.AuctionDeckRestocked():
            return Line("The used auction cards are shuffled into a new deck.")
        case pb.LotOpened():
            return Line(f"On the block is the {words.kind(event.card)} {words.explained(event.card)}.")
        case pb.BidPlaced():
            raised = f"raises to {event.gold}" if event.paid < event.gold else f"bids {event.gold}"
            return Line(f"{who} {raised}.", thread="bids", more=f", {who} {raised}")
        case pb.BidPassed():
            return Line(f"{who} {'cannot outbid' if event.forced else 'passes'}.", Weight.STEP)
        case pb.BidRefunded():
            return Line(f"{who} gets {event.gold} gold back.")
        case pb.LotSold():
            lost = [f"{words.name(seat)} loses {gold}" for seat, gold in state.auction.outbid_gold().items()]
            outbid = f" Outbid, {listed(lost)}." if lost else ""
            return Line(f"{who} buys {event.card} for {event.gold} gold.{outbid}", Weight.KEY)
        case pb.LotUnsold():
            return Line(f"Nobody bids, and {event.card} goes back into the deck.")
        case pb.UpgradePlaced():
            gear, card = state.mats[event.seat].gear[event.slot], state.cards[event.card]
            bonus = f"+{card.attack} attack" if event.slot == WEAPON else f"+{card.block} block"
            progress = f"upgrade {len(gear.upgrades) + 1} of {state.rules.upgrades_to_complete}"
            return Line(f"{who} puts it on {gear.card}: {bonus}, {progress}.")
        case pb.UpgradeDiscarded():
            return Line(f"{who} has no place for {event.card}, and it is discarded.")
        case pb.GearCompleted():
            countdown = "" if state.pvp else f" PvP begins in round {event.pvp_round}."
            return Line(f"{who}'s {SLOTS[event.slot]} is complete.{countdown}", Weight.KEY)
        case pb.AuctionClosed() if event.returned:
            return Line(f"Nobody has gold. Back into the deck: {listed(event.returned)}.")
        case pb.AuctionClosed():
            return Line("The auction is over.", Weight.STEP)
    return None
