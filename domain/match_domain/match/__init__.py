"""What every game shares: seats, decisions, chance and the base of the aggregates."""
