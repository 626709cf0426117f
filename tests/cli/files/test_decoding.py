"""Files that are not Unicode: read where they are plainly Western European, and otherwise only as told."""

import pytest

from match_domain.engine.errors import MatchError
from matchctl.files.pairings import read_pairings
from tests.support.processes import matchctl

WESTERN = (
    "Hélène Duchêsnay, François Lumière, Loïc Brûlé, Zoë d\u2019Arc, Chloé Lebœuf, Søren Bækvig, Øystein Høeg,"
    " Jürgen Weiß, Väinö Jääskeläinen, Inés Peñalvar, Mª José, João Simões, Inês Corrêa, Niccolò Forlì, Giosuè Gesù,"
    " Mònica Valèria, Guðmundur Þórsson, Seán Ó hÉalaí, Tõnu Kõiv, Kit O\u2019Neil, Miloš Novák, ÉLODIE MÜLLER,"
    " Åsa Öberg, Bo \u2013 “Ace”"
)
OTHERS = {
    "cp1250": "Paweł, Łucja, Gąsior, Dębski, Kamiński, Wiśniewski, Żaneta, Dvořák, Jiří, Černý, Kovač, Babič, Němec,"
    " Soňa, Růžička, Perić, Đorđe, Erdős, Szűcs, Bălan, Ştefan, Ľubomír",
    "mac_roman": "Amélie, Jürgen, Björn, Götz, Zoë, Peña, López, María, Díaz, Jesús, Søren, François, João, Álvaro",
    "cp1251": "Иван Петров",
    "cp1253": "Νίκος",
    "cp1254": "Y\u0131lmaz, Şahin, Erdoğan",
    "cp1257": "Bērziņš, Eglė, Žukauskas",
    "cp850": "Müller, André, Björn, Weiß",
    "shift_jis": "山田",
}


@pytest.fixture
def read(tmp_path):
    def read(saved, encoding=""):
        (path := tmp_path / "round.csv").write_bytes(saved)
        return read_pairings(path, encoding=encoding).pairings[0].players[0]

    return read


def sheet(name, encoding):
    return f"White;Black\r\n{name};Bo\r\n".encode(encoding)


@pytest.mark.parametrize("name", WESTERN.split(", "))
def test_a_western_name_needs_no_flag(read, name):
    assert read(sheet(name, "cp1252")) == name


@pytest.mark.parametrize(("code", "name"), [(code, one) for code, names in OTHERS.items() for one in names.split(", ")])
def test_any_other_is_refused_until_its_encoding_is_named(read, code, name):
    with pytest.raises(MatchError, match=r"(?s)line 2, column 1.*encoding is in doubt.*CSV UTF-8.*--encoding"):
        read(sheet(name, code))
    assert read(sheet(name, code), code) == name


def test_a_doubt_does_not_matter_in_text_that_is_not_kept(read):
    assert read("Puchar Łodzi\nWhite;Black;Notes\nAda;Bo;spóźniony\n".encode("cp1250")) == "Ada"


def test_a_heading_that_is_garbled_is_put_down_to_the_encoding(read):
    with pytest.raises(MatchError, match=r"--encoding cp1250 +'Stół'"):
        read("Stół;Białe;Czarne\n1;Ada;Bo\n".encode("cp1250"))


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_flag_leaves_a_unicode_file_alone(read, saved_as):
    assert read(sheet("Paweł", saved_as), "Windows-1250") == "Paweł"


@pytest.mark.parametrize(
    ("encoding", "told"),
    [("polish", "no encoding 'polish'.*cp1250"), ("base64", "no encoding"), ("utf-8", "is not in the encoding utf-8")],
)
def test_a_wrong_flag_is_refused(read, encoding, told):
    with pytest.raises(MatchError, match=told):
        read(sheet("Paweł", "cp1250"), encoding)


def test_a_name_that_was_spoilt_in_saving_is_refused(read):
    with pytest.raises(MatchError, match=r"garbled before it was saved\. Type it again: 'Zoë'"):
        read(sheet("ZoÃ«", "utf-8"))
    with pytest.raises(MatchError, match="may have lost a letter"):
        read(sheet("G?siorzyk", "cp1252"))
    assert (read(sheet("Who?me", "utf-8"), "utf-8"), read(sheet("Why not?", "utf-8"))) == ("Who?me", "Why not?")


def test_every_command_that_reads_cards_or_a_deck_takes_the_flag(tmp_path):
    cards, deck = tmp_path / "set.csv", tmp_path / "deck.txt"
    house = matchctl("cards", "export", "cosplay-battle", "--format", "csv").out.removeprefix("\ufeff")
    cards.write_bytes(house.replace("Power Attack", "Potężny cios").encode("cp1250"))
    deck.write_bytes("2 Neon Moth\n2 Sir Foamalot\n36 Potężny cios".encode("cp1250"))
    check = ("cards", "check", cards, "--game", "cosplay-battle", "--deck", deck)
    for command in (
        check,
        ("new", "cosplay-battle", "--cards", cards),
        ("simulate", "cosplay-battle", "--cards", cards, "-n", 1),
    ):
        assert "--encoding cp1250" in matchctl(*command, code=2).err
        matchctl(*command, "--encoding", "cp1250")
    assert matchctl(*check, "--encoding", "cp1250", "--json").record["deck"]["cards"]["Potężny cios"] == 36
    play = ("play", "cosplay-battle", "--cards", cards, "--deck", deck, "--encoding", "cp1250")
    assert "terminal" in matchctl(*play, code=2).err
    made = matchctl("new", "cosplay-battle", "--cards", cards, "--encoding", "cp1250", "--json").record
    deck.write_bytes("4 Potężny cios".encode("cp1250"))
    join = ("play", made["tickets"][0], "--bot", "greedy", "--deck", deck)
    assert "--encoding cp1250" in matchctl(*join, code=2).err
    assert "not 4" in matchctl(*join, "--encoding", "cp1250", code=2).err
