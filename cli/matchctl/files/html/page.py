"""The replay page as a file: whole in itself, or one of many that share their script and styles."""

import json

from match_service.pages.replay import Replay
from matchctl.files.html.assets import script, stylesheet
from matchctl.files.html.document import document, linking_document

_STYLE, _SCRIPT = "replay/offline.css", "replay/offline.js"
_SHARED_STYLE, _SHARED_SCRIPT = "replay.css", "replay.js"


def replay_page(replay: Replay) -> str:
    return document(replay.data["title"], stylesheet(_STYLE), _body(replay), script(_SCRIPT))


def linking_replay_page(replay: Replay, assets: str, back: str = "") -> str:
    """A page that needs the `replay_assets`.

    `assets` is their folder and `back` a page to offer a link to, each as a URL relative to this page.
    """
    style, code = f"{assets}/{_SHARED_STYLE}", f"{assets}/{_SHARED_SCRIPT}"
    return linking_document(replay.data["title"], style, _body(replay, back), code)


def replay_assets() -> dict[str, str]:
    """The files that linking pages share, by name."""
    return {_SHARED_STYLE: stylesheet(_STYLE), _SHARED_SCRIPT: script(_SCRIPT)}


def _body(replay: Replay, back: str = "") -> str:
    # Only a "<" can end the element that holds the data.
    data = json.dumps(replay.data | {"back": back}, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return (
        '<noscript><p class="notice">This page needs JavaScript to show the match.</p></noscript>\n'
        f'<script id="data" type="application/json">{data}</script>'
    )
