"""The calls that only the console makes, with no browser."""

import io
import zipfile
from base64 import b64decode, b64encode

import pytest

from match_api.pages.v1 import console_pb2
from match_domain.games import newest_game
from matchctl.files.card_sets import Format, card_set_text
from tests.service.web.pages.console.organisers import CONSOLE
from tests.support.connect import RefusedError, Stream, call, streamed
from tests.support.processes import matchctl


def ask(hall, method, **request):
    return call(hall.web, method, request, hall.token, CONSOLE)


def sent(text, name="The list"):
    return {"name": name, "content": b64encode(text.encode()).decode()}


def test_no_call_is_open_to_a_spectator_a_link_or_a_ticket(hall, desk):
    cup = desk.cup(2)
    cup.pair()
    for method in console_pb2.DESCRIPTOR.services_by_name["ConsoleService"].methods:
        for credential in ("", cup.links[1], cup.place(1).ticket):
            with pytest.raises(RefusedError, match="needs an organiser's token"):
                (streamed if method.server_streaming else call)(
                    hall.web, method.name, {}, credential=credential, service=CONSOLE
                )


def test_a_card_set_and_a_board_are_read_from_their_bytes(hall):
    rex, royal = newest_game("rex"), newest_game("royal-four-ces")
    cards, rows = rex.materials.house(), list(royal.materials.house().rows)
    file = sent(card_set_text(rex, cards, Format.TOML), "mine.toml")
    read = ask(hall, "ReadMaterials", game="rex", rulesVersion=rex.rules_version, file=file)
    assert [card["name"] for card in read["materials"]["rex"]["cards"]] == [card.name for card in cards.cards]
    read = ask(hall, "ReadMaterials", game=royal.id, rulesVersion=royal.rules_version, file=sent("\n".join(rows)))
    assert read["materials"]["royalFourCes"]["rows"] == rows
    with pytest.raises(RefusedError, match=r"mine\.toml.* cannot be used as a board"):
        ask(hall, "ReadMaterials", game=royal.id, file=file)


def test_pairings_name_who_is_left_out_but_not_who_has_left_or_has_a_bye(hall, desk):
    cup = desk.cup(0)
    cup.add("Ada", "Bo", "Cy", "Di", "Ed")
    cup.record(player_dropped={"player": 4})
    cup.record(bye_given={"player": 5, "outcome": "ROUND_OUTCOME_DRAW"})
    assert ask(hall, "ReadPairings", tournament=cup.id, file=sent("Player 1;Player 2\r\nbo;1\r\n")) == {
        "pairing": {"tables": [{"players": [2, 1]}]},
        "lines": ["Table 1: Bo v Ada"],
        "notices": ["Left out, with no table and no points: Cy."],
    }


@pytest.mark.parametrize(
    ("method", "request_", "sentence"),
    [
        ("ReadPairings", {"file": sent("Round,Player 1,Player 2\n1,Ada,bye\n2,Ada,Bo")}, "no table"),
        ("ReadPairings", {"file": sent("".join(f"A{n}x, B{n}x\n" for n in range(30)))}, "rest of it was not read"),
        ("GetPrintout", {"kind": "slips"}, "Round 1 has not been paired"),
        ("GetPrintout", {"kind": "sign-up"}, "Sign-up is closed"),
        ("GetPrintout", {"kind": "menu"}, "no sheet called"),
        ("ListPenalties", {"player": 9}, "player 9"),
    ],
)
def test_what_cannot_be_had_gets_a_sentence(hall, desk, method, request_, sentence):
    cup = desk.cup(0)
    cup.add("Ada", "Bo")
    with pytest.raises(RefusedError, match=sentence):
        ask(hall, method, tournament=cup.id, **request_)


def test_a_text_too_long_for_a_qr_code_is_refused(hall):
    with pytest.raises(RefusedError, match="at most 1,000 bytes"):
        ask(hall, "DrawQrCode", text="é" * 501)


@pytest.mark.slow
def test_a_zip_that_other_processes_share_audits_clean_after_one_that_was_abandoned(hall, desk, tmp_path):
    cup = desk.cup(32, rounds=1)
    cup.call(
        "ReportResults", slips=[{"table": one.number, "winner": one.players[0].number} for one in cup.pair().tables]
    )
    cup.record(closed={})
    asking = {"credential": hall.token, "service": CONSOLE}
    with Stream(hall.web, "Publish", {"tournament": cup.id}, **asking) as abandoned:
        assert next(abandoned)["task"]
    *parts, last = streamed(hall.web, "Publish", {"tournament": cup.id}, **asking)
    assert last == {"name": f"tournament-{cup.id}.zip", "verdict": "clean"}
    assert any(part.get("total") for part in parts)
    with zipfile.ZipFile(io.BytesIO(b"".join(b64decode(part.get("zip", "")) for part in parts))) as archive:
        archive.extractall(tmp_path / "site")
    assert len(list((tmp_path / "site" / "logs").iterdir())) == 16
    assert matchctl("audit", tmp_path / "site", "--json").records[-1]["verdict"] == "clean"
