"""What people read of a match: its story, its outcome and the standings."""
