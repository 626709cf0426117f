"""Joins the pages' stylesheets, or their modules, into one text.

A browser loads no module from a file on disk, so an offline page needs its script in one piece.
"""

import re
from functools import cache
from importlib.resources import files
from posixpath import dirname, join, normpath

_CSS_IMPORT = re.compile(r'^@import "(.+)";\n', re.M)
# The only forms of import and export that a module of an offline page may use.
_IMPORT = re.compile(r'^import (\{[\w\s,]+\}) from "(\.[^"]+)";\n', re.M)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.M)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.M)
_COMMENT = re.compile(r"^ *(?:/\*(?:(?!\*/).)*\*/|//[^\n]*)\n", re.M | re.S)


def _read(name: str) -> str:
    return _COMMENT.sub("", (files("match_service") / "web" / "assets" / name).read_text(encoding="utf-8"))


def _beside(name: str, path: str) -> str:
    return normpath(join(dirname(name), path))


@cache
def stylesheet(name: str) -> str:
    """A stylesheet, with each that it imports in that import's place."""
    return _CSS_IMPORT.sub(lambda found: stylesheet(_beside(name, found[1])), _read(name))


@cache
def script(name: str) -> str:
    """A module after all that it needs, each in a scope of its own."""
    bodies: dict[str, str] = {}

    def add(module: str) -> None:
        def imported(found: re.Match[str]) -> str:
            other = _beside(module, found[2])
            if other not in bodies:
                add(other)
            return f'const {found[1].replace(" as ", ": ")} = modules["{other}"];\n'

        source = _IMPORT.sub(imported, _read(module))
        body = _EXPORT.sub("", source)
        if other_form := _OTHER_FORM.search(body):
            raise ValueError(f"{module} cannot go into an offline page with `{other_form[0]}`. Use plain names.")
        bodies[module] = f"{body}return {{ {', '.join(_EXPORT.findall(source))} }};"

    add(name)
    scopes = (f'modules["{module}"] = (() => {{\n{body}\n}})();\n' for module, body in bodies.items())
    return f'"use strict";\n{{\nconst modules = {{}};\n{"".join(scopes)}}}\n'
