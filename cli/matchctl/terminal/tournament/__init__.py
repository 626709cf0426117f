"""Prints a tournament, for people and as JSON."""
