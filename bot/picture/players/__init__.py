"""The players' tokens and faces, and where they stand."""
