"""What people read of a match: its story and outcome, an entry explained, two logs compared, and the standings."""
