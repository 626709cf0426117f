"""What a server tells its operator as it starts."""

import sys
from collections.abc import Sequence
from itertools import zip_longest
from urllib.parse import urlsplit

from match_service.application.application import Application
from match_service.auth.tickets import is_loopback
from matchctl.terminal.output import Output

FIRST_ORGANISER = "organiser"
# One character shows two of a QR code's squares, the upper and the lower.
_SQUARES = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}
# A scanner needs dark on light, whatever the terminal's theme.
_QR_STYLE = "color(16) on color(231)"


async def announce_server(out: Output, facts: dict[str, str], application: Application) -> None:
    out.record(facts)
    if out.as_json:
        return
    out.say(f"Listening on {facts['address']}")
    if url := facts.get("web"):
        # Anywhere but on a terminal, the output may be going into a log.
        watched = sys.stdout.isatty()
        _show_address(out, url, qr_code=watched)
        first = watched and not await application.credentials.token_holders()
        _show_sign_in(out, url, await application.credentials.issue_token(FIRST_ORGANISER) if first else "")
    sys.stdout.flush()


def qr_lines(squares: Sequence[Sequence[bool]]) -> list[str]:
    rows = zip_longest(squares[::2], squares[1::2], fillvalue=[False] * len(squares))
    return ["".join(_SQUARES[pair] for pair in zip(upper, lower, strict=True)) for upper, lower in rows]


def _show_address(out: Output, url: str, *, qr_code: bool) -> None:
    from match_service.web.qr import qr_squares

    out.say([("Players and spectators open ", ""), (url, "bold")])
    if is_loopback(f"{urlsplit(url).hostname}:0"):
        out.say("Only this machine can reach that. For phones, join their network and give --web PORT --insecure.")
        return
    if qr_code and sys.stdout.encoding.lower().startswith("utf"):
        for line in qr_lines(qr_squares(url)):
            out.say((line, _QR_STYLE))
    out.say("If phones reach this machine at another address, name that with --web-url.")


def _show_sign_in(out: Output, url: str, token: str) -> None:
    if token:
        out.say("The organiser signs in with this link. Keep it to yourself. It is shown only once:")
        out.say((f"{url}/console#{token}", "bold"))
    else:
        out.say(f"The organiser signs in at {url}/console#TOKEN, with a token from `matchctl token`.")
