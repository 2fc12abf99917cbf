"""Does what the bot owes a server: news, entries in the log channel, and roles."""
