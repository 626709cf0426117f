"""The replay page and the audit report: single files that need no network, and know no game."""
