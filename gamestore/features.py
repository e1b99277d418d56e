"""Every kind of stream and every projection. Append, import, reindex, upgrade and audit all work from this list."""

from typing import Any

from gamestore.core.stream import Category
from gamestore.gathering.in_play import IN_PLAY
from gamestore.gathering.links import LINKS
from gamestore.gathering.rules import GATHERING
from gamestore.league.abandoned import ABANDONMENT
from gamestore.league.correction_facts import correction_facts
from gamestore.league.endings import ENDINGS
from gamestore.league.renames import RENAMES
from gamestore.league.rules import CORRECTIONS, NO_CORRECTIONS
from gamestore.league.seat_results import SEAT_RESULTS
from gamestore.league.snapshots import SNAPSHOTS
from gamestore.league.voids import VOIDS
from gamestore.sequences import indexed
from gamestore.store import journal
from gamestore.store.imports import IMPORTS
from gamestore.store.projections import Features
from gamestore.store.summaries import SUMMARIES
from gamestore.store.wakeups import WAKEUPS
from gamestore.store.writer import Writer
from gamestore.study.review_rows import REVIEWS

CATEGORIES: tuple[Category[Any], ...] = (ABANDONMENT, CORRECTIONS, GATHERING, LINKS, journal.CATEGORY)
FEATURES = Features(
    categories=indexed(lambda category: category.name, CATEGORIES),
    journallers={NO_CORRECTIONS.ref.name: correction_facts},
    projections=(SUMMARIES, SEAT_RESULTS, WAKEUPS, REVIEWS, VOIDS, RENAMES, IN_PLAY, IMPORTS, ENDINGS, SNAPSHOTS),
)


def open_writer(location: str | None) -> Writer:
    """Open a database, creating or upgrading it if need be."""
    return Writer(location, FEATURES)
