"""Writing to a terminal, and asking questions on it."""
