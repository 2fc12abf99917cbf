"""What is stored, as small values. They hold no rules, and know no SQL."""
