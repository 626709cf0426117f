"""What every HTML output shares: elements whose text stays text, the head, and the file that it goes to."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from match_domain.engine.errors import bad_request
from match_domain.scenes.inert import inert
from matchctl.files.text import write_text

# How an earlier output is recognised. The charset comes first, as browsers look for it early.
_BEGINNING = '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="matchctl">\n'


def tag(name: str, *children: Element | str | None, **attributes: str) -> Element:
    """An element, with its text escaped. `name` may end in classes, as in "p.note". None is left out."""
    name, *classes = name.split(".")
    element = Element(name, attributes | ({"class": " ".join(classes)} if classes else {}))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + inert(child)
        elif child:
            element.text = (element.text or "") + inert(child)
    return element


def markup(element: Element) -> str:
    return tostring(element, encoding="unicode", method="html")


def asset(*names: str) -> str:
    return "\n".join((files(__package__) / "assets" / name).read_text(encoding="utf-8") for name in names)


def document(title: str, style: str, body: str, script: str = "") -> str:
    """A whole page. The policy allows this very style and script, and nothing else."""
    policy = [
        "default-src 'none'",
        f"style-src {_source(style)}",
        f"script-src {_source(script)}" if script else "script-src 'none'",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",
    ]
    return (
        f'{_BEGINNING}<meta http-equiv="Content-Security-Policy" content="{"; ".join(policy)}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        # Without an icon of its own, a page on a web server asks for one.
        '<link rel="icon" href="data:,">\n'
        f"{markup(tag('title', title))}\n<style>{style}</style>\n<body>\n{body}\n"
        + (f'<script type="module">{script}</script>\n' if script else "")
        + "</body>\n</html>\n"
    )


def _source(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def check_target(path: Path) -> None:
    """Refuse a file that a page must not go into.

    Called before the work too, so that a wrong name costs no long audit and records no look.
    """
    if path.is_dir():
        raise bad_request(f"{path} is a folder. Give --html a file's name, such as {path / 'match.html'}.")
    if path.is_file() and path.stat().st_size:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            if file.read(len(_BEGINNING)) != _BEGINNING:
                raise bad_request(f"{path} exists, and is not a page that matchctl wrote. Choose another name.")


def write_document(path: Path, text: str) -> None:
    check_target(path)
    write_text(path, text)
