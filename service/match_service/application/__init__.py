"""The use cases. Each call's role and rate are checked here, whatever its transport."""
