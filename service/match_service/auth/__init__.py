"""Who is calling and how much they may ask: tokens, tickets, keys and rate limits."""
