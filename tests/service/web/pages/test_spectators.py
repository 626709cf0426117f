"""The front page, a tournament's page and the projector."""

from tests.service.web.pages.halls import HOSTILE, LEFTWARD, Visitor, report_all
from tests.support.browser import both_sizes

WALL = {"width": 1920, "height": 1080}


@both_sizes
def test_a_tournament_is_followed_from_its_roster_to_its_bracket(hall, desk, new_tab, size):
    name = f"Open {size['width']}"
    cup = desk.cup(7, name=name, rounds=1, cut=8, round_minutes=40)
    cup.add(HOSTILE, LEFTWARD)
    fan = Visitor(new_tab(size)).visit(hall).follow(name).sees(".entered", HOSTILE).looks_right()

    cup.pair((1, 2), (3, 4), (5, 6), (9, 8), byes=[{"player": 7, "outcome": "ROUND_OUTCOME_WIN"}])
    fan.sees(".pairing", "bye").sees(".round-clock", "39:")
    cup.join(1, 2)
    cup.report(2, 3)
    cup.report(2, 4)
    cup.report(4, 9)
    fan.sees("[data-table='4']", "reported").looks_right()
    assert fan.tab.text(".overturned") == "Overturned: Olive wins (reported). Now: Rust wins (reported)."
    fan.page.get_by_label("Find a name or table").fill("INDI")
    assert fan.tab.texts(".pairing .player") == ["Amber", "Indigo"]
    fan.follow("Watch").sees(".match .table").page.go_back()

    cup.resign(2)
    cup.report(3, 5)
    fan.follow("Standings").sees(".standings", "1 reported").sees(".top", "all results are in").looks_right()
    fan.follow(LEFTWARD).sees(".player-round", "Won (reported)").tap("summary").sees("details", HOSTILE).looks_right()
    assert LEFTWARD in fan.tab.texts("section:has(.sums) p bdi")

    first = cup.pair()
    cup.report(1, winner := first.tables[0].players[0].number)
    fan.follow("Bracket").sees(".bracket section:nth-child(2) .player").looks_right()
    assert fan.tab.texts(".bracket h3") == ["Quarter-finals", "Semi-finals", "Final"]
    assert [text[-1] for text in fan.tab.texts(".bracket section:first-child .seat small")] == list("18452736")
    assert fan.page.get_attribute(".bracket section:nth-child(2) .player", "href").endswith(f"/player/{winner}")
    fan.follow("Pairings").page.get_by_label("Round", exact=True).select_option("Round 1")
    fan.sees(".overturned").page.reload()
    fan.sees(".overturned")


def test_a_full_tournament_draws_only_what_is_read_and_a_wrong_clock_does_not_matter(hall, desk, new_tab):
    cup = desk.cup(2048, name="Full House", paper=True, round_minutes=40)
    cup.pair(*((number, number + 1) for number in range(1, 2048, 2)))
    fan = Visitor(new_tab())
    fan.page.add_init_script("const realNow = Date.now; Date.now = () => realNow() + 3_600_000;")
    fan.visit(hall, "tournament", cup.id).sees(".list-foot", "974 rows left").sees(".round-clock", "39:")
    fan.page.get_by_label("Find a name or table").fill("player 2047")
    cup.report(1024, 2048)
    fan.sees("[data-table='1024']", "reported").follow("Standings").sees(".standings tbody tr:first-child", "2048")
    fan.tap(".list-foot button").sees(".list-foot", "1,898 rows left")
    fan.page.get_by_label("Find a name").fill("umber")
    assert fan.sees_no(".list-foot button").tab.texts(".standings .player") == ["Umber"]


def test_a_private_or_missing_tournament_gets_a_sentence(hall, desk, new_tab):
    private = desk.cup(2, name="Closed Doors", match={"private": True})
    desk.cup(0)
    fan = Visitor(new_tab()).visit(hall).sees(".destinations li")
    assert "Closed Doors" not in fan.tab.text("main")
    fan.visit(hall, "tournament", private.id).sees("[role=alert]", "is private")
    fan.visit(hall, "tournament", "0" * 16).sees("[role=alert]", "no such tournament")
    fan.visit(hall, "tournament", "cup").sees("h1", "names no tournament")


def test_the_projector_invites_only_with_the_code_and_turns_its_pages(hall, desk, new_tab):
    cup = desk.cup(28, name="Friday Night at the Lantern", paper=True, round_minutes=50)
    cup.add(HOSTILE, LEFTWARD)
    cup.record(sign_up_set={"open": True})
    wall = Visitor(new_tab(WALL))
    # The test turns the pages, in place of the timer.
    wall.page.add_init_script(
        "const every = setInterval; setInterval = (run, time) => time < 5000 ? every(run, time) : (window.turn = run)"
    )
    wall.visit(hall, "projector", cup.id).sees("li", "Amber")
    assert not wall.page.locator("svg").count()
    wall.visit(hall, "projector", f"{cup.id}.{cup.call('GetLinks').sign_up_code}").sees("aside svg").looks_right()

    paired = cup.pair()
    wall.sees("h2", "Find your name").sees_no("aside").sees(".round-clock", "49:")
    cup.record(time_called={})
    wall.sees(".round-clock", "Time called").looks_right()
    first = wall.tab.texts("li strong")
    wall.page.evaluate("turn()")
    everyone = first + wall.sees("footer", "Page 2 of 2").tab.texts("li strong")
    assert (len(set(everyone)), everyone[1:5]) == (30, ["Amber", "Indigo", "Olive", "Player 9"])
    report_all(cup, paired)
    wall.sees("h2", "Standings").sees("li", "1 reported").looks_right().page.evaluate("turn()")
    wall.sees_no("li:nth-child(7)")
    assert not wall.page.locator("a, button, input").count()
