"""What every HTML output shares: the head with its policy, and the file that it goes to."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from match_domain.engine.errors import bad_request
from match_service.pages.elements import tag
from matchctl.files.text import write_text

# How an earlier output is recognised. The charset comes first, as browsers look for it early.
_BEGINNING = '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="matchctl">\n'


def markup(element: Element) -> str:
    return tostring(element, encoding="unicode", method="html")


def document(title: str, style: str, body: str, script: str = "") -> str:
    """A whole page. The policy allows this very style and script, and nothing else. `title` is from `page_text`."""
    ending = f"<script>{script}</script>\n" if script else ""
    sources = _source(style), _source(script) if script else "'none'"
    return _page(title, *sources, f"<style>{style}</style>", f"{body}\n{ending}")


def linking_document(title: str, style_url: str, body: str, script_url: str = "") -> str:
    """A page whose style and script are files of its own site, on a server or on disk."""
    ending = f"{markup(tag('script', src=script_url))}\n" if script_url else ""
    # Not every browser takes a file on disk to have the origin of the page beside it.
    own = "'self' file:"
    link = markup(tag("link", rel="stylesheet", href=style_url))
    return _page(title, own, own if script_url else "'none'", link, f"{body}\n{ending}")


def _page(title: str, styles_from: str, scripts_from: str, style: str, body: str) -> str:
    policy = [
        "default-src 'none'",
        f"style-src {styles_from}",
        f"script-src {scripts_from}",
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
        f"<title>{escape(title)}</title>\n{style}\n<body>\n{body}</body>\n</html>\n"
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
