"""The client, over gRPC or straight onto a local store."""
