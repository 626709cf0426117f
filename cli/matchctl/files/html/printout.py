"""A sheet for printing as a file that is whole in itself."""

from pathlib import Path

from match_service.pages.printouts import Printout
from matchctl.files.html.assets import stylesheet
from matchctl.files.html.document import check_target, document, markup
from matchctl.files.text import write_text


def printout_page(printout: Printout) -> str:
    return document(printout.title, stylesheet("results/printout-file.css"), f"<main>{markup(printout.body)}</main>")


def write_printout(path: Path, printout: Printout, *, private: bool = False) -> None:
    """`private` is for a sheet with credentials, which only its owner may then read."""
    check_target(path)
    write_text(path, printout_page(printout), private=private)
