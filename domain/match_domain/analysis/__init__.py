"""Looking ahead: positions, win chances, the search, and what they say of a finished match."""
