"""QR codes, for the terminal and the pages."""

from itertools import groupby

import segno

# Any mask makes a valid code. Trying all eight is most of the work, and for a link this one scores about best.
_MASK = 2


def qr_squares(text: str) -> list[list[bool]]:
    """The rows of a QR code, with the light border that scanners need. A dark square is True."""
    code = segno.make_qr(text, error="m", mask=_MASK)
    return [[bool(square) for square in row] for row in code.matrix_iter()]


def qr_path(text: str) -> tuple[int, str]:
    """A QR code's width in squares, and an SVG path that fills its dark ones in a viewBox of that size."""
    squares, runs = qr_squares(text), []
    for y, row in enumerate(squares):
        x = 0
        for dark, run in groupby(row):
            length = len(list(run))
            if dark:
                runs.append(f"M{x} {y}h{length}v1h-{length}z")
            x += length
    return len(squares), "".join(runs)
