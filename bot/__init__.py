"""The Discord bot and its command line. Internal: only `engine` is an offered API."""
