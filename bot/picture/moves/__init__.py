"""The last move and the next: dice, the trail, and the throws on offer."""
