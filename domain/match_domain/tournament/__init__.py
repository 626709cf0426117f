"""The second aggregate: a tournament's roster, rounds, pairings and standings, and the audit of its log."""
