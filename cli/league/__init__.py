"""The commands for score sheets, corrections, standings and ratings."""
