"""A player's own page, and signing up."""

import zipfile
from contextlib import closing

from match_domain.games import find_game
from match_service.auth.links import bare
from matchctl.client.remote import Remote
from matchctl.files.tournament_log import LOG_NAME, read_tournament_file
from tests.service.web.pages.halls import HOSTILE, LEFTWARD, Visitor
from tests.service.web.pages.seats import OVER
from tests.service.web.pages.test_seat import LOADED, MOST_BYTES
from tests.support.browser import LAPTOP, both_sizes
from tests.support.cups import Desk
from tests.support.processes import Server, matchctl
from tests.support.tournaments import write_tournament_log

# Counts the streams that are open, and the vibrations.
WATCHED = """
const realFetch = fetch;
window.streams = window.mostStreams = window.vibrations = 0;
window.fetch = (url, options) => {
  if (url.includes("/Watch")) {
    mostStreams = Math.max(mostStreams, ++streams);
    options.signal.addEventListener("abort", () => streams--);
  }
  return realFetch(url, options);
};
navigator.vibrate = () => ++vibrations;
"""
SET_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# The hall's own selectors that reach into a table, as when two stylesheets use one name.
STYLED_BY_THE_HALL = """[...document.styleSheets].filter(({ href }) => /assets.(hall|tournament)/.test(href))
  .flatMap(({ cssRules }) => [...cssRules]).map(({ selectorText }) => selectorText)
  .filter((selector) => selector && document.querySelector(`.table :is(${selector})`))"""


def invitation(cup):
    cup.record(sign_up_set={"open": True})
    return bare(cup.call("GetLinks").sign_up_link)


def names(cup):
    return [player.name for player in cup.call("GetTournament").players]


def faults(server, cup, folder, receipts):
    """Ends and publishes a tournament of one table, and audits the folder."""
    with closing(Remote(server.address)) as remote:
        cup = cup.through(Desk(remote, server.token))
        cup.resign(2)
        cup.record(closed={})
        (folder / "logs").mkdir(parents=True)
        write_tournament_log(cup.entries(), folder / LOG_NAME)
        for match in cup.matches():
            matchctl("export", match.id, "-o", folder / "logs" / f"{match.id}.jsonl", env=server.env)
    return matchctl("audit", folder, "--receipts", receipts, "--json", code=None).records[0]["faults"]


@both_sizes
def test_from_signing_up_through_a_series_to_the_next_round(hall, desk, new_tab, size):
    cup = desk.cup(0, best_of=3, rounds=2, round_minutes=50)
    cup.add(LEFTWARD, "Olive", "Rust")
    ada = Visitor(new_tab(size))
    ada.page.add_init_script(WATCHED)
    ada.visit(hall, "join", invitation(cup)).sees("form", "Your name is public").looks_right()
    ada.page.get_by_label("Your name").fill(HOSTILE)
    ada.press("Sign up").sees(".now", "You are in").sees(".now", HOSTILE).looks_right()

    cup.pair((4, 1), (2, 3))
    ada.sees(".now", "Table 1").has_title("● Round 1: table 1").looks_right()
    assert ada.page.evaluate("vibrations") == 1
    assert not any(player.joined for player in cup.table().players)
    cup.join(1)
    ada.press("Take your seat").sees(".dock").sees(".bar .round-clock", "49:")
    ada.menu("Call a judge").press("Call").sees(".match .news", "You have called a judge")
    cup.record(call_answered={"entry": cup.call("GetTournament").calls[0].entry})
    cup.record(time_extended={"seconds": 120})
    cup.record(time_called={})
    ada.sees(".match .news", "The round is extended by 2 minutes.")
    ada.sees(".match .news", "A judge has answered").sees(".match .news", "Time is called")
    ada.sees(".bar .round-clock", "Time called").looks_right().press("Dismiss")

    cup.resign(1)
    ada.sees(OVER, "You lead 1").has_title("game 2").looks_right().press("Play game 2").sees_no(OVER)
    cup.join(1)
    assert ada.sees(".dock").page.evaluate("mostStreams") == 1
    ada.menu("The tournament").sees("button", "Back to your game").page.reload()
    ada.sees(".dock")
    cup.resign(1)
    ada.sees(OVER, "Wait for the next round")
    cup.report(2, 2)
    cup.pair((4, 2), (1, 3))
    ada.sees(OVER, "Round 2, table 1, against Olive").sees(".prompt", "★").press("The tournament")
    ada.sees(".player-round", "Won 2-0").sees(".rank-figures", "3 points").looks_right()
    ada.press("Replay game 1 of round 1").sees(".replay").sees(".over-replay", "Round 2: table 1")
    ada.tap(".over-replay").follow("Why this rank").sees("h3", "Why this rank").sees(".news", "Your table is waiting")


def test_a_player_reads_the_analysis_of_a_game_in_the_replays_own_styles(hall, desk, new_tab):
    cup = desk.cup(2)
    cup.pair((1, 2))
    cup.join(2)
    ada = Visitor(new_tab()).enter(hall, cup.links[1]).press("Take your seat").sees(".table")
    cup.resign(1)
    ada.sees(OVER).press("Analysis").sees("#curve")
    assert ada.page.locator("#curve").bounding_box()["width"] > ada.page.viewport_size["width"] / 2
    # The worker has to start, and gives way to all else that runs.
    ada.page.locator(".summary").wait_for(timeout=120_000)


def test_a_first_visit_and_move_are_small(hall, desk, new_tab):
    cup = desk.cup(2)
    cup.pair((1, 2))
    cup.join(2)
    ada = Visitor(new_tab()).enter(hall, cup.links[1]).press("Take your seat").sees(".table")
    assert 50_000 < ada.page.evaluate(LOADED) < MOST_BYTES
    assert ada.sees(".card").page.evaluate(STYLED_BY_THE_HALL) == []

    cup.record(round_unpaired={})
    ada.sees(".match .news", "Round 1 was unpaired").sees(OVER, "Wait for round 1")
    cup.pair((2, 1))
    ada.press("Take your seat").sees_no(OVER).sees(".dock")
    cup.call("ReplaceLink", player=1)
    ada.sees("[role=alert]", "This link was replaced").looks_right().follow("All tournaments").sees(
        ".destinations", "Cup"
    )
    assert not ada.page.locator(".mine").count()
    ada.visit(hall, "me", bare(cup.links[2])[:60]).sees("h1", "This link is not whole")


def test_a_lost_answer_and_a_reload_sign_up_once_and_a_device_keeps_players_apart(hall, desk, new_tab):
    cup = desk.cup(0, name="Shared Cup")
    code = invitation(cup)
    phone = Visitor(new_tab()).visit(hall, "join", code)
    phone.page.get_by_label("Your name").fill("ada@example.com")
    phone.press("Sign up").sees(".error", "email address").page.get_by_label("Your name").fill("Ada")
    phone.page.evaluate(
        "() => { const real = fetch; fetch = (...given) => real(...given).then(() => Promise.reject()); }"
    )
    phone.page.get_by_role("button", name="Sign up").dblclick()
    phone.sees(".notice", "Reconnecting").page.reload()
    phone.sees(".now", "Ada")
    assert names(cup) == ["Ada"]

    phone.visit(hall, "join", code).sees("a", "Continue as Ada").looks_right().press("Sign up someone else")
    phone.page.get_by_label("Your name").fill("Bo")
    phone.press("Sign up").sees(".now", "Bo").follow("All tournaments").sees(
        ".destinations", "Sign-up is open"
    ).looks_right()
    phone.follow("Continue as Ada").sees(".now", "Ada").press("Forget this link").press("Forget")
    assert phone.sees(".mine").tab.texts(".mine strong") == ["Continue as Bo"]
    cup.record(sign_up_set={})
    phone.visit(hall, "join", code).sees("[role=alert]", "Sign-up is closed").sees("a", "Continue as Bo")
    phone.forgive_lost_connections()


def test_a_paper_result_is_given_disputed_and_confirmed_and_a_player_drops(hall, desk, new_tab):
    cup = desk.cup(2, paper=True, best_of=3, rounds=2)
    cup.pair((1, 2))
    amber = Visitor(new_tab()).enter(hall, cup.links[1])
    indigo = Visitor(new_tab(LAPTOP)).enter(hall, cup.links[2])
    amber.press("Give the result").page.get_by_label("Amber").check()
    amber.page.get_by_label("Lost").select_option("1")
    amber.looks_right().press("Send the result").sees(".now", "You reported")
    indigo.has_title("Confirm the result").press("Give another result").page.get_by_label("A draw").check()
    indigo.press("Send the result")
    amber.sees(".now", "These differ").looks_right()
    indigo.sees(".now", "These differ").page.context.set_offline(True)
    indigo.press("Confirm theirs").press("Confirm theirs").sees(".news", "Sending the result")
    indigo.page.context.set_offline(False)
    indigo.sees(".now h2", "Lost 1-2 (reported)")
    assert cup.table().result.text == "Amber wins 2-1 (reported)."

    amber.sees(".now h2", "Won").press("Drop").press("Cancel")
    indigo.press("Drop").press("Drop").sees(".now", "You have dropped")
    assert [player.dropped for player in cup.call("GetTournament").players] == [False, True]
    assert len(cup.entries("slip")) == 3
    indigo.forgive_lost_connections()


def test_a_hidden_tab_gives_its_stream_to_a_newer_one_with_the_same_link(hall, desk, new_tab):
    cup = desk.cup(2)
    first = Visitor(new_tab())
    first.page.add_init_script(WATCHED)
    first.enter(hall, cup.links[1]).sees(".now").page.evaluate(SET_HIDDEN, True)
    cup.pair((1, 2))
    first.has_title("● Round 1")
    Visitor(new_tab(beside=first.tab)).enter(hall, cup.links[1]).sees(".now")
    first.page.wait_for_function("() => streams === 0", polling=20)
    cup.report(1, 1)
    first.page.evaluate(SET_HIDDEN, False)
    first.sees(".now h2", "Won")


def test_a_deck_is_checked_registered_and_brought_to_the_seat(hall, desk, new_tab):
    cup = desk.cup(2, "friends")
    ada = Visitor(new_tab()).enter(hall, cup.links[1]).press("Register a deck")
    ada.page.get_by_label("Paste a deck list").fill("3 No Such Card")
    ada.press("Check and register").sees(".deck-outcome.error", "No Such Card").looks_right()
    ready = find_game("friends").materials.house().decks[-1]
    lines = [f"{line.count} {line.card}" for line in ready.cards]
    listed = "\n".join([*lines, "Sideboard", *(f"{line.count} {line.card}" for line in ready.sideboard)])
    ada.page.get_by_label("Paste a deck list").fill(listed)
    ada.press("Check and register").sees("section", "Registered:").sees_no("dialog")
    assert cup.place(1).deck.cards == ready.cards
    cup.pair((1, 2))
    ada.sees("section", "Only a judge can replace it").looks_right().press("Take your seat").sees(".dock")
    # The server refuses a join with any other deck.
    assert cup.table().players[0].joined
    ada.forgive_lost_connections()


def test_a_restart_loses_nothing_and_the_receipts_expose_a_store_that_went_back(new_tab, tmp_path):
    store, published = tmp_path / "matches.sqlite", tmp_path / "published"
    with closing(Server(tmp_path, "--web", "127.0.0.1:0", store=str(store))) as server:
        with closing(Remote(server.address)) as remote:
            cup = Desk(remote, server.token).cup(2, best_of=3)
            cup.pair((1, 2))
            # This game is played elsewhere.
            cup.join(1, 2)
            cup.resign(2)
            cup.join(2)
        ada = Visitor(new_tab()).enter(server, cup.links[1]).press("Play game 2").sees(".dock")
        server.kill()
        ada.sees(".notice", "Reconnecting")
        backup = {file: file.read_bytes() for file in tmp_path.glob("matches.sqlite*") if file.is_file()}
        server.start()
        with closing(Remote(server.address)) as remote:
            cup = cup.through(Desk(remote, server.token))
            cup.record(reason="Slow play", penalty_given={"player": 1, "kind": "PENALTY_KIND_WARNING"})
        ada.sees(".match .news", "warning. Reason: Slow play").menu("The tournament").press("Receipts")
        with zipfile.ZipFile(ada.saved("dialog button.primary", tmp_path)) as archive:
            archive.extractall(tmp_path)
        (folder,) = (one for one in tmp_path.glob("receipts-*") if one.is_dir())
        assert len(list(folder.iterdir())) == 3
        assert read_tournament_file(folder / f"{cup.id}-player1.jsonl").entries[-1].reason == "Slow play"
        assert faults(server, cup, published, folder) == []

        server.kill()
        for file in tmp_path.glob("matches.sqlite-*"):
            file.unlink()
        for file, data in backup.items():
            file.write_bytes(data)
        server.start()
        ada.sees(".news", "differs from what it signed")
        assert [fault["check"] for fault in faults(server, cup, tmp_path / "rewritten", folder)] == ["receipts"]
        ada.forgive_lost_connections()
