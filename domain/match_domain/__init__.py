"""The rules of matches and games. No I/O, no clock and no randomness of its own."""
