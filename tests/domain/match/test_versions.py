"""Which rules version a match gets, and that it keeps it."""

from dataclasses import replace

import pytest

from match_api.v1.audit_pb2 import Verdict
from match_api.v1.service_pb2 import MatchPlan
from match_domain import games
from match_domain.engine.errors import MatchError
from match_domain.engine.options import with_defaults
from match_domain.games import GAMES, find_game, newest_game
from match_domain.log.audit import audit
from match_domain.log.signed_match import SignedMatch
from match_domain.match.opening import draft_opening
from matchctl.files.log_file import read_log_file
from tests.support.forgery import resealed
from tests.support.matches import KEY, START, copied, played
from tests.support.paths import ROOT

GAME = "royal-four-ces"


@pytest.fixture
def two_versions(monkeypatch):
    """The game has a second version, which ends after two turns."""
    first = find_game(GAME)
    second = replace(first, rules_version=2, options=with_defaults(first.options, max_turns="2"))
    monkeypatch.setattr(games, "_load", lambda _: (first, second))


def forked(version):
    parent = played(GAME, rules_version=version, max_turns=2)
    return copied(one.entry for one in SignedMatch.fork(parent, 5, False, "f" * 16, bytes(32), KEY, START)[1])


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("version", [0, 1])
def test_version_1_opens_as_it_did_in_the_first_release(game, version):
    released = read_log_file(ROOT / "tests/released/format-1/logs" / f"{game}.jsonl").entries[0].cause.opening
    options = [option for option in released.setup.options if option.name == "max_turns"]
    draft = draft_opening(MatchPlan(game=game, rules_version=version, options=options))
    assert (draft.rules_version, draft.setup.SerializeToString()) == (1, released.setup.SerializeToString())


def test_a_plan_gets_the_defaults_of_the_version_that_it_names(two_versions):
    drafts = [draft_opening(MatchPlan(game=GAME, rules_version=version)) for version in (0, 1, 2)]
    assert [(one.rules_version, one.setup.options[-1].value) for one in drafts] == [(1, "300"), (1, "300"), (2, "2")]
    assert (find_game(GAME).rules_version, newest_game(GAME).rules_version) == (1, 2)
    with pytest.raises(MatchError, match=r"no rules version 3\. Its newest is 2"):
        draft_opening(MatchPlan(game=GAME, rules_version=3))


@pytest.mark.parametrize("version", [1, 2])
def test_a_fork_keeps_its_parents_version_and_one_that_changes_it_is_faulty(two_versions, version):
    log = forked(version)
    assert (log[5].cause.opening.rules_version, audit(log).verdict) == (version, Verdict.VERDICT_INCOMPLETE)
    log[5].cause.opening.rules_version = 3 - version
    report = audit(resealed(log))
    assert (report.verdict, report.fault.entry) == (Verdict.VERDICT_FAULTY, 6)
    assert "keeps its parent's rules version" in report.fault.problem


def test_a_fork_under_a_version_that_is_not_known_is_newer_and_no_fault():
    log = forked(1)
    log[5].cause.opening.rules_version = 99
    with pytest.raises(MatchError, match="version 99 of the rules") as caught:
        audit(resealed(log))
    assert caught.value.reason == "NEWER_FORMAT"
