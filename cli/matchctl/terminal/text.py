"""Plain stand-ins for the symbols that scenes and curves use, and times as a clock shows them."""

_STAND_INS = str.maketrans(
    {"♣": "c", "♦": "d", "♥": "h", "♠": "s", "→": ">", "·": "."}
    | dict(zip("▲▼◀▶↑↓“”", '^v<>^v""', strict=True))
    | dict(zip("▁▂▃▄▅▆▇█", "__===###", strict=True))
)


def in_ascii(text: str) -> str:
    """Text with plain stand-ins, for an output whose encoding lacks the symbols."""
    return text.translate(_STAND_INS)


def clock_text(seconds: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"
