"""A tournament's static site: its pages, the folder that they go into, and their check against the log."""
