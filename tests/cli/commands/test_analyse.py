"""`analyse` as text and JSON, and what it refuses."""

import shlex

import pytest

from match_domain.analysis.review import ESTIMATE
from matchctl.files.log_file import match_id_of
from matchctl.terminal.text import in_ascii
from tests.cli.commands.calls import causes, rule
from tests.cli.files.html.pages import data_in
from tests.support.analysed import careless_match, saved
from tests.support.forgery import resealed
from tests.support.matches import copied, played
from tests.support.processes import matchctl
from tests.support.wire import Table


@pytest.fixture
def cores(monkeypatch):
    def use(count):
        monkeypatch.setattr("matchctl.client.analysing.usable_cores", lambda: count)

    use(1)
    return use


def resigned(server, moves=1, **plan):
    table = Table(server, "friends", **plan).advance(moves)
    table.resign(1)
    return table


def test_json_has_a_line_for_each_entry_and_seat_and_is_the_same_on_two_cores(tmp_path, cores, home):
    entries, on_one_core = careless_match()
    path = saved(entries, tmp_path)
    cores(2)
    *lines, amber, indigo = matchctl("analyse", path, "--json").records
    assert [line["entry"] for line in lines] == list(range(1, len(entries) + 1))
    assert {(line["type"], line["id"]) for line in lines} == {("entry", match_id_of(entries))}
    for line, estimate, told in zip(
        lines, on_one_core.estimates, matchctl("replay", path, "--json").records, strict=True
    ):
        assert line["chances"] + line["luck"] == pytest.approx([*estimate.chances, *estimate.luck], abs=1e-6)
        choice = ["seat", "loss", "best", "best_text"] if estimate.choosing else []
        assert list(line) == ["type", "id", "entry", "chances", "luck", *choice]
        if estimate.choosing:
            assert (line["seat"], line["loss"]) == (told["seat"], round(estimate.choosing.loss, 6))
            assert (line["best"] == told["action"]) == (estimate.choosing.loss == 0)
    for seat, sums in enumerate((amber, indigo), 1):
        loss = pytest.approx(sum(line["loss"] for line in lines if line.get("seat") == seat), abs=1e-4)
        luck = pytest.approx(sum(line["luck"][seat - 1] for line in lines), abs=1e-4)
        assert sums == {"type": "seat", "id": match_id_of(entries), "seat": seat, "loss": loss, "luck": luck}
    assert not home.exists()


def test_the_text_names_the_mistakes_and_a_command_that_asks_the_same_again(tmp_path, cores):
    entries, analysis = careless_match()
    path, worst = saved(entries, tmp_path, "a lost match.jsonl"), analysis.review.seats[0].mistakes[0]
    out = matchctl("analyse", path, "--html", tmp_path / "page.html").out
    assert data_in(tmp_path / "page.html")["analysis"]["review"]["verdict"] == analysis.review.verdict
    assert matchctl("analyse", path, "--html", path, code=2).out == ""
    for words in (f"Entry {worst.entry} cost", f"Played  {worst.played}", f"Better  {worst.best}"):
        assert words in out
    assert (analysis.review.verdict in out, out.count(ESTIMATE)) == (True, 1)
    retry = next(line for line in out.splitlines() if "Retry" in line)
    assert shlex.split(retry)[1:] == ["matchctl", "play", str(path), "--at", str(worst.entry - 1), "--seat", "1"]
    curve = in_ascii(out[: out.index("Costliest")]).splitlines()[3:]
    assert (max(map(len, curve)), "".join(curve).isascii()) == (79, True)


def test_a_quick_analysis_has_only_chances_and_a_curve_for_each_of_several_seats(tmp_path):
    path = saved(played("friends", seats=3), tmp_path)
    *lines, _, _, olive = matchctl("analyse", path, "--quick", "--json").records
    assert {tuple(line) for line in lines} == {("type", "id", "entry", "chances")}
    assert [sum(line["chances"]) for line in lines] == pytest.approx([1] * len(lines), abs=1e-5)
    assert (olive["seat"], olive["loss"], olive["luck"]) == (3, None, None)
    out = matchctl("analyse", path, "--quick").out
    assert (out.count("Win chance of"), "Costliest" in out, "luck" in out) == (3, False, False)


def test_a_secret_log_is_refused_to_everyone_and_no_look_is_recorded(server):
    live, held = Table(server, "friends").advance(2), resigned(server, hold=True)
    rewound = Table(server, "friends").advance(2)
    rule(server, "rewind", rewound.id, "--at", 4)
    for table in (live, held, rewound):
        for env in (server.env, server.local, server.env | {"MATCHCTL_TOKEN": table.tickets[1]}):
            ran = matchctl("analyse", table.id, "--quick", "--json", env=env, code=2)
            assert (ran.out, "not released" in ran.err) == ("", True)
        assert "look" not in causes(server, table.id)
    rule(server, "release", held.id)
    assert "Seat 1 resigned" in matchctl("analyse", held.id, env=server.env).out


def test_a_file_of_a_secret_log_is_refused_even_if_it_holds_its_parents_reveal(server, tmp_path):
    parent = resigned(server)
    entries = server.organiser.read_log(parent.id)
    fork = server.organiser.fork(parent.id, 3).match.id
    of_fork = server.organiser.read_log(fork, look=True)
    for secret in (of_fork, entries[:-1], [*entries, of_fork[3]]):
        assert "not released" in matchctl("analyse", saved(secret, tmp_path), "--quick", code=2).err
    assert "faulty" in matchctl("analyse", saved([*of_fork, entries[-1]], tmp_path), "--quick", code=1).err
    path = saved(entries, tmp_path)
    path.write_text("".join(path.read_text(encoding="utf-8").splitlines(keepends=True)[:-1]), encoding="utf-8")
    assert "cut short" in matchctl("analyse", path, code=2).err


@pytest.mark.parametrize("count", [1, 16])
def test_a_faulty_log_is_refused_and_does_not_stop_the_rest(tmp_path, cores, count):
    entries = played("friends")
    forged = copied(entries)
    forged[2].draws[0].value = (forged[2].draws[0].value + 1) % forged[2].draws[0].bound
    bad, good = saved(resealed(forged), tmp_path, "bad.jsonl"), saved(entries, tmp_path)
    cores(2)
    ran = matchctl("analyse", bad, tmp_path / "lost.jsonl", *[good] * count, "--quick", "--json", code=1)
    assert f"{bad}: The log is faulty at entry 3" in ran.err
    assert "lost.jsonl" in ran.err
    assert ran.records == matchctl("analyse", good, "--quick", "--json").records * count


def test_labels_choose_the_released_matches_oldest_first_and_name_the_rest(server, cores):
    labels = {"event": Table(server, join=False).id}
    flags = ("--label", f"event={labels['event']}", "--json")
    live = Table(server, "friends", labels=labels)
    assert "None of these logs is released" in matchctl("analyse", *flags, env=server.env, code=2).err
    ids = [resigned(server, labels=labels).id for _ in range(2)]
    ran = matchctl("analyse", *flags, env=server.env)
    assert [line["id"] for line in ran.records if line["type"] == "seat"] == [ids[0], ids[0], ids[1], ids[1]]
    assert f"Left out, as not yet released: {live.id}" in ran.err
    assert "one match" in matchctl("analyse", *flags, "--html", "page.html", env=server.env, code=2).err


def test_all_takes_the_local_store_and_does_not_go_with_a_name():
    match = matchctl("simulate", "friends", "--json").record["id"]
    assert match in matchctl("analyse", "--all", "--quick").out
    for words in ((), (match, "--all")):
        assert "Name the matches" in matchctl("analyse", *words, code=2).err
