"""Connecting, shards, which servers can hear the bot, and syncing the commands."""
