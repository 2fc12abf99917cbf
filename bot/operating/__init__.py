"""What a host needs to run the bot: settings, logs, metrics, backups and the doctor."""
