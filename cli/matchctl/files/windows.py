"""What Windows does otherwise with the names of files."""

import glob
import os
import re
import sys

ON_WINDOWS = sys.platform == "win32"
# Whatever follows a dot, these name a device.
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


def unreserved(stem: str) -> str:
    """A file name that Windows allows. It is used on every system, since files get copied there."""
    return f"{stem}_" if _DEVICE.fullmatch(stem) else stem


def expanded(name: str) -> list[str]:
    """The files that an argument stands for. The shells of Windows leave ~ and wildcards to the program."""
    if not ON_WINDOWS:
        return [name]
    name = os.path.expanduser(name)  # noqa: PTH111
    # A bracket is an ordinary character in a name.
    return sorted(glob.glob(name.replace("[", "[[]"), recursive=True)) or [name]  # noqa: PTH207
