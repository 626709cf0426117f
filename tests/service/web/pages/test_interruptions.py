"""Nothing is lost, and nothing is played twice, whatever happens to a page."""

import pytest

from match_api.v1.log_pb2 import Note, Pause, Reseat, Resume, Rewind
from tests.service.web.pages.seats import ASKED, READY, Player, actions_of, link, new_table, rule, until_asked
from tests.support.browser import LAPTOP
from tests.support.processes import matchctl
from tests.support.stores import Snapshot
from tests.support.threaded_server import wait_until

pytestmark = pytest.mark.slow

LOST = "Reconnecting"
PICKED = '.offer[aria-pressed="true"]'
# What a browser does to a page when the phone is locked for a minute.
LOCK_AND_UNLOCK = """() => {
  const now = Date.now;
  for (const hidden of [true, false]) {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    Date.now = () => now() + 60_000;
  }
}"""


def seated(tab, site, table):
    """Ada, who is asked to place a card."""
    ada = Player(tab).sit(site, table.tickets[1])
    ada.sees_no(".joining")
    while (asked := table.view().asked[0]).question == "suit":
        table.submit(asked.seat)
    until_asked(table)
    return ada.sees(ASKED, "place a card")


def placed(table):
    return [action for action in actions_of(table) if action.choice.royal_four_ces.HasField("place")]


def test_a_reload_keeps_the_seat_the_receipts_and_a_move_that_was_on_its_way(hall, new_tab, tmp_path):
    table = new_table(hall)
    ada = seated(new_tab(), hall, table)
    ada.page.evaluate("() => { window.fetch = () => new Promise(() => {}) }")
    ada.play_first().sees(".prompt", "Sending")
    assert placed(table) == []

    ada.page.reload()
    wait_until(lambda: placed(table))
    until_asked(table)
    ada.sees(ASKED, "11 cards to go")
    assert len(placed(table)) == 1
    (receipts,) = ada.receipts(tmp_path)
    assert len(receipts.read_text().splitlines()) == table.view().match.entries + 1


def test_a_reload_keeps_the_marks_of_what_changed_and_shows_them_to_no_other_viewer(hall, new_tab):
    def marked():
        return ada.page.eval_on_selector_all(".felt :is(.changed, del)", "all => all.map((one) => one.outerHTML)")

    table = new_table(hall)
    ada = seated(new_tab(), hall, table).play_first()
    wait_until(lambda: placed(table))
    until_asked(table)
    ada.sees(ASKED, "11 cards to go").sees(".cell.changed")
    before = marked()
    ada.page.reload()
    ada.sees(ASKED)
    assert marked() == before

    ada.tab.open(link(hall, "watch", table.id))
    ada.sees(".felt .cell")
    assert marked() == []


def test_a_move_whose_answer_is_lost_is_sent_again_and_played_once(hall, new_tab, relay_to):
    table, relay = new_table(hall), relay_to(hall)
    ada = seated(new_tab(), relay, table)
    relay.passes = lambda _: False
    ada.play_first()
    wait_until(lambda: placed(table))
    ports, relay.ports, relay.passes = relay.ports, [], lambda _: True
    relay.cut()
    ada.sees(".notice", LOST).sees(".prompt", "sent when the server is back")

    relay.ports = ports
    until_asked(table)
    ada.sees(ASKED, "11 cards to go").sees_no(".notice")
    assert len(placed(table)) == 1
    ada.forgive_lost_connections()


@pytest.mark.parametrize("woken_by", ["unlocking", "silence"])
def test_a_connection_that_died_without_a_sign_is_replaced(hall, new_tab, relay_to, woken_by):
    table, relay, tab = new_table(hall), relay_to(hall), new_tab()
    tab.page.clock.install()
    ada = seated(tab, relay, table).pick_first()
    picked, swallowed = tab.text(PICKED), []
    relay.passes = lambda reply: swallowed.append(reply)
    rule(hall, table, "while it was away", note=Note())
    wait_until(lambda: swallowed)
    relay.passes = lambda _: True

    if woken_by == "unlocking":
        tab.page.evaluate(LOCK_AND_UNLOCK)
    else:
        tab.page.clock.fast_forward(30_000)
    ada.page.locator(".notice", has_text="while it was away").wait_for(timeout=10_000)
    assert tab.text(PICKED) == picked
    ada.forgive_lost_connections()


def test_a_move_that_is_made_while_the_server_is_down_is_played_after_its_restart(start_server, new_store, new_tab):
    server = start_server(new_store(), "--web", "127.0.0.1:0")
    table = new_table(server)
    ada = seated(new_tab(LAPTOP), server, table)
    server.kill()
    ada.sees(".notice", LOST).play_first()
    server.start()
    table = table.through(server)
    wait_until(lambda: placed(table))
    until_asked(table)
    ada.sees(ASKED, "11 cards to go").sees_no(".notice")
    assert len(placed(table)) == 1
    ada.forgive_lost_connections()


def test_a_second_tab_follows_the_first_and_a_late_move_from_it_is_kept_as_a_refusal(hall, new_tab, tmp_path):
    table = new_table(hall)
    first = seated(new_tab(), hall, table)
    second = Player(new_tab(beside=first.tab)).open(hall, table.tickets[1]).pick_first()
    second.page.evaluate(
        """() => {
          const fetchNow = fetch;
          const released = new Promise((release) => { window.release = release });
          window.fetch = (...request) => released.then(() => fetchNow(...request));
        }"""
    )
    second.tap(READY)
    first.page.bring_to_front()
    first.play_first()
    wait_until(lambda: placed(table))
    until_asked(table)
    second.page.evaluate("release()")
    second.sees(".notice", "was not played").sees(ASKED, "11 cards to go")
    assert len(placed(table)) == 1

    table.resign(2)
    (receipts,) = first.sees(".prompt", "Ada wins").receipts(tmp_path)
    assert receipts.read_text().count('"refused"') == 1
    matchctl("audit", table.id, "--receipts", receipts, env=hall.env)
    second.forgive_lost_connections()


def test_a_double_tap_plays_once_and_does_not_answer_the_next_decision(hall, new_tab):
    table, tab = new_table(hall), new_tab()
    tab.page.clock.install()
    ada = seated(tab, hall, table)
    while len(placed(table)) < 10:
        table.submit(1 if 1 in table.asked() else 2)
    until_asked(table)
    ada.sees(ASKED, "2 cards to go").pick_first()
    tab.page.clock.pause_at(tab.page.evaluate("Date.now()") / 1000 + 5)
    tab.page.evaluate("() => { const confirm = document.querySelector('.confirm'); confirm.click(); confirm.click() }")
    wait_until(lambda: len(placed(table)) == 11)
    until_asked(table)

    # The last card is the only offer, and is selected unasked.
    ada.sees(ASKED, "1 card to go").sees(PICKED).tap(".confirm", force=True)
    tab.page.clock.run_for(1000)
    assert len(placed(table)) == 11
    ada.tap(READY)
    wait_until(lambda: len(placed(table)) == 12)


def test_a_pause_stops_the_clock_and_keeps_what_was_chosen(hall, new_tab):
    table, tab = new_table(hall, clock=600), new_tab()
    # The phone's own clock is a day ahead.
    tab.page.clock.install(time=table.view().match.opened.seconds + 86_400)
    ada = seated(tab, hall, table).pick_first()
    picked = tab.text(PICKED)
    assert tab.text(".dock .seat-clock")[:2] in ("9:", "10")

    rule(hall, table, "a spilt drink", pause=Pause())
    ada.sees(".notice", "a spilt drink").sees_no(".confirm")
    stopped = tab.text(".dock .seat-clock")
    tab.page.clock.run_for(3000)
    assert tab.text(".dock .seat-clock") == stopped

    rule(hall, table, resume=Resume())
    assert ada.sees(ASKED).tab.text(PICKED) == picked
    ada.tap(READY)
    wait_until(lambda: placed(table))


def test_a_rewind_is_followed_with_the_same_link_also_after_a_reload(hall, new_tab, tmp_path):
    table = new_table(hall)
    ada = seated(new_tab(), hall, table)
    at, first_id = table.view().match.entries, table.id
    ada.play_first()
    wait_until(lambda: placed(table))
    rewound = rule(hall, table, "a misdeal", rewind=Rewind(at=at))
    table.id, table.tickets = rewound.fork.id, dict(enumerate(rewound.tickets, 1))
    table.join(2)
    ada.sees(".notice", "a misdeal").sees(ASKED, "12 cards to go")

    ada.page.reload()
    ada.play_first()
    wait_until(lambda: placed(table))
    ada.sees_no(".prompt", "Sending").menu("Resign").press("Resign").sees(".prompt", "Bo wins")
    files = ada.receipts(tmp_path)
    assert [file.name for file in files] == [f"{first_id}-seat1.jsonl", f"{table.id}-seat1.jsonl"]
    matchctl("audit", first_id, table.id, "--receipts", tmp_path, env=hall.env)


def test_a_replaced_ticket_is_shown_nothing_more_and_the_new_one_plays_on(hall, new_tab):
    table = new_table(hall)
    ada = seated(new_tab(), hall, table)
    (ticket,) = rule(hall, table, reseat=Reseat(seat=1)).tickets
    ada.sees(".cover", "was replaced").sees_no(".felt")
    table.tickets[1] = ticket
    ada.sit(hall, ticket).play_first()
    wait_until(lambda: placed(table))


def test_receipts_outlive_a_history_that_the_server_rewrote_and_expose_it(start_server, new_store, new_tab, tmp_path):
    server = start_server(new_store(), "--web", "127.0.0.1:0")
    table = new_table(server)
    ada = seated(new_tab(), server, table)
    before, older = table.view().match.entries, Snapshot(server.store)
    ada.play_first().sees_no(".prompt", "Sending")
    wait_until(lambda: placed(table))

    older.put_back()
    matchctl("rule", "result", table.id, "--win", "Bo", "--reason", "never happened", env=server.local)
    ada.sees(".notice", f"differs from what it signed before, from entry {before + 1}")
    ada.page.reload()
    ada.sees(".notice", "differs").sees(".prompt", "Bo wins")
    log = ada.saved(".after button:text('Save the log')", tmp_path)
    kept, retold = ada.receipts(tmp_path)

    matchctl("audit", log, "--receipts", retold)
    report = matchctl("audit", log, "--receipts", kept, "--json", code=1).records[0]
    assert (report["first_bad_entry"], report["fault"]["check"]) == (before + 1, "receipts")


def test_play_goes_on_where_storage_is_refused(hall, new_tab, tmp_path):
    table, tab = new_table(hall), new_tab()
    tab.page.add_init_script(
        """for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
          Object.defineProperty(window, name, { get() { throw new DOMException("No", "SecurityError") } });
        }"""
    )
    ada = seated(tab, hall, table).play_first()
    wait_until(lambda: placed(table))
    table.resign(2)
    ada.sees(".prompt", "Ada wins").menu("Receipts").sees("dialog", "does not store them").press("Close")
    matchctl("audit", table.id, "--receipts", *ada.receipts(tmp_path), env=hall.env)
