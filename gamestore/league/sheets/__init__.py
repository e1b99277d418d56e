"""Reading the score sheets of games that were played with real cards."""
