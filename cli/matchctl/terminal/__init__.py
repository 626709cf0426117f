"""What is shown in a terminal: lines, tables and full screens. None of it knows a game."""
