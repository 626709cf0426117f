import json
from functools import cache
from random import Random

import pytest
from google.protobuf import json_format

from match_api.v1.log_pb2 import Entry
from match_domain.engine.errors import MatchError
from matchctl.files.log_file import log_text, read_log_file
from tests.support import spellings
from tests.support.forgery import first_event, resealed
from tests.support.matches import KEY, copied, played
from tests.support.processes import matchctl


@cache
def entries():
    return played("royal-four-ces", seed=1, max_turns=3)


@pytest.fixture
def save(tmp_path):
    def save(content, name="log.jsonl"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def lines():
    return log_text(entries()).splitlines(keepends=True)


def edited(number, change):
    values = [json.loads(line) for line in lines()]
    change(values[number])
    return "\n".join(map(json.dumps, values))


def test_entry_n_is_on_line_n_plus_one():
    header, *rest = map(json.loads, lines())
    match_id = entries()[0].cause.opening.match_id
    assert header == {"format": "matchctl-log", "formatVersion": 1, "matchId": match_id, "entries": len(rest)}
    assert [entry["number"] for entry in rest] == list(range(1, len(rest) + 1))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("utf-32"),
        lambda text: "".join(f"\x1e{line}" for line in text.splitlines(keepends=True)),
        lambda text: text.replace("\n", ""),
        lambda text: "\n\n" + text.replace("\n", "  \n\n").rstrip(),
        lambda text: "\n".join(json.dumps(json.loads(line), indent=2, sort_keys=True) for line in text.splitlines()),
    ],
    ids=["crlf", "bom", "utf-16", "utf-16 without a mark", "utf-32", "jq --seq", "one line", "blank lines", "jq -S"],
)
def test_a_log_verifies_however_it_was_saved(save, resave, home):
    path = save(resave(log_text(entries())))
    assert matchctl("audit", path, "--server-key", KEY.public.hex(), "--json").record["verdict"] == "clean"
    assert matchctl("export", path).out == log_text(entries())
    assert not home.exists()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (lambda: "", "is not a match log: it is empty"),
        (lambda: "name,score\nAda,3\n", "is not a match log"),
        (lambda: '{"format": "something else"}', "is not a match log"),
        (lambda: "[" * 100_000, "is not a match log"),
        (lambda: bytes(range(256)), "not a text file"),
        (lambda: "".join(lines()[1:]), "is not a match log"),
        (lambda: lines()[0][:40], "cut short or damaged in its header"),
        (lambda: lines()[0], "cut short: it ends after its header"),
        (lambda: "".join(lines()[:9])[:-30], "cut short in entry 8, on line 9"),
        (lambda: "".join([*lines()[:5], "oops\n", *lines()[5:]]), "damaged in entry 5, on line 6"),
        (lambda: "".join([*lines()[:5], "7\n", *lines()[5:]]), "entry 5 cannot be read"),
        (lambda: "".join(lines()).replace('{"number":4,', '{"number":9,"number":4,'), "damaged in entry 4"),
        (lambda: edited(4, lambda entry: entry.update(number="four")), "entry 4 cannot be read"),
        (lambda: edited(4, lambda entry: entry.update(hash=entry["hash"] + "x")), "entry 4 cannot be read"),
        (
            lambda: edited(4, lambda entry: entry.update(weather="fine")),
            "newer format: entry 4 has 'weather'",
        ),
        (lambda: edited(0, lambda header: header.update(formatVersion=2)), "newer format, version 2"),
        (lambda: edited(0, lambda header: header.update(entries=1_000_001)), "limit of 1,000,000 entries"),
        (lambda: lines()[0] + '{"number":1}\n' * 1_000_001, "limit of 1,000,000 entries"),
        (lambda: lines()[0] + '{"events":[' + "{}," * 499_999 + "{}]}", "1,000,000 JSON items in one entry"),
        (lambda: lines()[0] + ('{"events":[' + "{}," * 400_000 + "{}]}") * 15, "limit of 12,000,000 JSON items"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_as_such(save, content, complaint):
    path = save(content())
    for command in ("audit", "replay", "import"):
        assert complaint in matchctl(command, path, code=2).err


def test_the_spellings_on_the_page_are_read_alike(save):
    for same in spellings.SAME:
        assert read_log_file(save(lines()[0] + "\n".join(same))).entries == [json_format.Parse(same[0], Entry())] * len(
            same
        )


def test_every_other_spelling_is_refused(save):
    def is_read(text):
        try:
            return bool(read_log_file(save(lines()[0] + text)))
        except MatchError:
            return False

    assert list(filter(is_read, spellings.REFUSED)) == []


def test_commas_braces_and_quotes_in_a_long_text_are_no_items(save):
    """The text crosses the pieces in which a file is read."""
    text = ',{["\\ë' * 400_000
    line = json.dumps({"cause": {"commandId": text}}, ensure_ascii=False)
    for encoding in ("utf-8", "utf-16", "cp1252"):
        read = read_log_file(save((lines()[0] + line * 2).encode(encoding))).entries
        assert [entry.cause.command_id == text for entry in read] == [True, True]


def test_a_file_over_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.jsonl").open("wb") as file:
        file.truncate(100_000_001)
    assert "over the limit of 100 MB" in matchctl("audit", tmp_path / "big.jsonl", code=2).err


def test_a_file_cut_at_a_line_is_incomplete_and_not_imported(save):
    path = save("".join(lines()[:-1]))
    assert "the file is cut short" in matchctl("audit", path, code=3).out
    for command in ("replay", "import"):
        assert "is cut short" in matchctl(command, path, code=2).err


def test_a_header_that_disagrees_with_its_log_is_not_clean(save):
    for change, first_bad in (({"matchId": "0" * 16}, 1), ({"entries": 10}, 11)):
        path = save(edited(0, lambda header, change=change: header.update(change)))
        assert matchctl("audit", path, "--json", code=1).record["first_bad_entry"] == first_bad


def test_no_changed_character_of_a_file_audits_clean_or_crashes(save):
    text, rng = log_text(entries()), Random(0)
    for _ in range(60):
        place = rng.choice([index for index in rng.sample(range(len(text)), 20) if text[index].isalnum()])
        path = save(text[:place] + rng.choice("0123456789aZ".replace(text[place], "")) + text[place + 1 :])
        assert matchctl("audit", path, code=None).code in (1, 2, 3)
        assert matchctl("replay", path, code=None).code in (0, 1, 2)


def test_replay_warns_of_an_altered_log_and_tells_it_up_to_where_it_breaks(save):
    log = copied(entries())
    entry, _, moved = first_event(log, "CardMoved")
    moved.origin = "zz"
    ran = matchctl("replay", save(log_text(log)), code=2)
    assert (
        "Turn 1" in ran.out,
        f"altered at entry {entry.number}" in ran.err,
        "does not fit" in ran.err,
    ) == (True,) * 3


def test_escapes_in_a_forged_log_do_not_reach_the_terminal(save):
    log = copied(entries())
    log[0].cause.opening.players[0] = "\x1b[2J\nAda"
    path = save(log_text(resealed(log)))
    shown = matchctl("replay", path).out + matchctl("audit", path, code=1).out
    assert ("\\x1b[2J\\nAda joins" in shown, "\x1b" in shown) == (True, False)


def test_import_takes_the_good_files_whole_and_nothing_of_the_others(save):
    forged = copied(played("royal-four-ces", seed=2))
    first_event(forged, "MatchEnded")[2].winners[:] = [1, 2]
    files = [
        save(log_text(resealed(forged)), "forged.jsonl"),
        save(log_text(played("royal-four-ces", seed=3)[:40]), "unfinished.jsonl"),
        save(log_text(entries()), "good.jsonl"),
    ]
    ran = matchctl("import", *files, "--json", code=1)
    assert f"fails its audit at entry {len(forged) - 1}" in ran.err
    assert "unfinished.jsonl: The log cannot be audited to its end" in ran.err
    assert matchctl("list", "--json").record["id"] == ran.record["id"]
    assert matchctl("import", files[2], "--json").record["added"] == 0


def test_import_never_overwrites_a_different_log_of_the_same_id(save, server):
    other = copied(entries())
    other[0].cause.opening.players[0] = "Somebody else"
    for env in (None, server.env):
        match_id = matchctl("import", save(log_text(entries())), "--json", env=env).record["id"]
        assert "they part at entry 1" in matchctl("import", save(log_text(resealed(other))), env=env, code=2).err
        assert matchctl("export", match_id, env=env).out == log_text(entries())


def test_export_replaces_only_its_own_earlier_copy(save, tmp_path):
    match_id = matchctl("simulate", "royal-four-ces", "--label", "round=1", "--json").record["id"]
    matchctl("new", "royal-four-ces", "--label", "round=1")
    for precious in (save("my notes", "notes.txt"), save(log_text(entries()))):
        before = precious.read_bytes()
        assert "is not a copy of this log" in matchctl("export", match_id, "-o", precious, code=2).err
        assert precious.read_bytes() == before
    for _ in range(2):
        assert "not yet released" in matchctl("export", "--label", "round=1", "-o", tmp_path / "out").err
    assert [path.name for path in (tmp_path / "out").iterdir()] == [f"{match_id}.jsonl"]


def test_a_file_is_forked_into_a_log_that_audits_alone(save, tmp_path):
    fork = matchctl("fork", save(log_text(entries())), "--at", 30, "--playout", "--json").record
    matchctl("export", fork["id"], "-o", tmp_path / "fork.jsonl")
    elsewhere = {"MATCHCTL_HOME": str(tmp_path / "empty")}
    assert "was not compared with a known one" in matchctl("audit", tmp_path / "fork.jsonl", env=elsewhere).out
