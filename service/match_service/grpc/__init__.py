"""The gRPC transport. It translates, and decides nothing."""
