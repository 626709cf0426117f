"""What stands in a pairings sheet in place of an opponent, and what the player scores for it."""

import re
from collections.abc import Sequence

from match_domain.engine.errors import quoted
from matchctl.files.pairing_words import plain_words
from matchctl.files.problems import Cell, Problems


def _phrases(listed: str) -> frozenset[str]:
    return frozenset(" ".join(plain_words(phrase)) for phrase in listed.split(","))


_BYE = _phrases(
    "bye, no opponent, pairing allocated bye, spielfrei, freilos, exempt, exempte, descansa, descanso, exento, riposo,"
    " riposa, folga, isento, oneven, vrijgeloot, vrijloting, frirond, frirunde, oversidder, walkover, vapaakierros,"
    " pauza, pauzuje, wolny los, volno, volný los, erőnyerő, пропуск, свободен, ρεπό"
)
# These are people's names too, so they count only in a sheet that is not in English.
_BYE_OR_NAME = _phrases("frei, pause, libre, libero, livre, vrij, fri, wolny, slobodan, liber, bay")
_NOT_PAIRED = _phrases(
    "not paired, unpaired, not playing, absent, withdrawn, withdrew, dropped, nicht ausgelost, nicht gepaart, abwesend,"
    " entschuldigt, zurückgezogen, non apparié, non appariée, pas apparié, absente, no emparejado, no emparejada,"
    " sin emparejar, no pareado, ausente, retirado, non abbinato, non accoppiato, assente, ritirato, não emparceirado,"
    " não emparelhado, niet ingedeeld, niet gepaard, afwezig, ej lottad, inte lottad, ikke satt opp, ikke parret,"
    " nie kojarzony, niekojarzony, nieskojarzony, nie sparowany, nieobecny, nenasazen, nenalosován, nincs párosítva,"
    " eşlendirilmedi, без пары"
)
_WORTH = {
    word: points
    for points, words in (
        (1.0, "1 1.0 full one"),
        (0.5, "0.5 .5 half halb halber halbes demi medio mezzo meio halve halv pol"),
        (0.0, "0 0.0 zero null cero nul"),
    )
    for word in words.split()
}
_POINT = _phrases("point, points, pt, pts, a, punkt, pkt, punto, ponto, punt, punktu")
# A bye that the player asked for scores half a point at some events, and nothing at others.
_ASKED_FOR = _phrases("requested, request, req, on, voluntary, planned")
_BESIDE_BYE = _POINT | _ASKED_FOR | _WORTH.keys()
_SAY_WHICH = "Write BYE, Half-point bye or Zero-point bye."


def is_bye(text: str, translated: bool = False) -> bool:
    """Whether a cell holds no player: it is empty, or says bye or not paired."""
    words = _words(text)
    rest = " ".join(word for word in words if word not in _BESIDE_BYE and not word.isdigit())
    return (
        not text.strip("-\u2013\u2014 ")
        or " ".join(words) in _NOT_PAIRED
        or rest in _BYE
        or (translated and " ".join(words) in _BYE_OR_NAME)
    )


def bye_points(empty_seats: Sequence[Cell], result: Cell, problems: Problems) -> float | None:
    """The share of a win that a lone player scores, or None for one who is not paired and scores nothing."""
    scored = result_points(result.text)
    for cell in empty_seats:
        words = _words(cell.text)
        if " ".join(words) in _NOT_PAIRED:
            return scored or None
        if (stated := next((_WORTH[word] for word in words if word in _WORTH), None)) is not None:
            if scored not in (None, stated):
                problems.add(f"{quoted(cell.text)} and the result {quoted(result.text)} disagree. Correct one.", cell)
            return stated
        if scored is None and not _ASKED_FOR.isdisjoint(words):
            problems.add(f"{quoted(cell.text)} does not say what the bye scores. {_SAY_WHICH}", cell)
    return 1.0 if scored is None else scored


def result_points(text: str) -> float | None:
    """What a result such as "½" or "½ - ½" gives. Other pairs of figures count games, or stand in for a result."""
    if re.fullmatch(r"\d(?:[.,]\d{1,15})?(?:[Ee][+-]0\d)?", text):
        number = float(text.replace(",", "."))
        return number if number in _WORTH.values() else None
    words = _words(text)
    if len(words) == 2 and all(_WORTH.get(word) == 0.5 for word in words):
        return 0.5
    return _WORTH.get(words[0]) if len(words) == 1 else None


def _words(text: str) -> list[str]:
    """With each figure as one word, and every half as 0.5."""
    text = re.sub(r"½|\b1/2\b|(?<!\d)0?[.,]50?\b", " 0.5 ", text)
    parts = re.split(r"(\d+(?:[.,]\d+)?)", text)
    words = [
        word
        for index, part in enumerate(parts)
        for word in ([re.sub(r"[.,]0{1,2}$", "", part)] if index % 2 else plain_words(part))
    ]
    return [word for word in words if word]
