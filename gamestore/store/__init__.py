"""The database, through SQLAlchemy Core, on SQLite or PostgreSQL."""
