"""The commands for reviews, practice and simulations."""
