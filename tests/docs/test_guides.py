"""The guides' commands run, and print what the guides show."""

import re
from contextlib import closing

import pytest

from match_service.auth.links import Link
from tests.docs.evidence import gather, gather_cup
from tests.docs.reader import Reader, blocks, missing_line

pytestmark = pytest.mark.slow


def test_a_tournament_runs_as_the_organisers_guide_says(reader, tmp_path):
    reader.follow(blocks("organising.md"))
    published = [path.read_bytes() for path in (tmp_path / "published").rglob("*.*")]
    links = [row.rpartition(",")[2] for row in (tmp_path / "links.csv").read_text().splitlines()[1:]]
    secrets = ["example.org", *(Link.parse(link).secret for link in links)]
    assert len(published) > 10
    assert len(secrets) == 5
    assert [secret for secret in secrets for data in published if secret.encode() in data] == []


def follow_until_won(page, tmp_path):
    """Starts again if the bots' match is drawn, which is rare, as the page shows a winner. Gives the folder."""
    for attempt in range(3):
        (folder := tmp_path / str(attempt)).mkdir()
        with closing(Reader(folder, MATCHCTL_HOME=str(folder / "home"))) as reader:
            try:
                reader.follow(page)
                return folder
            except AssertionError:
                if not re.search(r"Ada v Bo +drawn", reader.printed):
                    raise
    pytest.fail("Every match was drawn.")


@pytest.mark.usefixtures("programs")
def test_an_event_of_single_matches_runs_as_its_guide_says(tmp_path):
    folder = follow_until_won(blocks("single-matches.md"), tmp_path)
    published = [path.read_text(encoding="utf-8") for path in (folder / "published").rglob("*.*")]
    secrets = ["example.org", *(path.read_text().split(".")[2] for path in folder.glob("round1-tickets/*.txt"))]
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
