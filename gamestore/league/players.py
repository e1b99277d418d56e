"""The players that a database knows."""

from gamestore.game import Lines, Names
from gamestore.league import finished_games, namesakes, renames, seat_results
from gamestore.league.leagues import MOST_LEAGUES
from gamestore.play.names import tidied
from gamestore.store.repository import Repository

LATEST_SEATS = 20_000  # so that starting a game takes no longer in a large database
MOST_NAMES = 20  # this is asked before the number of seats is checked


def name_notes(repository: Repository, seats: Names, public: bool = False, league: str | None = None) -> Lines:
    """Ask before the game is stored. The `public` hears no name from an unlisted game."""
    names = tuple(map(tidied, seats[:MOST_NAMES]))
    with repository.database.connection() as connection:
        known = seat_results.players(connection, LATEST_SEATS, public)
        corrected = renames.of_players(connection, (*known, *names))
        leagues = finished_games.leagues(connection, public, MOST_LEAGUES) if league else ()
    on_league = namesakes.league_notes(map(lambda one: one.name, leagues), tidied(league or ""))
    return *namesakes.name_notes(corrected, known, names, public), *on_league
