"""The players that a database knows."""

from collections.abc import Sequence

from more_itertools import flatten

from gamestore.game import Lines, Names
from gamestore.league import finished_games, namesakes, renames, seat_results
from gamestore.league.leagues import MOST_LEAGUES
from gamestore.play.names import tidied
from gamestore.store.repository import Repository

LATEST_SEATS = 20_000  # so that starting a game takes no longer in a large database
MOST_NAMES = 20  # this is asked before the number of seats is checked


def name_notes(repository: Repository, seats: Names, public: bool = False, league: str | None = None) -> Lines:
    """Ask before the game is stored. The `public` hears no name from an unlisted game."""
    return notes_on_each(repository, ((seats, league),), public)[0]


def notes_on_each(repository: Repository, games: Sequence[tuple[Names, str | None]], public: bool) -> tuple[Lines, ...]:
    """For several games' seats and leagues, with one reading of the database."""
    seated = tuple(map(lambda game: tuple(map(tidied, game[0][:MOST_NAMES])), games))
    wanted = tuple(map(lambda game: tidied(game[1] or ""), games))
    with repository.database.connection() as connection:
        known = seat_results.players(connection, LATEST_SEATS, public)
        corrected = renames.of_players(connection, (*known, *flatten(seated)))
        leagues = finished_games.leagues(connection, public, MOST_LEAGUES) if any(wanted) else ()

    def notes(names: Names, league: str) -> Lines:
        on_league = namesakes.league_notes(map(lambda one: one.name, leagues), league) if league else ()
        return *namesakes.name_notes(corrected, known, names, public), *on_league

    return tuple(map(notes, seated, wanted))
