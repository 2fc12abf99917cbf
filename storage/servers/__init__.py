"""What is stored for each server: settings, bans, boards, names and what is owed."""
