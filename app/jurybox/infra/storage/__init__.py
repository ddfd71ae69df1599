"""The database, Redis, and the hash-chained audit log."""
