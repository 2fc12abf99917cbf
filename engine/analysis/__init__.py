"""The mathematics of a board: exact, and the only user of NumPy in the engine."""
