"""A card set for tests only: round figures, and an Event for every effect."""

from match_api.cards.v1.deck_pb2 import Copies, Deck
from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb

POWER, SWAP, SHIELD, BREAK, HEAL, LOSS, DICE = PLAIN = (
    "Power Attack",
    "Attack Swap",
    "Defense Gain",
    "Defense Break",
    "Health Gain",
    "Health Loss",
    "Dice Roll",
)


def effect(word, amount, target):
    return {"effect": f"EFFECT_{word.upper()}", "amount": amount, "target": f"TARGET_{target.upper()}"}


def player(name, hp=100, basic=30, special=60, ability=("heal", 20, "self"), **more):
    return pb.Card(
        name=name,
        kind=pb.CARD_KIND_PLAYER,
        hp=hp,
        basic={"name": f"{name}'s Jab", "damage": basic},
        special={"name": f"{name}'s Finale", "damage": special},
        ability={"name": f"{name}'s Trick", **effect(*ability)},
        **more,
    )


def event(name, *what):
    return pb.Card(name=name, kind=pb.CARD_KIND_EVENT, event=effect(*what))


def plain(name):
    return pb.Card(name=name, kind="CARD_KIND_" + name.upper().replace(" ", "_"))


def deck(cards, name=""):
    return Deck(name=name, cards=[Copies(card=card, count=count) for card, count in cards.items()])


TWO_POWER = {"power_attack": 2}
TEST_CARDS = pb.CardSet(
    name="Test cards",
    cards=[
        player("Knight", special_cost=TWO_POWER, bio="Shiny.", handle="@knight@con.example", photo="knight.jpg"),
        player(
            "Witch",
            80,
            40,
            70,
            ("weaken", 20, "opponent"),
            basic_cost={"power_attack": 1},
            special_cost={"power_attack": 1, "defense_gain": 1},
            ability_cost={"health_gain": 1},
        ),
        player("Robot", 120, 20, 50, ("hurt", 10, "both"), special_cost=TWO_POWER),
        player("Sprite", 10, 50, 90, ("draw", 1, "both"), special_cost={"attack_swap": 1, "health_loss": 1}),
        *map(plain, PLAIN),
        pb.Card(name="Battery", kind=pb.CARD_KIND_POWER_ATTACK),
        event("Tea", "heal", 20, "both"),
        event("Lunch", "heal_team", 10, "self"),
        event("Trip", "hurt", 20, "opponent"),
        event("Heatwave", "hurt_team", 10, "both"),
        event("Padding", "defend", 5, "self"),
        event("Tear", "break_defense", 20, "opponent"),
        event("Shopping", "draw", 2, "self"),
        event("Inspection", "detach", 2, "opponent"),
        event("Cheers", "boost", 20, "both"),
        event("Nerves", "weaken", 40, "opponent"),
        event("Snag", "block_special", 0, "opponent"),
        event("Hush", "block_ability", 0, "both"),
        event("Crowd", "block_switch", 0, "opponent"),
    ],
)
