"""Streams that are not games, unlisted games, and leagues."""

import re

import sqlalchemy as sa
from alembic import op

revision = "gamestore_0002"
down_revision = "gamestore_0001"

# In the views, `opening@game` stands for the field `game` of that event's JSON, which each database spells its own way.
FIELD = re.compile(r"(\w+)@(\w+)")
SQLITE = {
    "field": r"json_extract(\1.data, '$.\2')",
    "seats": "json_each(opening@seats) AS sitting",
    "seat": "sitting.key + 1",
    "score": "json_extract(ending@scores, '$[' || sitting.key || ']')",
    "winning_score": "json_extract(ending@scores, '$[' || (json_extract(ending@winners, '$[0]') - 1) || ']')",
}
POSTGRESQL = {
    "field": r"(CAST(\1.data AS json) ->> '\2')",
    "seats": "json_array_elements_text(CAST(opening@seats AS json)) WITH ORDINALITY AS sitting (value, key)",
    "seat": "CAST(sitting.key AS integer)",
    "score": "CAST(CAST(ending@scores AS json) ->> CAST(sitting.key - 1 AS integer) AS integer)",
    "winning_score": "CAST(CAST(ending@scores AS json) ->> "
    "(CAST(CAST(ending@winners AS json) ->> 0 AS integer) - 1) AS integer)",
}
# Whether the most or the fewest points win, the best are those nearest to the winner's.
SEATS = """
CREATE VIEW seats AS
SELECT games.number AS game_number, games.id AS game_id, games.name, opening@game AS game, opening@league AS league,
    coalesce(opening@played_on, substr(ending.at, 1, 10)) AS date, opening@played_on IS NOT NULL AS reported,
    {seat} AS seat, sitting.value AS player, {score} AS points,
    rank() OVER (PARTITION BY games.number ORDER BY abs({score} - {winning_score})) AS rank
FROM games
JOIN events AS opening ON opening.game_number = games.number AND opening.seq = 1
JOIN events AS ending ON ending.game_number = games.number AND ending.type = 'game_finished'
    AND ending.seq = (SELECT max(seq) - 1 FROM events WHERE game_number = games.number)
CROSS JOIN {seats}
WHERE opening@simulated IS NULL AND games.id NOT IN (
    SELECT correction@game FROM stream_events AS correction WHERE type IN ('game_voided', 'game_restored')
    GROUP BY 1 HAVING sum(CASE type WHEN 'game_voided' THEN 1 ELSE -1 END) > 0
)
"""
# A deal's points come before the next cards are dealt. On a score sheet they may come later, so they name their deal.
DEALS = """
CREATE VIEW deals AS
SELECT seats.game_number, game_id, name, game, league, date, reported, seat, player,
    coalesce(CAST(dealt@deal AS integer), 1) AS deal,
    (
        SELECT coalesce(sum(CAST(coalesce(scored@heads, scored@points) AS integer)), 0) FROM events AS scored
        WHERE scored.game_number = dealt.game_number AND scored.seq > dealt.seq
            AND scored.seq < coalesce((
                SELECT min(seq) FROM events
                WHERE game_number = dealt.game_number AND seq > dealt.seq AND type = 'cards_dealt'
            ), 2147483647)
            AND scored.type IN ('card_placed', 'match_made', 'points_counted')
            AND CAST(scored@seat AS integer) = seats.seat AND (scored@deal IS NULL OR scored@deal = dealt@deal)
    ) AS points
FROM seats
JOIN events AS dealt ON dealt.game_number = seats.game_number
WHERE (dealt.type = 'cards_dealt' AND game IN ('match15', 'take5')) OR (dealt.type = 'deal_reported' AND NOT EXISTS (
    SELECT 1 FROM events AS undone
    WHERE undone.game_number = dealt.game_number AND undone.seq > dealt.seq AND undone.type = 'deal_withdrawn'
        AND undone@deal = dealt@deal
))
"""
# The release rated games by the time of their last event. A clock can be set back, but games were numbered as they
# were created, so none ended before an earlier number began. An imported game's times are from another clock.
ENDINGS = """
INSERT INTO endings
SELECT row_number() OVER (ORDER BY CASE WHEN latest_start > ended THEN latest_start ELSE ended END, number), number
FROM (
    SELECT number, (SELECT at FROM events WHERE game_number = number ORDER BY seq DESC LIMIT 1) AS ended,
        max((SELECT at FROM events WHERE game_number = number AND seq = 1 AND NOT imported))
            OVER (ORDER BY number) AS latest_start
    FROM games
) AS timed
JOIN summaries ON game_number = number
WHERE status = 'finished'
"""


def upgrade() -> None:
    _create_stream_events()
    _create_reviews()
    _create_wakeups()
    op.add_column("games", sa.Column("unlisted_name", sa.Text))
    op.create_index("games_by_unlisted_name", "games", ["unlisted_name"])
    _rework_caches()
    _create_views()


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
    _make_immutable("stream_events", "stream = NEW.stream AND seq = NEW.seq")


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
    _make_immutable("endings", "position = NEW.position OR game_number = NEW.game_number")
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
        op.execute(ENDINGS)
    if "results" in tables:
        _drop_ratings()


def _drop_ratings() -> None:
    op.drop_index("ratings_in_order", if_exists=True)
    op.drop_index("ratings_by_player", if_exists=True)
    with op.batch_alter_table("results", table_kwargs={"sqlite_with_rowid": False}) as results:
        results.drop_constraint("whole_rating", type_="check")
        results.drop_column("mu")
        results.drop_column("sigma")


def _make_immutable(table: str, same_row: str) -> None:
    if op.get_bind().dialect.name == "sqlite":
        _refuse_on_sqlite(table, "update", "UPDATE")
        _refuse_on_sqlite(table, "delete", "DELETE")
        # INSERT OR REPLACE deletes without firing a DELETE trigger.
        _refuse_on_sqlite(table, "replace", "INSERT", f"EXISTS (SELECT 1 FROM {table} WHERE {same_row})")
    else:
        op.execute(
            f"CREATE TRIGGER {table}_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
            "EXECUTE FUNCTION refuse_change()"
        )


def _refuse_on_sqlite(table: str, name: str, action: str, when: str = "1") -> None:
    op.execute(
        f"CREATE TRIGGER {table}_no_{name} BEFORE {action} ON {table} WHEN {when} "
        f"BEGIN SELECT RAISE(ABORT, '{table} are immutable'); END"
    )


def _create_views() -> None:
    """They read only the logs, so they hold nothing up when `reindex` drops a cache, and are never out of date."""
    if any(map(sa.inspect(op.get_bind()).has_table, ("seats", "deals"))):
        return  # the database's owner had these names first
    spelling = SQLITE if op.get_bind().dialect.name == "sqlite" else POSTGRESQL
    op.execute(FIELD.sub(spelling["field"], SEATS.format(**spelling)))
    op.execute(FIELD.sub(spelling["field"], DEALS))
