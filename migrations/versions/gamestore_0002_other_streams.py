"""Streams that are not games, unlisted games, and leagues."""

import sqlalchemy as sa
from alembic import op

revision = "gamestore_0002"
down_revision = "gamestore_0001"


def upgrade() -> None:
    _create_stream_events()
    _create_reviews()
    _create_wakeups()
    op.add_column("games", sa.Column("unlisted_name", sa.Text))
    op.create_index("games_by_unlisted_name", "games", ["unlisted_name"])
    _rework_caches()


def downgrade() -> None:
    raise SystemExit("There is no downgrade from this revision: it would delete events.")


def _create_reviews() -> None:
    op.create_table(
        "reviews",
        sa.Column("game_number", sa.Integer, sa.ForeignKey("games.number"), primary_key=True, autoincrement=False),
        sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("seal", sa.LargeBinary, nullable=False),
        sa.Column("rankings", sa.Text, nullable=False),
    )


def _create_stream_events() -> None:
    op.create_table(
        "stream_events",
        sa.Column("stream", sa.Text, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Text, nullable=False),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
        sa.Column("hash", sa.LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    if op.get_bind().dialect.name == "sqlite":
        _refuse_on_sqlite("update", "UPDATE")
        _refuse_on_sqlite("delete", "DELETE")
        # INSERT OR REPLACE deletes without firing a DELETE trigger.
        same_event = "EXISTS (SELECT 1 FROM stream_events WHERE stream = NEW.stream AND seq = NEW.seq)"
        _refuse_on_sqlite("replace", "INSERT", same_event)
    else:
        op.execute(
            "CREATE TRIGGER stream_events_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON stream_events "
            "EXECUTE FUNCTION refuse_change()"
        )


def _create_wakeups() -> None:
    op.create_table(
        "wakeups",
        sa.Column("game_number", sa.Integer, sa.ForeignKey("games.number"), primary_key=True, autoincrement=False),
        sa.Column("due_at", sa.Double, nullable=False),
    )
    op.create_index("wakeups_by_time", "wakeups", ["due_at"])


def _rework_caches() -> None:
    """Ratings leave the results: they are now folded from them. A cache that is missing is left to `reindex`."""
    op.create_table(
        "endings",
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("game_number", sa.Integer, sa.ForeignKey("games.number"), nullable=False, unique=True),
    )
    op.create_table(
        "voids",
        sa.Column("game_number", sa.Integer, sa.ForeignKey("games.number"), primary_key=True, autoincrement=False),
        sa.Column("reason", sa.Text, nullable=False),
    )
    op.create_table(
        "snapshots", sa.Column("basis", sa.Text, primary_key=True), sa.Column("state", sa.Text, nullable=False)
    )
    tables = sa.inspect(op.get_bind()).get_table_names()
    if "summaries" in tables:
        op.add_column("summaries", sa.Column("league", sa.Text))
        op.create_index("summaries_by_league", "summaries", ["league", "game_number"])
        op.execute(
            "INSERT INTO endings SELECT row_number() OVER (ORDER BY number), number "
            "FROM games JOIN summaries ON game_number = number WHERE status = 'finished'"
        )
    if "results" in tables:
        _drop_ratings()


def _drop_ratings() -> None:
    op.drop_index("ratings_in_order", if_exists=True)
    op.drop_index("ratings_by_player", if_exists=True)
    with op.batch_alter_table("results", table_kwargs={"sqlite_with_rowid": False}) as results:
        results.drop_constraint("whole_rating", type_="check")
        results.drop_column("mu")
        results.drop_column("sigma")


def _refuse_on_sqlite(name: str, action: str, when: str = "1") -> None:
    op.execute(
        f"CREATE TRIGGER stream_events_no_{name} BEFORE {action} ON stream_events WHEN {when} "
        "BEGIN SELECT RAISE(ABORT, 'stream_events are immutable'); END"
    )
