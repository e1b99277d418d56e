"""Alembic owns the schema. A revision is named gamestore_NNNN, and imports nothing from gamestore."""
