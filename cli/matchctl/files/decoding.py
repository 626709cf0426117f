"""Turns a file's bytes into text, and says when the encoding is in doubt.

A file that is not Unicode does not say what it is, and a few names are too little for a detector's statistics. So no
other encoding is ever guessed: Windows-1252 is taken where the result is spelt as Western languages are.
"""

import codecs
import re
from contextlib import suppress

from match_domain.engine.errors import bad_request, quoted

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_USUAL = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "mac_roman": "Excel on a Mac",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "cp850": "MS-DOS",
}
_CELL_END = re.compile(rb'[\r\n\t,;|"]')
_LETTER, _ACCENTED = "[a-zß-öø-ÿšžœ]", "[ß-öø-ÿšžœ]"
_VOWEL, _CONSONANT = "[aeiouyáéíóúý]", "[bcdfghjklmnpqrstvwxz]"
_SIGN = "[£¥³¹¼¾¯±¶¤¦¨\xb8¬¢÷ƒ†‡‰\u02c6\u02dc]"
# What other encodings' letters look like in Windows-1252, in small letters. The comments have names that give them.
_MISSPELT = re.compile(
    "|".join(
        (
            "\N{REPLACEMENT CHARACTER}",
            rf"{_ACCENTED}{{4}}|\b{_ACCENTED}{{3}}\b",  # Иван
            f"(?<={_LETTER})(?:{_SIGN}|[¿¡§\u201a\u2039])|(?<={_LETTER}{{3}})[ªº]",  # Paweł, Søren, Mureş
            f"(?:{_SIGN}|[ªº™])(?={_LETTER})|(?<={_LETTER})[\u203a„“”•](?={_LETTER})",  # Łucja, Ştefan, Loïc
            f"(?<=[aeoyáéíóúý])è|è[aeiouáíýk]|iè(?!{_CONSONANT}{{1,3}}e|s)",  # Kovač, Černý, Babič
            rf"(?<={_VOWEL})[øæ]|ø[áéíìý]|[pk]ø[ei]|døi|øe[hmtz]|\bæ[imow]",  # Dvořák, Perić, Přemysl
            f"(?<={_VOWEL})ò(?={_LETTER})|ò[ao]|(?<!{_VOWEL})ï|[ìù](?={_LETTER})",  # Soňa, Ďuriš, Němec
            f"ñ(?!{_VOWEL})|(?<={_VOWEL})œ|œ(?![diu]|ni)",  # Kamiński, Wiśniewski, Jesús
            r"[jkwz]\w{0,9}ê|ê\w{0,9}[kwz]",  # Dębski
            r"ã(?![eo]|s?\b)|[cr]ã\b|zû|ûz|ûs\b|û[bnr]as\b",  # Bălan, Ionică, Szűcs, Arūnas
            rf"(?:\b|(?<={_CONSONANT}))ç{_CONSONANT}|(?<={_CONSONANT})ë\b|\bð",  # Bērziņš, Eglė, Đorđe
            rf"(?<={_CONSONANT})(?:(?<!r)š(?!{_VOWEL})|š[bdfghlmnsz])",  # Götz, Schröder
            "(?:ei|ie)á",  # Weiß, from MS-DOS
        )
    )
)
# The same where the letter case tells. Most come from a Mac.
_MISCASED = re.compile(
    "|".join(
        (
            r"[a-zß-öø-ÿ](?<!Mc)(?<!\b[hnt])[À-ÖØ-ÞŠŽŒŸ]|\b[A-Z][ŠŽŒŸ][a-z]",  # Amélie, Jürgen
            r"[a-z]\u2018(?![A-Zs])|[aeiou]\u2013[aeiou]|\b[A-Z][a-z]+\u2014(?![ A-Z])|\b[A-Z]\u2014[a-z]",  # Zoë, Peña
            r"[A-Za-z][a-z](?<!ll)(?<![Qq]u)\u2019(?!(?:[stdmn]\u2019|(?:[stdm]|ll|re|ve)\b))[a-z]",  # María
            r"\b(?:[A-Z]\u2019[ae]z\b|L[au]\u2019s\b|[BFGHPRVZ]\u2019[a-z]{2})",  # Díaz, Luís, Vítor
            r'(?:^|[\n\r\t,;"])[åêé][a-z]+ [A-Z]|(?<=[a-z] )…[a-z]',  # Ângela, Öberg
        )
    )
)
# Icelandic letters stand where Turkish and Baltic ones do, and an Estonian one where a Hungarian one does.
_ICELANDIC_LETTER, _ICELANDIC = re.compile("[ðþý]"), re.compile("[áéíóúæø]|sson")
_ESTONIAN_LETTER, _HUNGARIAN = re.compile("õ(?!e)"), re.compile(rf"[áéíóú]|sz|gy|cs|zs|{_VOWEL}{_CONSONANT}+õ(?![ev])")


def check_encoding(name: str) -> str:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        usual = ", ".join(f"{code} ({script})" for code, script in _USUAL.items())
        raise bad_request(f"There is no encoding {quoted(name)}. The usual ones are utf-8, {usual}.") from None
    return name


def decode(data: bytes, encoding: str = "") -> tuple[str, bool]:
    """The text, and whether Windows-1252 was assumed for it. Raises UnicodeError if it is not in `encoding`.

    `encoding` gives way to a file that is plainly Unicode, since one flag serves all of a command's files.
    """
    for bom, marked in _BOMS:
        if data.startswith(bom):
            return data.decode(marked, errors="replace"), False
    # UTF-16 without a mark: mostly Latin text leaves every other byte zero.
    head = data[:400]
    for wide, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes and high_bytes.count(0) > 0.7 * len(high_bytes) and head.count(0) < 0.6 * len(head):
            return data.decode(wide, errors="replace"), False
    if encoding and b"\0" in data:
        return data.decode(encoding), False
    try:
        return data.decode("utf-8"), False
    except UnicodeDecodeError as error:
        if encoding:
            return data.decode(encoding), False
        # A UTF-8 file that was cut in the middle of a character is still UTF-8.
        cut = error.reason == "unexpected end of data" and not data[: error.start].isascii()
        return data.decode("utf-8" if cut else "cp1252", errors="replace"), not cut


def doubt_about(data: bytes) -> str:
    """Why these bytes may not be Windows-1252, and the way out. Empty if nothing speaks against it."""
    text = data.decode("cp1252", errors="replace")
    small = text.lower()
    found = _MISSPELT.search(small) or _MISCASED.search(text)
    if not found and not _ICELANDIC.search(small):
        found = _ICELANDIC_LETTER.search(small)
    if not found and _HUNGARIAN.search(small):
        found = _ESTONIAN_LETTER.search(small)
    if not found:
        return ""
    # A character is a byte here, so the match's place holds for the bytes too.
    at = found.end() - 1
    before, after = _CELL_END.split(data[max(0, at - 25) : at])[-1], _CELL_END.split(data[at : at + 25])[0]
    lines = [
        "The file is not UTF-8, and its encoding is in doubt."
        " Save it as UTF-8 (in Excel: CSV UTF-8), or add the flag that spells this right:"
    ]
    for code, script in _USUAL.items():
        with suppress(UnicodeDecodeError):
            lines.append(f"  --encoding {code:<9}  {quoted((before + after).decode(code).strip())} ({script})")
    return "\n".join(lines)


def misread_as(text: str) -> str:
    """What the text was before a program took its UTF-8 for Windows-1252 and saved it so. Empty if none did."""
    with suppress(UnicodeError):
        if re.search("[ÃÄÅÐ]|â€", text):
            return text.encode("cp1252").decode("utf-8")
    return ""
