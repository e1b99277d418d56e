"""The files that people give to gamestore and get from it."""
