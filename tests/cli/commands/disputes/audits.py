"""Audits as a stranger runs them."""

from pathlib import Path

from tests.support.matches import KEY
from tests.support.processes import matchctl

FILES = Path(__file__).parent / "files"
KEY_TEXT = KEY.public.hex()


def audit(*logs, receipts=(), key=KEY_TEXT, code=0, flags=("--json",)):
    kept = [word for path in receipts for word in ("--receipts", path)]
    return matchctl("audit", *logs, *kept, *(("--server-key", key) if key else ()), *flags, code=code)


def verdicts(ran):
    return [record["verdict"] for record in ran.records]


def caveats(record):
    return [caveat["kind"] for caveat in record["caveats"]]
