"""`audit --html`, as a player reads it."""

from random import Random

from match_api.v1.log_pb2 import Cause, Ruling
from match_service.pages.findings import MEANINGS
from tests.cli.commands.disputes.audits import FILES
from tests.cli.files.html.pages import log_of, page_of, saved
from tests.support.browser import PHONE
from tests.support.event import Dispute
from tests.support.forgery import resealed
from tests.support.matches import KEY, START, copied, finish, open_match, plan_for
from tests.support.operator import Written
from tests.support.processes import matchctl


def read_report(tab, folder, *words, code, env=None):
    records = matchctl("audit", *words, "--html", folder / "report.html", "--json", code=code, env=env).records
    tab.open(folder / "report.html")
    return records


def answers(tab):
    """The answer to each check, by the check's name."""
    names = {meaning.question: name for name, meaning in MEANINGS.items()}
    return dict(zip(map(names.__getitem__, tab.texts(".checks strong")), tab.texts(".checks .mark"), strict=True))


def rigged_log():
    log = copied(log_of("friends"))
    entry = [entry for entry in log if entry.draws and entry.draws[0].bound > 1][3]
    entry.draws[0].value = (entry.draws[0].value + 1) % entry.draws[0].bound
    return resealed(log), entry


def test_a_clean_report_answers_every_check_and_states_the_limits(tab, server, tmp_path):
    match = Dispute(server, tmp_path).advance(3).end()
    match.client.close()
    (record,) = read_report(tab, tmp_path, match.id, "--receipts", match.receipts(1), code=0, env=server.env)
    assert tab.text(".verdict h3") == "The log passed every check"
    assert answers(tab) == {check["name"]: "Yes" for check in record["checks"]}
    text = tab.text("main")
    assert text.count("signed every move") == 2
    assert "compared with the key that signed the receipts" in text
    assert len(tab.texts("section:has(h2:text('does not prove')) li")) == 4


def test_what_was_not_checked_gets_no_tick(tab, tmp_path):
    log = saved(tmp_path, log_of("friends"))
    read_report(tab, tmp_path, log, code=0)
    assert answers(tab)["authorship"] == "Not signed"
    assert "did not confirm whose log this is" in tab.text(".verdict")
    assert "No player's receipts were compared" in tab.text("main")
    read_report(tab, tmp_path, log, "--server-key", KEY.public.hex(), code=0)
    assert "did not confirm" not in tab.text(".verdict")


def test_a_faulty_report_leads_with_the_entry_and_the_check_at_fault(tab, tmp_path):
    log, entry = rigged_log()
    (record,) = read_report(tab, tmp_path, saved(tmp_path, log), code=1)
    assert f"The first bad entry is number {entry.number}." in tab.text(".verdict")
    assert tab.texts(".fault dd") == [record["fault"]["expected"], record["fault"]["found"]]
    assert next(iter(answers(tab).items())) == ("dice", "No")


def test_an_incomplete_report_says_what_is_not_settled(tab, tmp_path):
    read_report(tab, tmp_path, saved(tmp_path, log_of("friends")[:9]), code=3)
    assert "2 checks could not be finished. The log stops before the match ends." in tab.text(".verdict")
    assert [name for name, answer in answers(tab).items() if answer == "Not settled"] == ["dice", "result"]


def test_a_report_has_each_ruling_and_the_result_that_was_overruled(tab, tmp_path):
    rng = Random(0)
    signed_match, written = open_match(plan_for("friends"), rng)
    log = finish(signed_match, written, rng)
    (winner,) = signed_match.match.result.winners
    ruling = Ruling(organiser="Judge", reason="marked cards", result={"winners": [3 - winner]})
    log += [sealed.entry for sealed in signed_match.record(Cause(ruling=ruling), START + 3_600_000)]
    read_report(tab, tmp_path, saved(tmp_path, log), code=0)
    players, text = signed_match.match.players, tab.text("main")
    assert f"{players[2 - winner]} wins by ruling. Before the ruling: {players[winner - 1]} wins" in text
    assert f'Entry {len(log)} (2027-01-15 09:00:00 UTC): An organiser (Judge) rules on the result: "marked' in text


def test_a_report_of_many_logs_puts_the_worst_first(tab, tmp_path):
    logs = {"clean": log_of("friends"), "cut": log_of("friends")[:9], "rigged": rigged_log()[0]}
    files = [saved(tmp_path, log, f"{name}.jsonl") for name, log in logs.items()]
    (tmp_path / "notes.jsonl").write_text("not a log")
    read_report(tab, tmp_path, *files, tmp_path / "notes.jsonl", code=1)
    assert tab.texts("tbody .mark") == ["Fault", "Not checked", "Incomplete", "Clean"]
    tab.page.click("tbody a")
    assert "rigged.jsonl" in tab.text(":target")
    tab.page.set_viewport_size(PHONE)
    assert not tab.overflows_sideways()


def test_a_report_says_what_each_ruling_ruled(tab, tmp_path):
    match = Written.new().ruled(result={"winners": [1]}).ruled(result={"drawn": [1, 2]})
    read_report(tab, tmp_path, saved(tmp_path, match.entries), code=0)
    first, second = tab.texts(".topic:has(h3:text('Rulings')) li")
    assert (first.endswith("Ada wins by ruling."), second.endswith("The match is drawn by ruling.")) == (True, True)
    assert "no move was played" in tab.text(".verdict")
    assert "The result is an organiser's ruling" in tab.text(".verdict .caveats")


def test_a_report_mentions_a_rewind_at_both_its_ends(tab, tmp_path):
    original = Written.new().play(6)
    continued = original.rewind(5).play(1).resign(1)
    read_report(tab, tmp_path, saved(tmp_path, continued.entries), code=0)
    assert f"Match {original.id} was rewound to entry 5" in tab.text(".verdict")
    read_report(tab, tmp_path, tmp_path / "match.jsonl", saved(tmp_path, original.entries, "first.jsonl"), code=0)
    assert all("rewound to entry 5" in text for text in tab.texts("tbody td:last-child"))
    assert len(tab.texts("tbody .caveats li")) == 2


def test_a_report_tells_the_bad_entry_in_words(tab, tmp_path):
    log = Written.new().play(2).resign(1).entries
    log[5].cause.signature = b""
    read_report(tab, tmp_path, saved(tmp_path, resealed(log)), code=1)
    assert tab.text(".fault .told") == "The entry says: Ada resigns. Bo wins by resignation."


def test_a_report_credits_each_player_with_their_own_moves_only(tab, tmp_path):
    match = Written.new().play(0).ruled(reseat={"seat": 1}).play(0).resign(1)
    read_report(tab, tmp_path, saved(tmp_path, match.entries), code=0)
    assert tab.texts(".topic:has(h3:text('Who signed')) li") == [
        "Ada made no move before the seat got a new ticket.",
        "Whoever took the seat with the new ticket of entry 4 signed every move (1 in all), with the key that joined."
        " The log does not show that this was Ada.",
        "Bo made no move.",
    ]
    read_report(tab, tmp_path, saved(tmp_path, Written.new().resign(1).entries), code=0)
    assert tab.texts(".topic:has(h3:text('Who signed')) li") == [
        "Ada did not sign every move, so there is only the server's word for 1 of 1 move.",
        "Bo did not join.",
    ]


def test_a_report_leads_with_results_that_are_wrong(tab, tmp_path):
    read_report(tab, tmp_path, FILES / "played.jsonl", "--receipts", FILES / "results-winner-changed.csv", code=1)
    assert "result_1 is 'loss', and the log gives 'win'" in tab.text(".verdict")
    tab.page.set_viewport_size(PHONE)
    assert not tab.overflows_sideways()


def test_the_replay_page_has_the_caveats(tab, tmp_path):
    tab.open(page_of(tmp_path, Written.new().ruled(result={"winners": [1]}).entries))
    assert tab.page.get_attribute("#verdict", "data-caveats") == "with 2 caveats"
    assert "The result is an organiser's ruling" in tab.texts(".caveats li")[1]
