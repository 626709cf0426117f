"""The table as it stands. Empty rows are left out, so that four seats fit a screen."""

from collections.abc import Iterator

from match_domain.games.rex.exchanges import attack_of, block_of
from match_domain.games.rex.pieces import ARMOUR, WEAPON, Fighter
from match_domain.games.rex.scene.taps import LOT_PIECE, draft_piece, gear_piece, hand_piece, monster_piece
from match_domain.games.rex.scene.words import SLOTS, STANCES, Words, goods, in_quotes
from match_domain.games.rex.state import Phase
from match_domain.scenes.parts import CardRow, Counters, Face, Part, counted, listed
from match_domain.scenes.wording import Values, card_backs


def table(words: Words) -> list[Part]:
    return [*_middle(words), *(part for seat in words.state.mats for part in _mat(words, seat))]


def _face(words: Words, card: str, note: str = "", piece: str = "") -> Face:
    return Face(card, note, words.text(card), piece=piece)


def _middle(words: Words) -> Iterator[Part]:
    state = words.state
    for slot, cards in state.draft.items():
        faces = [_face(words, card, words.text(card).lower().removesuffix("."), draft_piece(card)) for card in cards]
        yield CardRow(f"{SLOTS[slot].capitalize()}s", faces)
    if state.round:
        countdown = "PvP in round" if state.pvp_round <= state.rules.max_pve_rounds else "PvP by round"
        stage: Values = [("PvP", "")] if state.pvp else [(countdown, state.pvp_round)]
        order = " → ".join(map(words.name, state.living_in_order()))
        turn = f"{state.turn} ({words.name(state.active)})"
        yield Counters(f"Round {state.round}", [("Turn", turn), *stage, ("Order", order or "none")])
    if state.phase is Phase.SPELLS:
        yield _exchange(words)
    elif state.phase is Phase.TRADE:
        yield _trade(words)
    elif state.phase is Phase.AUCTION:
        auction = state.auction
        note = f"sold to {words.name(auction.buyer)}" if auction.buyer else words.text(auction.lot)[:-1]
        waiting = [_face(words, card) for card in auction.waiting]
        yield CardRow("Lots", [_face(words, auction.lot, note, LOT_PIECE), *waiting])
        yield Counters("Bids", [(words.name(seat), gold) for seat, gold in auction.stakes.items()])


def _exchange(words: Words) -> Counters:
    values: Values = []
    for fighter, side in words.state.exchange.sides.items():
        attack = attack_of(words.state, fighter, side.attack_change)
        ward = f", ward {side.ward}" if side.ward else ""
        values.append((words.fighter(fighter), f"will {STANCES[side.stance]} (attack {attack}{ward})"))
    return Counters("Exchange", values)


def _trade(words: Words) -> Counters:
    trade = words.state.trade
    values: Values = [(words.name(trade.seat), f"with {words.name(trade.partner)}")]
    for seat, offer in trade.offers.items():
        if offer.gold or offer.cards:
            values.append((words.name(seat), f"gives {goods(offer.gold, offer.cards)}"))
        if offer.promise.strip():
            values.append((words.name(seat), f"promises {in_quotes(offer.promise)}"))
    if trade.chosen:
        values.append((words.name(trade.speaker), f"has picked {listed(trade.chosen)}"))
    return Counters("Trade", values)


def _mat(words: Words, seat: int) -> Iterator[Part]:
    state, mat = words.state, words.state.mats[seat]
    if seat not in state.living:
        yield Counters("Out", [("resigned" if mat.hp else "dead", "")], seat)
    else:
        figures: Values = [("HP", mat.hp), ("Gold", mat.gold)]
        if WEAPON in mat.gear:
            figures.append(("Attack", attack_of(state, Fighter(seat))))
        if ARMOUR in mat.gear:
            figures.append(("Block", block_of(state, seat)))
        yield Counters("Mat", figures, seat)
        if mat.gear:
            yield CardRow("Gear", list(_worn(words, seat)), seat)
    if numbers := state.monsters_of(seat):
        yield CardRow("Monsters", [_monster(words, number) for number in numbers], seat)
    if mat.hand:
        known = [_face(words, card, piece=hand_piece(seat, card)) for card in mat.hand.known]
        yield CardRow("Hand", known + card_backs(mat.hand), seat)


def _worn(words: Words, seat: int) -> Iterator[Face]:
    mat, slots = words.state.mats[seat], words.state.rules.upgrades_to_complete
    for slot, gear in mat.gear.items():
        upgrades = f" Upgrades: {', '.join(gear.upgrades)}." if gear.upgrades else ""
        note = f"{len(gear.upgrades)}/{slots} upgrades" if gear.upgrades else ""
        yield Face(gear.card, note, words.text(gear.card) + upgrades, piece=gear_piece(seat, slot))
    for curse in mat.curses:
        left = counted(curse.turns_left, "more turn") if curse.turns_left else "last turn"
        yield _face(words, curse.card, f"curse, {left}")


def _monster(words: Words, number: int) -> Face:
    monster = words.state.monsters[number]
    note = f"{monster.hp} HP, attack {words.state.cards[monster.card].attack}"
    return Face(words.monster(number, monster.card), note, words.text(monster.card), piece=monster_piece(number))
