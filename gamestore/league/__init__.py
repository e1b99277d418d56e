"""Results over many games: score sheets, corrections, standings and ratings."""
