"""Projections that are stored, for quick reading. `gamestore reindex` makes them again from the events."""
