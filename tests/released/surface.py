"""The public surface as a set of lines. A later version may add lines, and must keep them all."""

import inspect
import shutil
from contextlib import closing

from typer.main import get_command

import matchctl as package
from matchctl.main import build_app
from tests.support.processes import Server, matchctl


def surface(folder, scratch):
    with closing(Server(scratch / "surface")) as server:
        mine, theirs = server.organiser.create_match("royal-four-ces").tickets
        seat = server.organiser.join(mine)
        seat.resign()
        served = {
            *keys("serve", server.facts),
            *keys("play", matchctl("play", theirs, "--bot", "random", "--json").record),
        }
    return {*_flags(get_command(build_app()), "matchctl"), *_python(seat), *served, *_json_keys(folder, scratch)}


def keys(path, value):
    """Not those of a game's messages, which buf holds, or those that users name."""
    if isinstance(value, list):
        for item in value:
            yield from keys(path, item)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield f"JSON of {path} {key}"
            if key not in ("labels", "events", "action", "legal_actions", "view", "texts", "best"):
                yield from keys(f"{path} {key}", inner)


def _flags(command, path):
    yield path
    yield from (f"{path} {flag}" for parameter in command.params for flag in parameter.opts if flag.startswith("-"))
    for name, inner in getattr(command, "commands", {}).items():
        yield from _flags(inner, f"{path} {name}")


def _python(seat):
    yield from package.__all__
    for one in (seat, package.MatchError(1, ""), package.BrokenChainError(1, "", "")):
        yield from (
            f"{type(one).__name__}.{name}" for name in dir(one) if name[0] != "_" and not hasattr(Exception, name)
        )
    for kind in (package.Client, package.Seat):
        yield from members(kind)


def members(kind):
    for name, member in vars(kind).items():
        if name.startswith("_") and (kind, name) != (package.Client, "__init__"):
            continue
        yield (path := f"{kind.__name__}.{name}")
        function = getattr(member, "__func__", member)
        parameters = list(inspect.signature(function).parameters.values()) if callable(function) else []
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
        ("audit", folder / "logs" / "rewind.jsonl"),
        ("explain", log, "--at", 9),
        ("diff", log, fork),
        ("rule", "reseat", match_id, "--seat", 1, "--reason", "Lost ticket"),
        ("export", match_id, "-o", scratch / "exported.jsonl"),
        ("cards", "check", "--game", "rex"),
        ("key",),
        ("token",),
    ):
        yield from keys(command[0], matchctl(*command, "--json", env=env).records)
