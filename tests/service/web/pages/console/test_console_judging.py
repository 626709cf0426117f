"""A floor judge's work during a round, and what can be done to a player."""

from match_api.v1.service_pb2 import Status
from match_domain.games import newest_game
from tests.service.web.pages.console.organisers import FORM, Organiser
from tests.support.browser import LAPTOP, PHONE, both_sizes
from tests.support.cups import refusal
from tests.support.pages import TableStream


def causes(cup, match_id):
    return [
        update.sight.cause
        for one in cup.desk.call("Watch", match_id=match_id, stop_at_latest=True)
        for update in one.news.updates
    ]


@both_sizes
def test_a_judge_sees_who_is_missing_answers_a_call_rules_and_looks(hall, desk, new_tab, size):
    cup = desk.cup(6, "4789", {"clock_seconds": 600, "private": True}, round_minutes=50)
    cup.pair([1, 2], [3, 4], [5, 6])
    cup.join(1, 2, 3)
    match = cup.match_of(1)
    judge = Organiser(new_tab(size)).sign_in(hall, hall.token, cup)
    with TableStream(hall.web, match, cup.place(1).ticket):
        judge.row(2, "not joined").page.locator('[data-table="1"] .seat').first.locator(".away").wait_for(
            state="hidden"
        )
        assert judge.tab.texts('[data-table="1"] .away') == ["not seen"]
        assert len(judge.tab.texts('[data-table="1"] .used')) == 2
        cup.record(3, judge_called={})
        judge.sees(".judge-call", "Table 2").looks_right("called")
    assert judge.page.title().startswith("(1) Judge called")
    judge.press("Needs a judge 1").sees_no('[data-table="1"]').row(2, "Result").press("Answer").sees_no(".judge-call")
    assert not cup.call("GetTournament").calls
    assert "Judge" not in judge.page.title()

    judge.press("All 3").at_table(3).looks_right("table").press("Put on paper").send("Put it on paper").row(
        3, "on paper"
    )
    judge.at_table(3).press("More time").fill("Minutes", "7").looks_right("time").send("Extend")
    assert cup.table(3).deadline.seconds - cup.table(2).deadline.seconds == 7 * 60
    judge.press("Result at table 2").sees(FORM, "is a ruling").press("Cancel")

    judge.at_table(1).follow("Watch").sees(".dock").looks_right("watch")
    cup.record(4, judge_called={})
    judge.sees(".judge-call", "Table 2")
    judge.press("Ruling").fill("Reason", "A spilt drink").looks_right("ruling").send("Pause").sees(
        ".notices", "A spilt drink"
    )
    judge.press("Ruling").fill("Reason", "Dry again").send("Resume").sees_no(".notices", "Paused")
    assert judge.page.title().startswith("(1) Judge called")
    judge.press("Answer").sees("#told", "waits for you at table 2")
    judge.press("See secrets").sees(FORM, "The players will see").looks_right("look").press("Cancel")
    assert not any(cause.HasField("look") for cause in causes(cup, match))
    judge.press("See secrets").press("Look, and log it").sees(".replay").looks_right("secrets")
    assert [cause.look.organiser for cause in causes(cup, match) if cause.HasField("look")] == ["judge"]
    assert len(judge.tab.texts("#eyes option")) == 4

    judge.page.go_back()
    judge.follow("More").sees("h3", "Judges").looks_right("more").press("What a judge did").fill("name", "judge").press(
        "Show"
    )
    judge.sees(".acts", "A spilt drink").sees(".acts", "look").looks_right("acts")


def test_each_ruling_reaches_a_pod_and_its_rewind(hall, desk, new_tab):
    cup = desk.cup(4, "rex", {"seats": 4, "clock_seconds": 600})
    cup.pair([1, 2, 3, 4])
    cup.join(1, 2, 3, 4)
    first, names = cup.match_of(1), [player.name for player in cup.table().players]
    judge = Organiser(new_tab(PHONE)).sign_in(hall, hall.token, cup).go(t=cup.id, watch=first)

    def begin(kind):
        return judge.press("Ruling").select("Kind", kind).fill("Reason", kind)

    begin("Note").send("Note")
    begin("Add time to a clock").fill("Seconds", "90").send("Add time to a clock")
    begin("Rewind").looks_right("rewind").send("Rewind")
    rulings = [cause.ruling for cause in causes(cup, first) if cause.HasField("ruling")]
    assert [one.WhichOneof("kind") for one in rulings] == ["note", "add_time", "rewind"]
    assert rulings[1].add_time.seconds == 90
    second = rulings[2].rewind.fork_id
    begin("Remove a seat").field("Whose").select_option("4")
    judge.send("Remove a seat")
    assert cup.desk.call("GetView", match_id=second).match.removed_seats == [4]
    begin("Give the game's result")
    for name in names:
        judge.select(name, "Wins" if name == names[1] else "Loses")
    judge.looks_right("ruled-result").send("Give the game's result")
    assert (cup.desk.call("GetView", match_id=second).match.status, cup.table().result.winners) == (
        Status.STATUS_FINISHED,
        [2],
    )

    judge.follow("Back").press("Correct at table 1").page.keyboard.type("d")
    judge.tap(judge.page.get_by_role("checkbox", name=names[0])).looks_right("pod").send("Correct the result")
    assert cup.table().result.drawn == [2, 3, 4]


def test_all_that_can_be_done_to_a_player_and_a_round(hall, desk, new_tab):
    cup = desk.cup(4, "cosplay-battle")
    deck = newest_game("cosplay-battle").materials.house().decks[0]
    head = Organiser(new_tab(LAPTOP)).sign_in(hall, hall.token, cup)

    def player():
        return cup.call("GetTournament").players[0]

    head.press("Open sign-up").sees(".qr-code").looks_right("sign-up")
    assert head.field("The link").input_value() == cup.call("GetLinks").sign_up_link
    head.follow("Print it").sees(".poster img").follow("Back").press("Close sign-up").sees("button", "Open sign-up")
    head.follow(player().name).press("Rename").fill("Name", "Ada King").send("Rename").sees("h2", "Ada King")
    head.looks_right("player").press("Replace link").send("Replace it").sees(".qr-code")
    with refusal("BAD_CREDENTIAL"):
        cup.place(1)
    assert cup.place(head.field("The link").input_value()).player.name == "Ada King"
    head.press("Close").press("Register deck").fill("Paste", "3 No such card").refused("Register it", "No such card")
    head.looks_right("deck").fill("Paste", "\n".join(f"{line.count} {line.card}" for line in deck.cards)).send(
        "Register it"
    )
    head.press("Drop").send("Drop")
    assert (player().has_deck, player().dropped) == (True, True)
    head.press("Return").press("Give a bye").select("It scores", "A draw").looks_right("bye").send("Record it")
    head.press("Penalty").tap("text=Disqualification").fill("Reason", "Marked cards").looks_right("penalty")
    head.send("Give the penalty")
    assert player().disqualified
    head.press("Lift a penalty").fill("Reason", "They were not").looks_right("lift").send("Lift it")
    assert not player().disqualified
    assert not player().dropped

    head.follow("More").press("Number of rounds").fill("Swiss rounds", "5").send("Change it")
    head.press("Pair round 1").send("Pair").sees("h2", "Round 1 of 5")
    assert [(bye.number, bye.points) for bye in cup.call("GetTournament").round.byes if bye.requested] == [(1, 1)]
    head.press("Time").looks_right("call-time").send("Call time").sees(".round-clock", "Time called")
    head.follow("More").press("Unpair the round").looks_right("unpair").send("Unpair").sees("button", "Pair round 1")
    assert cup.call("GetTournament").tournament.round == 0


def test_an_organiser_reads_a_finished_tables_analysis_and_the_browser_leads_back(hall, desk, new_tab):
    cup = desk.cup(2)
    cup.pair()
    cup.join(1, 2)
    cup.resign(2)
    head = Organiser(new_tab(PHONE)).sign_in(hall, hall.token, cup).row(1, "Correct")
    head.at_table(1).follow("View").press("Analysis").sees("#review", "resigned").looks_right("analysis")
    lines_of_title = "(title) => title.offsetHeight / parseFloat(getComputedStyle(title).lineHeight)"
    assert round(head.page.locator("h1").evaluate(lines_of_title)) <= 2
    head.page.go_back()
    head.row(1, "Correct").sees_no(".replay")
