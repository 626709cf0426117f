"""Entering, links, decks, and what a link's stream is sent."""

import json

import pytest

from match_domain.games import find_game
from match_service.auth.links import Link
from match_service.auth.tickets import Ticket
from tests.support import connect
from tests.support.cups import TOURNAMENTS, refusal

DECK_GAME = next(game for game in ("friends", "4789", "pontifuse", "rex") if find_game(game).decks)
FIRST, SECOND = find_game(DECK_GAME).materials.house().decks[:2]


def entered(links):
    return [(link.player.number, link.existed) for link in links]


def test_a_roster_that_is_read_again_adds_only_those_who_are_new(desk):
    cup = desk.cup(0)
    first = cup.add("Sam", "Sam", {"name": "Kim", "member_id": "7"})
    cup.record(player_renamed={"player": 1, "name": "Samira"})
    roster = ["sam", "Sam", "Sam", {"name": "Kimberly", "member_id": "7"}, {"name": "Kim", "member_id": "8"}]
    again = cup.add(*roster, only_new=True)
    assert entered(again) == [(1, True), (2, True), (4, False), (3, True), (5, False)]
    assert (again[0].link, again[3].member_id) == (first[0].link, "7")
    before = cup.entries()
    assert entered(cup.add(*roster, only_new=True)) == [(number, True) for number in (1, 2, 4, 3, 5)]
    with refusal("BAD_REQUEST", "has entered already"):
        cup.add("Lee", {"name": "Kay", "member_id": "8"})
    with refusal("BAD_REQUEST", "two players"):
        cup.add({"name": "Lee", "member_id": "9"}, {"name": "Kay", "member_id": "9"})
    assert cup.entries() == before


def test_an_organiser_names_a_tournament_and_others_give_its_whole_id(desk):
    name = f"Cup {desk.cup(0).id}"
    cup = desk.cup(1, name=name)
    for typed in (f" {name.upper()} ", cup.id[:10]):
        assert desk.call("GetTournament", tournament=typed).tournament.id == cup.id
        with refusal("NOT_FOUND", "all 16 digits"):
            desk.call("GetTournament", "", tournament=typed)
    with refusal("NOT_ALLOWED", "another tournament"):
        desk.cup(1, name=name).call("GetTournament", cup.links[1])
    with refusal("BAD_REQUEST", cup.id):
        desk.call("GetTournament", tournament=name)


def test_the_list_is_paged_and_shows_private_tournaments_to_organisers_only(local_desk, new_store, monkeypatch):
    monkeypatch.setattr("match_service.application.tournaments.opening.PAGE", 2)
    desk = local_desk(new_store())
    cups = [desk.cup(2, match={"private": private}) for private in (False, True, False)]
    first = desk.call("ListTournaments")
    rest = desk.call("ListTournaments", page_token=first.next_page_token)
    assert [one.id for one in (*first.tournaments, *rest.tournaments)] == [cup.id for cup in cups[::-1]]
    cups[0].pair()
    public = desk.call("ListTournaments", cups[1].links[1])
    assert ([one.round for one in public.tournaments], public.next_page_token) == ([0, 1], "")


def test_sign_up_needs_the_present_code_and_its_retry_gets_only_the_link_that_it_made(desk):
    cup = desk.cup(0, match={"private": True})
    cup.record(sign_up_set={"open": True})
    asked = {"code": cup.call("GetLinks").sign_up_code, "name": "Wren", "command_id": "a secret of this phone"}
    with refusal("BAD_REQUEST", "hard to guess"):
        cup.call("SignUp", "", **asked | {"command_id": "1"})
    link = cup.call("SignUp", "", **asked).link.link
    cup.record(sign_up_set={"open": False})
    assert (cup.call("SignUp", "", **asked).link.link, cup.place(link).player.name) == (link, "Wren")
    with refusal("RULING_IMPOSSIBLE", "Sign-up is closed"):
        cup.call("SignUp", "", **asked | {"command_id": ""})
    cup.record(sign_up_set={"open": True})
    with refusal("NOT_ALLOWED", "not the code"):
        cup.call("SignUp", "", **asked | {"command_id": ""})
    with refusal("NOT_ALLOWED", "not the code"):
        cup.call("SignUp", "", **asked | {"command_id": cup.entries("players_added")[0].command_id})
    cup.call("ReplaceLink", player=1)
    with refusal("NOT_ALLOWED", "has been replaced"):
        cup.call("SignUp", "", **asked)


def test_play_begins_only_with_the_deck_that_the_table_was_paired_with(desk):
    cup = desk.cup(0, DECK_GAME, rounds=1)
    with refusal("BAD_REQUEST", "deck of 'Bo'"):
        cup.add("Ada", {"name": "Bo", "deck": {"cards": [{"card": "No such card", "count": 1}]}})
    cup.add("Ada", "Bo")
    cup.add({"name": "Bo", "deck": SECOND}, only_new=True)
    cup.call("RegisterDeck", 1, deck=FIRST)
    cup.pair((1, 2))
    with refusal("RULING_IMPOSSIBLE", "only a judge"):
        cup.call("RegisterDeck", 1, deck=SECOND)
    cup.call("RegisterDeck", player=1, deck=SECOND)
    for deck, words in ((SECOND, "is not the deck"), (None, "has no deck")):
        with refusal("BAD_REQUEST", words):
            cup.join(1, deck=deck)
    for player in (1, 2):
        cup.join(player, deck=cup.place(player).deck)
    assert cup.place(1).deck == FIRST
    cup.rule(cup.match_of(1), rewind={"at": 3})
    cup.join(1, 2)
    cup.resign(1)
    assert cup.place(1).deck == SECOND
    cup.record(closed={})
    cup.check_audits_clean()


@pytest.mark.parametrize("how", ["link", "reseat", "reseat of a finished game"])
def test_a_link_and_its_ticket_are_replaced_together_on_every_replica(threaded_server, desk_at, how):
    desk, other = desk_at(threaded_server()), desk_at(threaded_server())
    cup = desk.cup(2, best_of=3)
    finished = cup.pair((1, 2)).tables[0].games[0].match_id
    cup.resign(2)
    elsewhere, ticket = cup.through(other), cup.place(1).ticket
    stream = elsewhere.call("WatchTournament", 1, own_only=True)
    assert next(stream).place.ticket == ticket
    for _ in range(2):
        if how == "link":
            cup.call("ReplaceLink", player=1, command_id="lost")
        elif how == "reseat":
            cup.rule(Ticket.parse(ticket).match_id, "lost", reseat={"seat": 2})
        else:
            cup.rule(finished, "lost", reseat={"seat": 1})
    for use in (lambda: next(stream), lambda: elsewhere.place(1), lambda: other.call("GetView", ticket)):
        with refusal("BAD_CREDENTIAL", "was replaced"):
            use()
    cup.links[1] = cup.call("GetLinks", players=[1]).links[0].link
    elsewhere.join(1)
    assert len(cup.entries("link_replaced")) == 1
    assert cup.matches()[0].entries == 3


def test_a_links_stream_has_its_own_entries_and_each_ticket_until_the_close(desk):
    cup = desk.cup(4, rounds=1, best_of=3)
    stream = cup.call("WatchTournament", 1, own_only=True, after=1)
    assert "Wait for round 1" in next(stream).place.text
    cup.pair((1, 2), (3, 4))
    assert next(stream).place.ticket == cup.place(1).ticket != ""
    cup.resign(3), cup.resign(3), cup.resign(2)
    news = next(stream)
    assert ([one.event.game_ended.table for one in news.entries], news.place.ticket) == ([1], cup.place(1).ticket)
    cup.resign(2)
    cup.record(closed={})
    rest = list(stream)
    assert [one.event.WhichOneof("kind") for news in rest for one in news.entries] == ["game_ended", "closed"]
    assert rest[-1].place.done
    with refusal("NO_SUCH_ENTRY", "gone back"):
        next(cup.call("WatchTournament", after=99))


@pytest.mark.parametrize("store_kind", ["sqlite"])
def test_over_connect_a_link_is_a_url_and_no_log_line_has_its_secret(start_server, new_store, desk_at):
    server = start_server(new_store(), "--web", "127.0.0.1:0", "--verbose")
    cup = desk_at(server).cup(2)
    cup.record(sign_up_set={"open": True})
    links, link = cup.call("GetLinks"), Link.parse(cup.links[1])
    assert (cup.links[1], link.address) == (f"{server.web}/me#{link}", server.address)
    assert links.sign_up_link == f"{server.web}/join#{cup.id}.{links.sign_up_code}"
    cup.pair((1, 2))

    def call(method, request, credential=""):
        return connect.call(server.web, method, request, credential, TOURNAMENTS.full_name)

    ticket = call("GetPlace", {}, cup.links[1])["place"]["ticket"]
    watching = desk_at(server).call("Watch", ticket)
    next(watching)
    players = call("GetTournament", {"tournament": cup.id})["round"]["tables"][0]["players"]
    assert [player.get("connected") for player in players] == [True, None]
    (line,) = [line for line in map(json.loads, server.log.splitlines()) if line.get("method") == "GetPlace"]
    assert (line["tournament"], line["player"]) == (cup.id, 1)
    assert link.secret not in server.log
    assert links.sign_up_code not in server.log
