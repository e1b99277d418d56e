"""The commands that look back at games: list, show, replay, export and audit."""
