"""The text files in a game's folder, which a later version of its rules may replace."""

from importlib.resources import files


def game_text(package: str, stem: str, version: int, suffix: str) -> str:
    """`stem.suffix` serves from version 1 on, and `stem.v2.suffix` takes its place from version 2 on."""
    folder = files(package)
    later = (folder / f"{stem}.v{number}.{suffix}" for number in range(version, 1, -1))
    file = next((one for one in later if one.is_file()), folder / f"{stem}.{suffix}")
    return file.read_text(encoding="utf-8")
