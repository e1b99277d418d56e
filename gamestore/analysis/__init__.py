"""Studying games: review, simulation and statistics."""
