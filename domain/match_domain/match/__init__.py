"""The aggregate root: seats, decisions, clocks and rulings around one game."""
