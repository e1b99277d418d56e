"""The club: one stream in each database, which holds every correction to results. It never changes a game's log."""
