"""Calls that the tests of the tournament's commands share."""

from tests.support.processes import matchctl

GAME = "royal-four-ces"


def cup(command, *words, **how):
    return matchctl("tournament", command, "Cup", *words, **how)


def opened(*flags, players=("Ada", "Bo", "Cy", "Di"), game=GAME):
    """Opens the tournament Cup, and returns each player's link by name."""
    cup("new", "--game", game, *flags)
    return {one["player"]: one["link"] for one in cup("add", *players, "--json").records} if players else {}


def paired(folder, *tables):
    sheet = folder / "own.csv"
    seats = max(len(table.split(",")) for table in tables)
    sheet.write_text("\n".join([",".join(f"Player {seat + 1}" for seat in range(seats)), *tables]))
    return cup("pair", "--from", sheet, "--json")


def points():
    return {one["player"]: one["points"] for one in cup("standings", "--json").records}


def ready_deck(game, index=0):
    """One of the house set's decks, as the text of a deck list."""
    cards = matchctl("cards", "check", "--game", game, "--json").record["ready_decks"][index]["cards"]
    return "".join(f"{count} {card}\n" for card, count in cards.items())
