"""One scene for each game, named as the registry names its package."""
