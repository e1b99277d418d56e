"""What differs between SQLite and PostgreSQL. Nothing here knows of games."""
