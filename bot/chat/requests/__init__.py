"""One interaction: admit it, route it, and answer in time."""
