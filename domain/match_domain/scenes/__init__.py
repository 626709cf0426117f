"""The neutral parts that any table is drawn from, and the base of a game's scene."""
