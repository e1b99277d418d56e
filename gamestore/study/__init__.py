"""Learning from games: reviews, practice and simulations."""
