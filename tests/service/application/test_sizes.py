"""Nothing that a caller sends makes a log, or an answer, too big to be read. The stubs here take 4 MiB."""

from itertools import count
from random import Random

import pytest

from match_api.cards.v1.deck_pb2 import Copies, Deck
from match_api.v1 import service_pb2 as api
from match_api.v1.games_pb2 import Materials
from match_api.v1.log_pb2 import Cause, Join, Note, Pause, Result, Resume, Rewind, Ruling
from match_domain.engine.decks import MAX_DECK
from match_domain.engine.materials import MAX_CARD_NAME, MAX_CARD_TEXT, MAX_CARDS, MAX_READY_DECKS
from match_domain.games import GAMES, find_game
from match_domain.log import admission, limits
from match_domain.log.replay import replay
from match_service.application import organisers
from match_service.auth.limits import MAX_MESSAGE_BYTES
from match_service.store import Change
from matchctl import MatchError
from matchctl.files.log_file import log_text
from tests.support.forgery import resealed
from tests.support.matches import KEY, START, finish, join_cause, open_match, parts_of, plan_for, played, short
from tests.support.processes import bearer, matchctl
from tests.support.wire import Table, refused

WIDE = "\N{PLAYING CARD ACE OF SPADES}"
# With any of these, a request still fits a message.
HUGE = MAX_MESSAGE_BYTES - 2000


@pytest.fixture
def store_kind():
    return "sqlite"


def named_deck(name):
    deck = Deck()
    deck.CopyFrom(find_game("friends").materials.house().decks[0])
    deck.name = name
    return deck


def largest_card_set():
    """As many cards as a set may have, in which every text is as long as it may be."""
    card_set = find_game("cosplay-battle").materials.house()
    model = next(card for card in card_set.cards if card.HasField("special") and card.HasField("ability"))
    for number in range(MAX_CARDS - len(card_set.cards)):
        card = card_set.cards.add()
        card.CopyFrom(model)
        card.name = WIDE * (MAX_CARD_NAME - 1) + chr(0x20000 + number)
        card.basic.name = card.special.name = card.ability.name = WIDE * MAX_CARD_NAME
        card.bio = card.handle = card.photo = WIDE * MAX_CARD_TEXT
    return Materials(cosplay_battle=card_set)


def inflated(request):
    """The request with each of its texts, bytes and lists in turn made huge, and each part given an unknown field."""
    # The outermost comes last, as a request is accepted without its unknown field.
    for index, part in reversed(list(enumerate(parts_of(request)))):
        for field in [*part.DESCRIPTOR.fields, None]:
            copy = type(request).FromString(request.SerializeToString())
            target = list(parts_of(copy))[index]
            if field is None:
                target.MergeFromString(b"\xfa\x7f\xc0\x8d\xb7\x01" + bytes(3_000_000))
            elif field.is_repeated and field.type == field.TYPE_UINT32:
                getattr(target, field.name).extend([1] * 100_000)
            elif field.type in (field.TYPE_STRING, field.TYPE_BYTES):
                value = "x" * HUGE if field.type == field.TYPE_STRING else bytes(HUGE)
                target.MergeFrom(type(target)(**{field.name: [value] if field.is_repeated else value}))
            else:
                continue
            yield copy


@pytest.mark.parametrize(
    "method", [pytest.param("CreateMatch", marks=pytest.mark.slow), "Join", "Submit", "Resign", "Rule"]
)
def test_no_field_of_a_request_reaches_a_log_unbounded(threaded_server, method):
    server = threaded_server()
    table, deck = Table(server, "friends", join=method != "Join"), named_deck("Mine")
    plan = plan_for("friends", 2, find_game("friends").materials.house(), rounds=3)
    plan.labels.add(name="round", value="1")
    del plan.materials.friends.decks[1:]
    request = {
        "CreateMatch": lambda: api.CreateMatchRequest(plan=plan),
        "Join": lambda: api.JoinRequest(join=Join(entropy=bytes(16), deck=deck)),
        "Submit": lambda: table.request(table.asked()[0]),
        "Resign": lambda: api.ResignRequest(resignation={}),
        "Rule": lambda: api.RuleRequest(match_id=table.id, ruling=Ruling(reason="why", result=Result(winners=[1]))),
    }[method]()
    seen, tried = set(), 0
    for variant in inflated(request):
        shape = frozenset(part.DESCRIPTOR.name for part in parts_of(variant) if part.ByteSize() > 90_000)
        # One card, or one line of a deck, stands for all.
        if shape & {"Card", "Copies"} and shape in seen:
            continue
        seen.add(shape)
        credential = server.token if method in ("CreateMatch", "Rule") else table.tickets[(table.asked() or [1])[0]]
        getattr(table.stub, method).future(variant, metadata=bearer(credential)).exception()
        tried += 1
    stored = server.application.store.matches
    assert tried >= 5
    assert max(entry.ByteSize() for match_id in stored.ids() for entry in stored.log(match_id)) < 10_000


def test_a_deck_is_refused_for_its_name_in_words(threaded_server):
    table = Table(threaded_server(), "friends", join=False)
    with refused("INVALID_ARGUMENT", "BAD_REQUEST") as caught:
        table.call("Join", api.JoinRequest(join=Join(entropy=bytes(16), deck=named_deck("x" * 301))), 1)
    assert "name has at most 300 characters" in caught.value.details()
    assert table.call("Join", api.JoinRequest(join=Join(entropy=bytes(16), deck=named_deck(WIDE * 300))), 1).entry == 2


def test_a_match_with_the_largest_card_set_can_be_followed(threaded_server):
    table = Table(threaded_server(), "cosplay-battle", materials=largest_card_set())
    ready_decks = MAX_READY_DECKS * MAX_DECK * Copies(card=WIDE * MAX_CARD_NAME, count=1).ByteSize()
    news = table.news(1)
    assert 2_000_000 < news[0].ByteSize() < admission.MAX_IMPORTED_ENTRY_BYTES - ready_decks
    assert news[-1].latest


def test_a_refusal_on_a_play_stream_repeats_nothing_huge(threaded_server):
    table = Table(threaded_server())
    request = api.PlayRequest(submit=api.SubmitRequest(command_id="x" * (MAX_MESSAGE_BYTES - 20)))
    stream = table.call("Play", iter([api.PlayRequest(start=api.WatchRequest()), request]), 1)
    assert "at most 64 characters" in next(one.answer for one in stream if one.HasField("answer")).refusal.message
    stream.cancel()


def store_log(server, entries):
    summary = replay(entries).summary()
    server.application.store.matches.save([Change(summary.id, entries, summary)])
    return summary.id


@pytest.mark.slow
def test_a_list_of_wordy_matches_comes_in_pages_that_fit(threaded_server):
    server, plan = threaded_server(), plan_for("4789")
    for number in range(20):
        plan.labels.add(name=WIDE * 98 + str(number), value=WIDE * 100)
    ids = [store_log(server, [open_match(plan, Random(seed))[1][0].entry]) for seed in range(300)]
    stub, request, listed = server.stub(), api.ListMatchesRequest(), []
    while request.page_token or not listed:
        page = stub.ListMatches(request, metadata=bearer(server.token))
        listed += [match.id for match in page.matches]
        request.page_token = page.next_page_token
    assert listed == ids[::-1]


def test_a_stream_sends_large_updates_in_messages_that_fit(threaded_server):
    server, rng = threaded_server(), Random(0)
    signed_match, log = open_match(plan_for("4789"), rng)
    for _ in range(3):
        for _ in range(700):
            log += signed_match.record(Cause(ruling=Ruling(organiser="x", reason=WIDE * 500, note=Note())), START)
        rewind = Rewind(at=signed_match.match.era.first_entry, fork_id=rng.randbytes(8).hex())
        ruling = Ruling(organiser="x", reason="y", rewind=rewind)
        signed_match, log = signed_match.rewound([one.entry for one in log], ruling, bytes(32), START)
    request = api.WatchRequest(match_id=store_log(server, [one.entry for one in log]), stop_at_latest=True)
    assert [update.hash for one in server.stub().Watch(request) for update in one.news.updates] == [
        one.entry.hash for one in log
    ]


def test_a_log_that_the_first_release_let_grow_is_still_read_and_audited(threaded_server, tmp_path):
    server, rng = threaded_server(), Random(0)
    signed_match, log = open_match(plan_for("friends"), rng)
    log += signed_match.record(join_cause(1, named_deck("x" * MAX_MESSAGE_BYTES)), START)
    entries = finish(signed_match, log, rng)
    (tmp_path / "old.jsonl").write_text(log_text(entries))
    matchctl("import", tmp_path / "old.jsonl", "--store", server.store)
    assert server.organiser.read_log(signed_match.match.id) == entries
    matchctl("audit", signed_match.match.id, env={"MATCHCTL_SERVER": server.address, "MATCHCTL_TOKEN": server.token})


def test_an_import_brings_in_nothing_that_could_not_be_sent_out_again(threaded_server):
    server, rng = threaded_server(), Random(0)
    signed_match, log = open_match(plan_for("friends"), rng)
    ruling = Ruling(organiser="x", reason="y", rewind=Rewind(at=1, fork_id="f" * 16))
    fork, forked = signed_match.rewound([log[0].entry], ruling, bytes(32), START)
    forked += fork.record(Cause(ruling=Ruling(organiser="x", reason="y", result=Result(winners=[1]))), START)
    forged = [one.entry for one in forked]
    forged[1].cause.opening.parent.rewind_of = "x" * 1_000_000
    with pytest.raises(MatchError, match="must name the match that it replaces by its id"):
        server.organiser.import_log(resealed(forged, KEY))
    log += signed_match.record(join_cause(1, named_deck("x" * HUGE)), START)
    with pytest.raises(MatchError, match=r"Entry 2 .* 3 MB"):
        server.organiser.import_log(finish(signed_match, log, rng))
    assert not list(server.organiser.matches())


@pytest.mark.slow
def test_rulings_stop_while_the_audits_report_still_fits(threaded_server):
    server = threaded_server()
    table = Table(server)
    with pytest.raises(MatchError, match="2 MB of rulings"):  # noqa: PT012
        for _ in range(2200):
            server.organiser.rule(table.id, Ruling(reason=WIDE * 500, note=Note()))
    assert len(table.advance(1).call("AuditMatch", api.AuditMatchRequest(), 1).report.interventions) > 900


@pytest.mark.parametrize("limit", ["MAX_GROWN_BYTES", "MAX_INTERVENTION_BYTES"])
def test_a_full_log_grows_only_by_what_ends_its_match(threaded_server, monkeypatch, limit):
    server = threaded_server()
    table = Table(server, hold=True).advance(2)

    def rule(**kind):
        return server.organiser.rule(table.id, Ruling(reason="x" * 500, **kind))

    rule(note=Note()), rule(pause=Pause())
    monkeypatch.setattr(admission, limit, 1000)
    for kind in ({"note": Note()}, {"rewind": Rewind(at=3)}):
        with pytest.raises(MatchError, match="can still be ended") as caught:
            rule(**kind)
        assert caught.value.reason == "OVER_LIMIT"
    rule(resume=Resume())
    if limit == "MAX_GROWN_BYTES":
        with refused("RESOURCE_EXHAUSTED", "OVER_LIMIT"):
            table.advance(1)
    rule(result=Result(winners=[1]))
    with pytest.raises(MatchError, match="at most"):
        rule(result=Result(winners=[2]))
    assert rule(release={}).match.released


def test_forks_and_simulations_keep_to_the_limits_too(threaded_server, monkeypatch):
    server = threaded_server()
    match_id = store_log(server, played("4789"))
    monkeypatch.setattr(admission, "MAX_OPENINGS", 3)
    with pytest.raises(MatchError, match="at most 3 openings"):  # noqa: PT012
        for at in count(1):
            match_id = server.organiser.fork(match_id, at, playout="random").match.id
    monkeypatch.setattr(admission, "MAX_GROWN_BYTES", 1000)
    request = api.SimulateMatchesRequest(plan=plan_for("4789"), count=1)
    with refused("RESOURCE_EXHAUSTED", "OVER_LIMIT"):
        list(server.stub().SimulateMatches(request, metadata=bearer(server.token)))
    assert (at, len(list(server.organiser.matches()))) == (3, 3)


@pytest.mark.parametrize("game", GAMES)
def test_a_log_at_its_limit_fits_the_largest_file(game):
    entries = played(game, bots="random", **short(game))
    growth = len(log_text(entries)) / sum(entry.ByteSize() for entry in entries)
    # JSON takes six bytes for a control character in a text, which is its worst.
    assert max(growth, 6) * admission.MAX_GROWN_BYTES < limits.MAX_LOG_BYTES


def test_the_list_of_organisers_is_bounded(threaded_server, monkeypatch):
    assert api.ListOrganisersResponse(organisers=[WIDE * 100] * organisers.MAX_ORGANISERS).ByteSize() < 3_000_000
    monkeypatch.setattr(organisers, "MAX_ORGANISERS", 1)
    server = threaded_server()
    assert server.stub().IssueToken(api.IssueTokenRequest(organiser="judge"), metadata=bearer(server.token)).token
    with refused("RESOURCE_EXHAUSTED", "OVER_LIMIT"):
        server.stub().IssueToken(api.IssueTokenRequest(organiser="deputy"), metadata=bearer(server.token))
