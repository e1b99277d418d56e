"""Talking to a server, and checking what it says."""
