"""A tournament's standings, rounds and players as elements, for the printouts and the published site."""
