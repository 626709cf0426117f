"""Publishing into a folder: what goes in, what stays out, and what is left alone."""

import zipfile

import pytest

from match_api.v1.log_pb2 import Cause, Note, Ruling
from match_api.v1.tournament_log_pb2 import RoundUnpaired
from match_domain.engine.errors import MatchError, Reason
from matchctl.client.publishing import publish, publish_zip
from tests.support.processes import matchctl
from tests.support.published_tournaments import publish_site, released_logs
from tests.support.tournaments import JUDGE, Run


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_folder_has_every_match_and_the_zip_is_the_same(cup, site, tmp_path):
    assert (
        {path.stem for path in site.glob("logs/*")} == {path.stem for path in site.glob("matches/*")} == set(cup.logs)
    )
    path, _ = publish_zip(cup.signed.entries, released_logs(cup), tmp_path)
    with zipfile.ZipFile(path) as zipped:
        assert {one.filename: zipped.read(one) for one in zipped.infolist() if not one.is_dir()} == contents(site)


def test_publishing_again_leaves_what_a_new_folder_would_have_and_the_organisers_own_files(tmp_path):
    run, folder = Run(4), tmp_path / "site"
    run.pair()
    run.finish_round()
    run.pair()
    assert len(publish_site(run, folder).left_out) == 2
    assert "Left out, as not yet released: 2 match logs" in (folder / "index.html").read_text("utf-8")
    own = {
        "CNAME": b"cup.example",
        "rounds/7.html": b"Ours",
        "rounds/saved.html": (folder / "rounds/2.html").read_bytes(),
    }
    for name, data in own.items():
        (folder / name).write_bytes(data)
    run.record(round_unpaired=RoundUnpaired())
    run.close()
    for target in (folder, tmp_path / "new"):
        assert publish_site(run, target, replays=False).left_out == []
    assert contents(folder) == contents(tmp_path / "new") | own
    assert not {"rounds/2.html", "assets/replay.js"} & set(contents(folder))


def test_a_replay_is_drawn_again_only_if_its_log_has_grown(tmp_path):
    run = Run(4)
    first, second = run.pair().tables
    run.finish_round()
    run.close()
    publish_site(run, tmp_path)
    pages = [tmp_path / "matches" / f"{table.games[0].match_id}.html" for table in (first, second)]
    for page in pages:
        page.write_bytes(b"Kept" + page.read_bytes())
    run.rule(first, max(first.players))
    publish_site(run, tmp_path)
    assert [page.read_bytes().startswith(b"Kept") for page in pages] == [False, True]


@pytest.mark.parametrize("pattern", ["index.html", "players/1.html", "tables.csv", "tournament.jsonl", "logs/*"])
def test_a_file_that_is_not_its_own_stops_it_and_nothing_changes(cup, copy, pattern):
    path = next(copy.glob(pattern))
    path.write_text("Ours")
    (copy / "record.html").unlink()
    before = contents(copy)
    with pytest.raises(MatchError, match=f"{path.name} exists"):
        publish_site(cup, copy)
    assert contents(copy) == before


def test_a_server_that_goes_away_costs_nothing(cup, copy, tmp_path):
    def read(match_id):
        if match_id == list(cup.logs)[2]:
            raise MatchError(Reason.REASON_UNAVAILABLE, "The server is gone.")
        return released_logs(cup)(match_id)

    before = contents(copy)
    for folder in (copy, tmp_path / "new"):
        with pytest.raises(MatchError, match="gone"):
            publish(cup.signed.entries, read, folder)
    assert contents(copy) == before
    assert not (tmp_path / "new").exists()


def test_an_address_or_token_in_a_signed_log_is_warned_of_and_on_no_page(tmp_path):
    run, token = Run(2), "token." + "ab" * 16
    (table,) = run.pair().tables
    run.cause(table, Cause(ruling=Ruling(organiser=JUDGE, reason=f"Ask <ivy@shop.example> for {token}", note=Note())))
    run.finish_round()
    run.close()
    publish_site(run, tmp_path / "first")
    ran, log = (
        matchctl("export", tmp_path / "first/tournament.jsonl", "-o", tmp_path / "site"),
        f"logs/{table.games[0].match_id}.jsonl",
    )
    assert f"{tmp_path / 'site' / log} holds an email address and a link, ticket or token" in ran.err
    files = contents(tmp_path / "site")
    assert [name for name, data in files.items() if b"shop.example" in data or token.encode() in data] == [log]
    assert b"[left out]" in files[f"matches/{table.games[0].match_id}.html"]
