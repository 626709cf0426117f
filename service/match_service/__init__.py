"""The application: the store, live matches, access, and the gRPC server."""
