"""Watch and Play against a real server process."""

import pytest

from match_api.v1 import service_pb2 as api
from match_api.v1.games_pb2 import Table as TableMessage
from match_domain.log.chain import Sealed
from match_domain.log.replay import replay
from match_domain.match.envelopes import wrap
from tests.support.versions import every_version
from tests.support.wire import PlayStream, Table, refused


def updates(news):
    return [update for item in news for update in item.updates]


def test_a_stream_resumes_after_every_entry_and_sends_the_open_decision_again(server):
    table = Table(server).advance(120)
    view = table.view()
    seat = (table.asked() or [1])[0]
    whole, decision = updates(table.news(seat)), table.view(seat).decision
    assert [update.sight.number for update in whole] == list(range(1, view.match.entries + 1))
    for after in range(len(whole) + 1):
        news = table.news(seat, after)
        assert (updates(news), news[-1].decision, news[-1].latest) == (whole[after:], decision, True)
        with PlayStream(table, seat, after) as stream:
            first = next(stream.responses).news
        assert first == news[0]
    with refused("OUT_OF_RANGE", "NO_SUCH_ENTRY"):
        table.news(seat, len(whole) + 1)


def test_a_watcher_follows_the_match_live_until_the_reveal(server):
    table = Table(server, join=False)
    watching = table.call("Watch", api.WatchRequest(match_id=table.id), 0)
    seen = list(next(watching).news.updates)
    for step in (
        lambda: table.join(1),
        lambda: table.join(2),
        lambda: table.advance(1),
        lambda: table.resign(1),
    ):
        step()
        seen += next(watching).news.updates
    assert (list(watching), seen) == ([], updates(table.news(0)))
    assert seen[-1].sight.cause.HasField("reveal")


def test_a_refusal_does_not_end_a_play_stream_and_a_decision_is_sent_once(server):
    table = Table(server).advance(2)
    with PlayStream(table, 1) as stream:
        assert next(stream.responses).news.decision.question == "place"
        table.submit(2)
        assert not next(stream.responses).news.HasField("decision")
        wrong = table.request(1, "wrong")
        wrong.action.choice.royal_four_ces.place.space = "l2"
        answer = stream.submit(wrong)
        assert (answer.command_id, answer.refusal.reason, answer.refusal.rule) == (
            "wrong",
            api.REASON_ILLEGAL_ACTION,
            "RF5",
        )
        right = table.request(1, "right")
        assert stream.submit(right).entry == stream.submit(right).entry == 7


def test_a_play_stream_starts_once_and_first(server):
    table = Table(server)
    start, submit = api.PlayRequest(start=api.WatchRequest()), api.PlayRequest(submit=api.SubmitRequest())
    for requests in ([], [submit], [start, start]):
        with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
            list(table.call("Play", iter(requests), 1))


@every_version
@pytest.mark.sweep
def test_all_that_is_sent_to_a_viewer_is_its_own_fold_and_the_seed_is_not_in_it(server, game, version):
    """The shared suite shows that sights and folds keep the secrets. This shows that the server sends only those."""
    table = Table(server, game, rules_version=version)
    viewers, sent = [0, *table.tickets], []
    for _ in range(8):
        table.advance(4)
        sent += [(viewer, table.view(viewer), table.news(viewer)) for viewer in viewers]
    for seat in list(table.tickets)[1:]:
        if not table.view().match.HasField("result"):
            table.resign(seat)
    log = server.organiser.read_log(table.id)
    for viewer, view, news in sent:
        so_far = log[: view.match.entries]
        known = replay(so_far, viewer)
        assert updates(news) == [Sealed.of(entry, len(table.tickets)).update(viewer) for entry in so_far]
        assert view.table == news[-1].table == wrap(TableMessage, known.game.view())
        assert len(view.decision.actions) == len(known.legal_actions(viewer))
        on_the_wire = b"".join(message.SerializeToString() for message in (view, *news))
        assert known.released or log[-1].cause.reveal.seeds[0] not in on_the_wire
