"""Asking and showing at a terminal."""
