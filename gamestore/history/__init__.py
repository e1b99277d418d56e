"""A game's log and all that follows from it. Pure: no clock, no randomness, no storage."""
