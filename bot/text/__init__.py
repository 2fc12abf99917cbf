"""What is said about events and refusals, for Discord and the terminal alike."""
