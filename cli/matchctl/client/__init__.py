"""Reaches matches, over gRPC or straight on a local store, and does the work of the commands. It prints nothing."""
