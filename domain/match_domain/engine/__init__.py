"""What a game is written against: its base class, piles, chance, options, card sets and rule texts."""
