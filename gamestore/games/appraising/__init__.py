"""What the games' experts share."""
