"""A game as a stream: what every game shares, whatever its rules. Pure: no clock, no randomness, no storage."""
