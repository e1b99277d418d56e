"""Looking back at games: through one viewer's eyes, as a file, and under audit."""
