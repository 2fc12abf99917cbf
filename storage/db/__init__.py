"""The database itself: addresses, connections, group commit, locking and migrating."""
