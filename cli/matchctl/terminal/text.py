"""Plain stand-ins for the symbols that scenes and curves use."""

_STAND_INS = str.maketrans(
    {"♣": "c", "♦": "d", "♥": "h", "♠": "s", "→": ">", "·": "."}
    | dict(zip("▲▼◀▶↑↓“”", '^v<>^v""', strict=True))
    | dict(zip("▁▂▃▄▅▆▇█", "__===###", strict=True))
)


def in_ascii(text: str) -> str:
    """Text with plain stand-ins, for an output whose encoding lacks the symbols."""
    return text.translate(_STAND_INS)
