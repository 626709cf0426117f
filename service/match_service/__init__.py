"""The service: use cases, live matches, credentials, the store and the transport."""
