"""Where a command that only reads gets its game: a database or a server."""
