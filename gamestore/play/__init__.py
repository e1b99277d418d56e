"""A game as a stream: what every game shares, whatever its rules."""
