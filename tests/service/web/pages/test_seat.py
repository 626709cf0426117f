"""All else that a seat's page and a spectator's do."""

import pytest
from google.protobuf.json_format import MessageToDict

from match_api.v1.games_pb2 import Materials
from match_api.v1.log_pb2 import Note
from match_domain.games import find_game
from match_domain.match.envelopes import unwrap, wrap
from matchctl import Client
from tests.service.web.pages.seats import ASKED, READY, Player, actions_of, link, new_table, rule, until_asked
from tests.support.browser import LAPTOP
from tests.support.threaded_server import wait_until
from tests.support.wire import Table

pytestmark = pytest.mark.slow

HOSTILE = "<img src=x onerror=alert(1)>&lt;"
MOST_BYTES = 150_000
LOADED = "performance.getEntries().reduce((sum, { transferSize = 0 }) => sum + transferSize, 0)"


def play_until(table, wanted):
    """Random moves for every seat, until the first seat has a decision that is wanted."""
    while not ((view := table.view(1)).HasField("decision") and wanted(view.decision)):
        table.submit(view.asked[0].seat)


def kinds(decision):
    return [unwrap(legal.choice).DESCRIPTOR.name for legal in decision.actions]


def hostile_cards():
    cards = find_game("rex").materials.house()
    cards = type(cards).FromString(cards.SerializeToString())
    for number, card in enumerate(cards.cards):
        card.name = f"{number}{HOSTILE}"
    return wrap(Materials, cards)


def test_a_trade_is_made_with_a_promise_and_all_that_people_wrote_stays_text(hall, new_tab):
    players = [f"{name}{HOSTILE}" for name in "ABCD"]
    table = Table(hall, "rex", players=players, materials=hostile_cards(), options={"start_hp": 999})
    play_until(table, lambda decision: "ProposeTrade" in kinds(decision))
    rule(hall, table, HOSTILE, note=Note())
    ada = Player(new_tab()).open(hall, table.tickets[1]).sees(".notice", HOSTILE)
    ada.tap(ada.page.locator(".area.seat-2"), position={"x": 12, "y": 12}).tap(READY)
    ada.sees_no(".prompt", "Sending")
    play_until(table, lambda decision: "StateTerms" in kinds(decision))

    ada.tap(ada.page.locator(".offer", has_text="with a promise").last)
    ada.page.get_by_label("Your promise").fill(HOSTILE)
    assert ada.tab.accessibility_faults() == []
    ada.tap(READY).sees(".story li", HOSTILE, state="attached")
    wait_until(lambda: actions_of(table)[-1].text == HOSTILE)
    ada.tap(".own .piece").sees("#closeup h2", HOSTILE).press("Close")
    ada.press("Rules and help").tap("[role=tab]:text('Cards')").sees("#rules h3", HOSTILE)
    assert ada.tab.accessibility_faults() == []
    assert players[1] in ada.page.title()
    assert (ada.page.locator("img").count(), ada.tab.overflows_sideways()) == (0, False)


def test_one_of_many_amounts_is_chosen_by_stepping(hall, new_tab):
    table = Table(hall, "rex", options={"start_hp": 999, "max_pve_rounds": 30, "losing_bids": "refunded"})
    while not (kinds((view := table.view(1)).decision).count("Bid") > 6):
        seat = view.asked[0].seat
        request, decision = table.request(seat), table.view(seat).decision
        # Every seat fights for gold, and none spends it.
        for kind in ("PassUp", "Decline", "Fight"):
            if kind in kinds(decision) and (kind != "Fight" or seat == 1 or "PassUp" not in kinds(decision)):
                request.action.choice.CopyFrom(decision.actions[kinds(decision).index(kind)].choice)
        table.submit(seat, request)
    ada = Player(new_tab()).open(hall, table.tickets[1]).tap(".offer b:has-text('Bid on')")
    ada.press("More").press("More").press("More").press("Less").sees(READY, "2 gold").tap(READY)
    wait_until(lambda: actions_of(table)[-1].choice.rex.bid.gold == 2)


def test_a_deck_is_pasted_or_uploaded_and_a_wrong_one_is_explained(hall, new_tab):
    table = Table(hall, "friends", join=False, players=["Ada", "Bo"], clock=60)
    ready = find_game("friends").materials.house().decks[-1]
    lines = [f"{line.count} {line.card}" for line in ready.cards]
    listed = "\r\n".join([*lines, "Sideboard", *(f"{line.count} {line.card}" for line in ready.sideboard)])

    ada = Player(new_tab()).open(hall, table.tickets[1]).sees(".joining", "Clocks go on").sees(".joining", "not sign")
    ada.tap("summary").page.get_by_label("Paste").fill(listed.replace(lines[1], f"{lines[1]}x"))
    ada.press("Take your seat").sees(".notice.error", "line 2")
    assert (table.view().match.entries, ada.tab.accessibility_faults()) == (1, [])
    ada.page.get_by_label("Paste").fill(listed)
    ada.press("Take your seat").sees(".prompt", "Waiting for Bo").sees(".seat-2 .presence", "not joined")

    bo = Player(new_tab(LAPTOP)).open(hall, table.tickets[2]).tap("summary")
    file = {"name": "deck.txt", "mimeType": "text/plain", "buffer": listed.encode("utf-16")}
    bo.page.get_by_label("file").set_input_files(file)
    bo.sees(".notice", "The deck is legal").press("Take your seat")
    ada.sees(".seat-2 .presence.here")
    bo.page.close()
    ada.sees(".seat-2 .presence", "not seen").forgive_lost_connections()
    for join in [entry.cause.join for entry in hall.organiser.read_log(table.id, look=True)[1:3]]:
        assert sorted(line.card for line in join.deck.cards) == sorted(line.card for line in ready.cards)


def test_the_keyboard_alone_finds_and_plays_a_move_and_a_first_visit_is_small(hall, new_tab):
    table = Table(hall)
    play_until(table, lambda decision: decision.question == "place")
    ada = Player(new_tab(LAPTOP)).open(hall, table.tickets[1]).sees(ASKED)
    assert ada.page.title().startswith("● Your decision")
    assert 20_000 < ada.page.evaluate(LOADED) < MOST_BYTES
    keys, played = ada.page.keyboard, len(actions_of(table))
    keys.type("royal level 13")
    for key in ("Enter", "Enter"):
        keys.press(key)
    wait_until(lambda: len(actions_of(table)) > played)
    assert actions_of(table)[-1].choice.royal_four_ces.place.card.rank == 13

    until_asked(table)
    ada.sees(ASKED, "11 cards")
    for key in ("ArrowDown", "Enter", "Enter"):
        keys.press(key)
    wait_until(lambda: len(actions_of(table)) > played + 1)
    keys.press("?")
    ada.sees("#rules", "GOAL")


def test_a_seat_that_can_only_decline_may_have_that_done_after_a_wait(hall, new_tab):
    table, tab = Table(hall), new_tab()
    play_until(table, lambda decision: kinds(decision) in (["Decline"], ["EndTurn"]))
    tab.page.clock.install()
    ada, played = Player(tab).open(hall, table.tickets[1]).sees(READY), len(actions_of(table))
    tab.page.clock.pause_at(tab.page.evaluate("Date.now()") / 1000 + 5)
    ada.menu("Answer for me when I can only decline")
    tab.page.clock.run_for(990)
    assert len(actions_of(table)) == played
    tab.page.clock.run_for(3010)
    wait_until(lambda: len(actions_of(table)) > played)


def test_a_seat_that_signs_and_a_link_that_is_cut_short_are_each_told_the_way_on(hall, new_tab):
    table = new_table(hall)
    with Client(hall.address) as client:
        client.join(table.tickets[1])
    until_asked(table)
    ada = Player(new_tab()).open(hall, table.tickets[1].replace("@", "%40").upper())
    ada.sees(".dock", "taken with a key").sees_no(".offer")
    ada.open(hall, table.tickets[1][:40]).sees(".cover", "does not hold a whole ticket")
    ada.tab.open(link(hall, "watch", "0" * 16))
    ada.sees(".cover", "no match")


def test_resigning_is_confirmed_and_then_come_the_replay_and_the_way_back(hall, new_tab):
    table = Table(hall, players=["Ada", "Bo"]).advance(6)
    ada = Player(new_tab()).open(hall, table.tickets[1]).sees(".felt")
    ada.menu("Resign").page.locator("dialog .primary").dispatch_event("click", {"detail": 2})
    ada.press("Cancel")
    assert not table.view().match.HasField("result")
    ada.menu("Resign").press("Resign").sees(".prompt", "Bo wins by resignation")
    assert ada.tab.accessibility_faults() == []
    ada.press("Replay").sees(".replay .felt")
    assert len(ada.tab.texts("#eyes option")) == 4
    ada.tap("button[aria-label*=Back], button:text('Back')").sees(".prompt", "Bo wins")


def test_a_page_embeds_a_seat_with_its_own_deck_menu_and_clock_and_takes_it_away(hall, new_tab):
    table, tab = new_table(hall, "friends"), new_tab()
    ready = find_game("friends").materials.house().decks[-1]
    tab.open(link(hall, "watch", ""))
    tab.page.evaluate(
        """async ([ticket, deck]) => {
          const { mountSeat } = await import("./assets/play/seat.js");
          const header = Object.assign(document.createElement("b"), { id: "round", textContent: "42:00" });
          const menu = [{ label: "Call a judge", run: () => header.append("!") }];
          const onOver = (view) => { window.ended = view.id };
          const options = { ticket, deck, joinAtOnce: true, header, menu, onOver };
          window.seat = mountSeat(document.getElementById("match"), options);
        }""",
        [table.tickets[1], MessageToDict(ready)],
    )
    ada = Player(tab).sees(".felt").menu("Call a judge").sees("#round", "42:00!")
    wait_until(lambda: table.asked())
    table.resign(2)
    ada.sees(".prompt", "Ada wins")
    assert tab.page.evaluate("ended") == table.id
    assert hall.organiser.read_log(table.id)[2].cause.join.deck == ready
    tab.page.evaluate("seat.close()")
    ada.sees_no(".match")
