"""The guides' commands run, and print what the guides show."""

import pytest

from tests.docs.evidence import gather, gather_cup
from tests.docs.reader import blocks, missing_line

pytestmark = pytest.mark.slow


def test_an_event_runs_as_the_organisers_guide_says(reader, tmp_path):
    reader.follow(blocks("organising.md"))
    published = [path.read_text(encoding="utf-8") for path in (tmp_path / "published").rglob("*.*")]
    secrets = ["example.org", *(path.read_text().split(".")[2] for path in tmp_path.glob("round1-tickets/*.txt"))]
    assert (len(published), len(secrets)) == (7, 7)
    assert [secret for secret in secrets for text in published if secret in text] == []


def test_each_dispute_is_settled_from_files_alone(reader, server, tmp_path):
    gather(server, tmp_path)
    gather_cup(tmp_path)
    reader.env["MATCHCTL_HOME"] = str(tmp_path / "empty")
    reader.follow(blocks("disputes.md"))
    assert not (tmp_path / "empty").exists()


def test_a_guide_that_has_gone_wrong_is_noticed(reader):
    assert missing_line("a: clean, all 3 entries ...", "a: clean, all 41 entries hold.") is None
    assert missing_line("a: clean, all 3 entries ...", "a: faulty, all 3 entries hold.")
    assert missing_line("first\nsecond", "second\nfirst") == "second"
    for script in ("false\ntrue", "true  # exits with 1"):
        with pytest.raises(AssertionError):
            reader.run(script)
