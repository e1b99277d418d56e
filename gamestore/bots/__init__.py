"""Letting bots move, whether they are built in or programs of their own."""
