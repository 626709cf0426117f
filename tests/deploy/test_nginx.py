"""A real nginx, with the file in deploy/, before two replicas on PostgreSQL."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import count
from random import Random
from types import SimpleNamespace

import pytest

from match_api.v1 import service_pb2 as api
from match_domain.log.audit import audit
from match_domain.log.findings import verdict_word
from matchctl import Client
from matchctl.client.routing import ROUTE_HEADER
from tests.service.web.pages.seats import ASKED, Player, actions_of, new_table, until_asked
from tests.support.connect import fetch
from tests.support.nginx import Nginx
from tests.support.processes import Server, bearer
from tests.support.threaded_server import wait_until
from tests.support.wire import Table

GAME = "royal-four-ces"


@pytest.fixture(scope="module")
def site(new_database, tmp_path_factory):
    home, store = tmp_path_factory.mktemp("replicas"), new_database()
    flags = ("--web", "127.0.0.1:0", "--metrics", "127.0.0.1:0")
    with ExitStack() as running:
        replicas = [running.enter_context(closing(Server(home, *flags, store=store))) for _ in range(2)]
        proxy = running.enter_context(closing(Nginx(replicas)))
        yield SimpleNamespace(replicas=replicas, proxy=proxy, token=replicas[0].token)


@pytest.fixture
def client(site, monkeypatch):
    """The organiser's, through the proxy."""
    monkeypatch.setenv("MATCHCTL_CA", str(site.proxy.authority))
    with Client(site.proxy.address, site.token) as client:
        yield client


def metric(replica, name):
    text = fetch(f"http://{replica.facts['metrics']}", "/metrics").body.decode()
    return sum(map(float, re.findall(rf"(?m)^matchctl_{name}\S* (\S+)$", text)))


def watch(site, name):
    """Gives a function that lists the replicas on which a metric has risen since now."""
    before = [(replica, metric(replica, name)) for replica in site.replicas]
    return lambda: [replica for replica, figure in before if metric(replica, name) > figure]


def bring_back(site, replica):
    """Starts it again, and waits until nginx takes it for sound on both ports."""
    replica.start()
    stub = site.proxy.stub()

    def is_called(call):
        called = watch(site, "calls_total")
        call()
        return replica in called()

    for call in (lambda: stub.ListGames(api.ListGamesRequest()), lambda: site.proxy.call("ListGames")):
        wait_until(lambda call=call: is_called(call))


def test_all_who_play_watch_or_judge_a_match_meet_on_one_replica_and_the_matches_are_shared_out(site, client):
    holders = []
    while len(holders) < 4 or len(set(holders)) < 2:
        assert len(holders) < 30
        made, called = client.create_match(GAME), watch(site, "calls_total")
        with client.join(made.tickets[0]), client.join(made.tickets[1]), Client(site.proxy.address) as spectator:
            assert len(list(spectator.watch(made.match.id, follow=False))) == client.view(made.match.id).match.entries
            site.proxy.call("GetView", {"matchId": made.match.id}, {ROUTE_HEADER: made.match.id})
            # With no header, the ticket says which match.
            site.proxy.stub().GetView(api.GetViewRequest(), metadata=bearer(made.tickets[0]))
            site.proxy.call("GetView", {}, dict(bearer(made.tickets[1])))
        (holder,) = called()
        holders.append(holder)
        wait_until(lambda: not metric(holders[-1], "open_streams"))


@pytest.mark.parametrize("header", ["no header", "a wrong one"])
def test_every_move_lands_once_and_is_seen_wherever_calls_are_sent(site, client, header):
    table, numbers = Table(site.replicas[0]).through(site.proxy), count()

    def call(method, request, seat):
        ticket, route = table.tickets.get(seat), [(ROUTE_HEADER, f"not an id {next(numbers) ** 2}")]
        metadata = bearer(ticket) + (route if header == "a wrong one" else [])
        return getattr(table.stub, method)(request, metadata=metadata, timeout=30)

    table.call = call
    held = watch(site, "calls_total")
    # With no header and no ticket, calls go to each replica in turn.
    streams = [call("Watch", api.WatchRequest(match_id=table.id, after=3), 0) for _ in range(2)]
    for number in range(4, 24):
        seat = table.asked()[0]
        request = table.request(seat, f"move {number}")
        assert [table.submit(seat, request), table.submit(seat, request)] == [number, number]
        assert table.view().match.entries == number
    table.resign(1)
    log = client.read_log(table.id)
    for stream in streams:
        hashes = [update.hash for response in stream for update in response.news.updates]
        assert hashes == [entry.hash for entry in log[3:]]
    assert (verdict_word(audit(log)), held()) == ("clean", site.replicas)


def test_seats_play_on_when_their_replica_is_killed(site, client):
    made, written = client.create_match(GAME, options={"max_turns": "4"}), watch(site, "entries_total")
    killed = []

    def play(ticket):
        rng, acknowledged = Random(0), []
        with client.join(ticket) as seat:
            for decision in seat.decisions():
                if seat.number == 1 and acknowledged and not killed:
                    killed.extend(written())
                    killed[0].kill()
                acknowledged.append(seat.act(rng.choice(decision.actions).choice))
        return acknowledged

    with ThreadPoolExecutor() as threads:
        acknowledged = [entry for entries in threads.map(play, made.tickets) for entry in entries]
    log = client.read_log(made.match.id)
    (replica,) = killed
    bring_back(site, replica)
    assert sorted(acknowledged) == [entry.number for entry in log if entry.cause.HasField("action")]
    assert verdict_word(audit(log)) == "clean"


def test_a_page_names_its_match_and_plays_on_when_its_replica_is_killed(site, client, new_tab):
    table = new_table(SimpleNamespace(organiser=client, stub=site.proxy.stub))
    tab, routes, written = new_tab(ignore_https_errors=True), set(), watch(site, "entries_total")
    tab.page.on("request", lambda sent: sent.method == "POST" and routes.add(sent.headers.get(ROUTE_HEADER)))
    tab.open(f"{site.proxy.web}/play#{table.tickets[1]}")
    ada = Player(tab).press("Take your seat").sees(".dock")
    until_asked(table)
    ada.sees(ASKED)
    tab.forgive_failed_requests()
    (replica,) = written()
    (other,) = set(site.replicas) - {replica}
    replica.kill()
    wait_until(lambda: metric(other, "open_streams"))
    ada.sees_no("body", "Reconnecting").play_first()
    wait_until(lambda: actions_of(table))
    bring_back(site, replica)
    assert routes == {table.id}


def test_a_page_routes_a_table_by_its_match_and_a_practice_fork_by_its_parent(site, new_tab):
    match, tournament, fork = "a" * 16, "b" * 16, "c" * 16
    script = """async ([match, tournament, fork]) => {
      const { routeOf, keepTogether } = await import("./assets/common/route.js");
      const [link, ticket] = [`player3.${tournament}.secret`, `seat1.${fork}.secret`];
      keepTogether(ticket, `seat2.${match}.secret`);
      const asked = [[{}, link], [{ table: { matchId: match } }, link], [{}, ticket], [{ tournament: "Cup" }, "token"]];
      return asked.map((call) => routeOf(...call) ?? "");
    }"""
    tab = new_tab(ignore_https_errors=True).open(f"{site.proxy.web}/play")
    assert tab.page.evaluate(script, [match, tournament, fork]) == [tournament, match, match, ""]
