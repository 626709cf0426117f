"""Playing cards written as text, such as "Ks" or "10h"."""

from match_domain.engine.playing_cards import RANKS, SUITS, Card

RANK_OF = dict(zip(["A", *"23456789", "10", *"JQK"], RANKS, strict=True))


def card(text):
    return Card(RANK_OF[text[:-1]], SUITS["cdhs".index(text[-1])])
