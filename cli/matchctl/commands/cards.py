"""`matchctl cards` checks a card set or a deck, or writes out a house set."""

from pathlib import Path
from typing import Annotated, Any

import typer

from match_api.cards.v1.deck_pb2 import Deck
from match_domain.engine.decks import ready_deck_problems
from match_domain.engine.options import option_values
from match_domain.engine.spec import GameSpec
from match_domain.match.envelopes import unwrap
from match_domain.match.opening import refuse_problems
from match_domain.scenes.parts import counted
from matchctl.commands import flags
from matchctl.files.card_fields import takes_decks
from matchctl.files.card_sets import Format, card_set_text, read_card_set
from matchctl.files.decks import read_deck
from matchctl.files.house_set import format_for, write_house_set
from matchctl.files.materials import materials_of
from matchctl.terminal.output import Output

command = typer.Typer(no_args_is_help=True, help="Check a card set or a deck, or write out a house set to start from.")


@command.command()
def check(
    game: Annotated[str, typer.Option("--game", metavar="GAME", help="The game that the cards are for.")],
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A card set as TOML or CSV. Default: the house set.")
    ] = None,
    deck_file: Annotated[
        Path | None, typer.Option("--deck", metavar="FILE", help="A deck list to check against the set.")
    ] = None,
    options: flags.Options = None,
    encoding: flags.Encoding = "",
    rules_version: flags.RulesVersion = None,
    as_json: flags.Json = False,
) -> None:
    """Check a card set and show its cards as players will read them, or check a deck."""
    spec = flags.game_spec(game, rules_version)
    materials = materials_of(spec, cards=True)
    assert materials.card_text is not None
    card_set: Any = unwrap(read_card_set(file, spec, encoding)) if file else materials.house()
    values = option_values(spec.options, flags.settings("--option", options))
    refuse_problems(materials.noun, materials.rule, ready_deck_problems(spec, card_set, values))
    out = Output(as_json)
    deck = read_deck(deck_file, spec, card_set, encoding, out.note, values) if deck_file else None
    texts = {card.name: materials.card_text(card) for card in card_set.cards}
    details: dict[str, object] = {"texts": texts, "ready_decks": [_deck_record(one) for one in _ready(card_set)]}
    out.record(_record(spec, card_set, file) | details | ({"deck": _deck_record(deck)} if deck else {}))
    if deck is None:
        out.columns([((name, "bold"), text) for name, text in texts.items()], indent=2)
        for ready in _ready(card_set):
            out.say(f"  Ready deck {ready.name}: {_size(ready)}")
    out.say(f"{file or 'The house set'} can be played in {spec.title}: {_contents(card_set)}.")
    if deck:
        out.say(f"{deck_file} is a legal deck: {_size(deck)}.")


@command.command()
def export(
    game: flags.GameName,
    target: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Where to write. Default: standard output.")
    ] = None,
    form: Annotated[
        Format | None,
        typer.Option(
            "--format", metavar="toml|csv", case_sensitive=False, help="Default: by the file's suffix, or toml."
        ),
    ] = None,
    rules_version: flags.RulesVersion = None,
    as_json: flags.Json = False,
) -> None:
    """Write a game's house set, to start a set of your own from."""
    spec = flags.game_spec(game, rules_version)
    card_set = materials_of(spec, cards=True).house()
    target = None if str(target) == "-" else target
    form = format_for(target, form)
    text = card_set_text(spec, card_set, form)
    out, record = Output(as_json), _record(spec, card_set, target) | {"format": form.value}
    if target is None:
        out.record(record | {"text": text})
        if not as_json:
            out.file(text)
        return
    write_house_set(target, text, spec, form)
    out.record(record)
    out.say(f"Wrote {_contents(card_set)} to {target}.")
    named = f" --rules-version {rules_version}" if rules_version else ""
    out.say(f"Edit it, then run: matchctl cards check {target} --game {spec.id}{named}")


def _ready(card_set: Any) -> list[Deck]:
    return list(card_set.decks) if takes_decks(card_set) else []


def _record(spec: GameSpec, card_set: Any, file: Path | None) -> dict[str, object]:
    return {
        "game": spec.id,
        "rules_version": spec.rules_version,
        "file": str(file) if file else None,
        "name": card_set.name,
        "cards": len(card_set.cards),
        "decks": len(_ready(card_set)),
    }


def _deck_record(deck: Deck) -> dict[str, object]:
    parts = {part: {line.card: line.count for line in getattr(deck, part)} for part in ("cards", "sideboard")}
    return {"name": deck.name, **parts}


def _contents(card_set: Any) -> str:
    decks = len(_ready(card_set))
    return counted(len(card_set.cards), "card") + (f" and {counted(decks, 'ready deck')}" if decks else "")


def _size(deck: Deck) -> str:
    cards, sideboard = (sum(line.count for line in part) for part in (deck.cards, deck.sideboard))
    return counted(cards, "card") + (f", and {sideboard} in the sideboard" if sideboard else "")
