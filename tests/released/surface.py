"""The public surface as a set of lines. A later version may add lines, and must keep them all."""

import inspect
import shutil

from typer.main import get_command

import matchctl as package
from matchctl.main import build_app
from tests.support.processes import matchctl


def surface(folder, scratch):
    return {*_flags(get_command(build_app()), "matchctl"), *_python(), *_json_keys(folder, scratch)}


def _flags(command, path):
    yield path
    yield from (f"{path} {flag}" for parameter in command.params for flag in parameter.opts if flag.startswith("-"))
    for name, inner in getattr(command, "commands", {}).items():
        yield from _flags(inner, f"{path} {name}")


def _python():
    for name in package.__all__:
        yield name
    for kind in (package.Client, package.Seat):
        for name, member in vars(kind).items():
            if name.startswith("_") and (kind, name) != (package.Client, "__init__"):
                continue
            yield (path := f"{kind.__name__}.{name}")
            parameters = list(inspect.signature(member).parameters.values()) if callable(member) else []
            for place, one in enumerate(parameters[1:], 1):
                yield f"{path}({one.name})"
                if one.kind is one.POSITIONAL_OR_KEYWORD:
                    yield f"{path}({one.name}) is argument {place}"
                if one.default is not one.empty:
                    yield f"{path}({one.name}) defaults to {one.default!r}"


def _json_keys(folder, scratch):
    env = {"MATCHCTL_STORE": str(shutil.copy(folder / "matches.sqlite", scratch / "surface.sqlite"))}
    log, fork = folder / "logs" / "royal-four-ces.jsonl", folder / "logs" / "fork.jsonl"
    match_id = matchctl("new", "rex", "--json", env=env).record["id"]
    for command in (
        ("games",),
        ("new", "rex"),
        ("simulate", "royal-four-ces", "--option", "max_turns=2"),
        ("list",),
        ("results",),
        ("import", log),
        ("fork", log, "--at", 5),
        ("replay", folder / "logs" / "rewind.jsonl"),
        ("audit", log),
        ("explain", log, "--at", 9),
        ("diff", log, fork),
        ("rule", "reseat", match_id, "--seat", 1, "--reason", "Lost ticket"),
        ("export", match_id, "-o", scratch / "exported.jsonl"),
        ("cards", "check", "--game", "rex"),
        ("key",),
        ("token",),
    ):
        for record in matchctl(*command, "--json", env=env).records:
            yield from (f"matchctl {command[0]} --json has {key}" for key in record)
