"""The log as evidence: sights, chain, dice, replay and audit."""
