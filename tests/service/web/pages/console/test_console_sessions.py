"""Signing in and out, and what happens to a form while the server or another judge does something else."""

from contextlib import closing

from matchctl.client.remote import Remote
from tests.service.web.pages.console.organisers import FORM, Organiser
from tests.service.web.pages.seats import link
from tests.support.browser import LAPTOP, PHONE
from tests.support.cups import Desk


def test_a_token_leaves_the_address_stays_where_it_was_asked_to_and_can_be_revoked(hall, desk, new_tab):
    head = Organiser(new_tab(LAPTOP)).sign_in(hall, hall.token)
    assert (head.page.url, head.page.evaluate("isSecureContext")) == (link(hall, "console", "")[:-1], False)
    head.page.go_back()
    assert "token" not in head.page.url
    head.page.go_forward()
    head.sees("h2", "Tournaments")
    other_tab = Organiser(new_tab(beside=head.tab).open(link(hall, "console", ""))).sees("h2", "Sign in")
    other_tab.fill("Your token", "hunter2").press("Sign in").sees(".notice", "not an organiser's token")

    head.press("Your account").looks_right("account").press("Judges and their tokens").press("Add a judge")
    head.fill("name", "Floor judge").send("Show the QR code").sees(".qr-code").looks_right("judge-code")
    pasted = head.field("The link").input_value()
    floor = Organiser(new_tab(PHONE).open(link(hall, "console", ""))).sees("h2", "Sign in").looks_right("sign-in")
    floor.fill("Your token", f" {pasted} ").tap("text=Stay signed in").press("Sign in").sees("h2", "Tournaments")
    cup = desk.cup(2)
    later = Organiser(new_tab(beside=floor.tab).open(link(hall, "console", f"t={cup.id}"))).sees("h2", "2 players")

    head.press("Close").press("Your account").press("Judges and their tokens").sees(".items", "Floor judge")
    head.looks_right("judges").tap(".items li:has-text('Floor judge') button").send("Revoke")
    for judge in (later, floor):
        judge.sees("h2", "Sign in")
        assert judge.page.evaluate("[localStorage.length, sessionStorage.length]") == [0, 0]
    later.sees(".notice", "has been revoked").forgive_lost_connections()
    head.press("Your account").press("Sign out").sees(".notice", "signed out").page.reload()
    head.sees("h2", "Sign in")


def test_an_update_leaves_a_form_alone_and_is_not_overwritten_unseen(hall, desk, new_tab):
    cup = desk.cup(4, paper=True)
    cup.pair([1, 2], [3, 4])
    head = Organiser(new_tab(LAPTOP)).sign_in(hall, hall.token, cup)
    head.row(2, "Result").page.get_by_role("button", name="More for table 2").focus()
    cup.report(2, 3)
    head.row(2, "Correct")
    assert head.page.evaluate("document.activeElement.ariaLabel") == "More for table 2"

    head.press("Correct at table 2").page.keyboard.type("d")
    head.field("Reason").press_sequentially("Half a sen")
    cup.report(2, 4)
    head.sees(FORM, cup.table(2).result.text).page.keyboard.type("tence")
    head.refused("Correct the result", "has changed meanwhile")
    assert cup.table(2).result.winners == [4]
    head.send("Correct the result")
    assert (cup.table(2).result.drawn, cup.entries()[-1].reason) == ([3, 4], "Half a sentence")


def test_a_double_tap_and_an_answer_lost_in_a_restart_give_one_penalty(start_server, new_store, relay_to, new_tab):
    server = start_server(new_store(), "--web", "127.0.0.1:0")
    relay = relay_to(server)
    with closing(Remote(server.address)) as remote:
        cup = Desk(remote, server.token).cup(2)
        head = Organiser(new_tab(LAPTOP)).sign_in(relay, server.token, cup, player=1)
        head.press("Penalty").fill("Reason", "Slow play")
        relay.passes = lambda reply: False
        head.page.get_by_role("button", name="Give the penalty").dblclick()
        head.field("Reason").press("Enter")
        entries = (one for response in cup.call("WatchTournament") for one in response.entries)
        assert any(one.event.HasField("penalty_given") for one in entries)
    server.kill()
    relay.cut()
    relay.passes = lambda reply: True
    head.sees(FORM, "Trying again").looks_right("waiting")
    server.start()
    head.sees_no(FORM).sees(".notice.warning", "Slow play").forgive_lost_connections()
    with closing(Remote(server.address)) as remote:
        assert len(cup.through(Desk(remote, server.token)).entries("penalty_given")) == 1
