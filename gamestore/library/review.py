"""`review`, for a game in memory."""

from gamestore.history.perspective import Perspective
from gamestore.library.arguments import between, whole
from gamestore.library.playthrough import Playthrough, log_of
from gamestore.play.views.visibility import OWNER
from gamestore.study import review as reviews
from gamestore.study.review import Review

MOST_CHOICES = 10**9


def review(game: Playthrough, seat: int | None = None, *, worst: int | None = None) -> Review:
    """Judge each choice on what its seat could see then, and give the fields of `review --json`.

    An unfinished game needs a `seat`. With `worst`, only that many choices are kept, costliest first.
    """
    count = None if worst is None else between("worst choices", worst, MOST_CHOICES)
    seen = Perspective.of(log_of(game), OWNER, None if seat is None else whole("seat", seat))
    found = reviews.review(seen.log, seen.seats_to_review("name a seat"))
    return found if count is None else reviews.only_worst(found, count)
