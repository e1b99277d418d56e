"""Work grows no faster than the database. It is counted in SQLite's own steps, so no clock is needed."""

from collections import Counter
from contextlib import closing

from sqlalchemy import Engine, event

from gamestore.features import open_writer
from tests.evidence import run
from tests.league.season import reported

COMMANDS = ("audit", "audit --league spring", "reindex", "standings", "stats", "leagues", "results", "list")


def steps_of_each_command(folder, games):
    db, steps = folder / f"{games}.db", Counter()
    with closing(open_writer(str(db))) as writer:
        for number in range(games):
            league = f"cup {number}" if number % 2 else "spring"
            reported(writer, {f"p{number}": number, "Ann": 3}, league=league, name=f"g{number}")
    for number in range(0, games, 10):
        run(db, "void", f"g{number}", "--reason", "slip")
        run(db, "rename", f"p{number + 1}", f"q{number}")

    for command in COMMANDS:

        def count(connection, _record, command=command):
            connection.set_progress_handler(lambda: steps.update((command,)), 10)

        event.listen(Engine, "connect", count)
        try:
            run(db, *command.split())
        finally:
            event.remove(Engine, "connect", count)
    return steps


def test_four_times_the_games_take_about_four_times_the_steps(tmp_path):
    few, many = steps_of_each_command(tmp_path, 20), steps_of_each_command(tmp_path, 80)

    growth = {command: round(many[command] / few[command], 1) for command in COMMANDS}

    assert max(growth.values()) < 4.5, growth
