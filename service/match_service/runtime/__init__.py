"""Matches in memory, and what keeps them in step with the store, their streams and the clock."""
