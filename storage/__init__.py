"""Games, results and servers in SQL. Internal: only `engine` is an offered API."""
