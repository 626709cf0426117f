"""What a person is shown of a decision, and the declining of one that leaves no choice."""

import pytest

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as royal
from match_api.v1.games_pb2 import Choice
from match_api.v1.service_pb2 import Decision, LegalAction
from match_domain.log.replay import sights
from match_domain.match.envelopes import wrap
from match_domain.review.story import Narrator
from matchctl.files.log_file import log_text
from matchctl.terminal.screens import decisions
from matchctl.terminal.screens.decisions import declining_wait, menu_of
from tests.support.matches import played
from tests.support.processes import matchctl
from tests.support.versions import every_version


def every_decision(entries):
    seen = sights(entries, None)
    narrator = Narrator(seen[0])
    for sight in seen:
        narrator.tell(sight)
        for seat in narrator.match.decisions:
            yield narrator, seat


def a_counter(tmp_path, *, possible):
    """The words that fork a match where a seat is asked to counter."""
    for seed in range(10):
        entries = played("royal-four-ces", seed)
        for narrator, seat in every_decision(entries):
            match = narrator.match
            if match.decisions[seat].question == "counter" and match.game.can_only_decline(seat) != possible:
                (tmp_path / "match.jsonl").write_text(log_text(entries), encoding="utf-8")
                return ["play", tmp_path / "match.jsonl", "--at", match.number]
    raise AssertionError("No match has such a decision.")


@every_version
def test_what_does_least_is_preselected(game, version):
    found = 0
    for narrator, seat in every_decision(played(game, rules_version=version)[:150]):
        legal, passive = narrator.match.legal_actions(seat), narrator.match.game.passive_actions
        menu = menu_of(narrator, seat, Decision(actions=[LegalAction(choice=wrap(Choice, one)) for one in legal]))
        picked = menu.pick() or menu.pick()
        if any(isinstance(action, passive) for action in legal):
            assert picked.action == narrator.match.game.default_action(seat)
            found += 1
        elif any(isinstance(action, narrator.scene.mild_actions) for action in legal):
            assert isinstance(picked.action, narrator.scene.mild_actions)
    assert found


def test_a_counter_shows_both_sides_the_roll_and_the_odds_and_enter_spends_no_card(at_screen, tmp_path):
    async def look(screen):
        await screen.sees("Your decision: counter")
        assert (screen.text.count("Soul markers"), screen.text.count("Hand:")) == (2, 2)
        assert "more rows" not in screen.text
        for words in ("> Decline", "damage, and you have their", "in 10 to beat the"):
            assert words in screen.words
        assert screen.app.menu.pick().action == royal.Decline()

    at_screen(a_counter(tmp_path, possible=True), look)


@pytest.mark.parametrize(("possible", "flags"), [(False, []), (True, ["--auto-decline"])])
def test_nothing_is_declined_unasked_without_the_option_or_with_a_choice(
    at_screen, tmp_path, monkeypatch, possible, flags
):
    waits = []
    monkeypatch.setattr("matchctl.terminal.screens.player.declining_wait", waits.append)

    async def look(screen):
        await screen.sees("Your decision: counter")
        assert ("your hand has none" in screen.pane("choices"), waits) == (not possible, [])

    at_screen([*a_counter(tmp_path, possible=possible), *flags], look)


def test_the_option_declines_when_nothing_else_is_legal(at_screen, tmp_path, monkeypatch):
    monkeypatch.setattr(decisions, "DECLINING_WAIT", (0.01, 0.02))
    words = a_counter(tmp_path, possible=False)

    async def wait(screen):
        await screen.until(lambda: screen.app.status.requests_done)
        causes = [update.sight.cause for update in screen.app.status.updates[words[-1] :]]
        assert next(cause for cause in causes if cause.HasField("action")).action.choice == wrap(
            Choice, royal.Decline()
        )
        assert screen.app.status.refusal == ""

    at_screen([*words, "--auto-decline"], wait)


@pytest.mark.parametrize(("left", "shortest", "longest"), [(None, 1, 4), (600, 1, 4), (8, 0.5, 2), (1, 0.0625, 0.25)])
def test_the_wait_varies_and_takes_at_most_a_quarter_of_the_clock(left, shortest, longest):
    waits = {declining_wait(left) for _ in range(200)}
    assert shortest <= min(waits) < (shortest + longest) / 2 < max(waits) <= longest


def test_the_option_does_not_go_with_a_bot_in_ones_place():
    ticket = matchctl("new", "friends", "--json").record["tickets"][0]
    assert "--auto-decline does not go" in matchctl("play", ticket, "--bot", "greedy", "--auto-decline", code=2).err
