"""Tournaments in memory, and the work that keeps each in step with its matches and its clock."""
