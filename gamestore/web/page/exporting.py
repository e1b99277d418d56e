"""A game in any format. The choice is made here because one of them is the page, which `history` cannot reach."""

from typing import TYPE_CHECKING

from gamestore.history.exports import exported
from gamestore.history.perspective import Perspective

if TYPE_CHECKING:
    from gamestore.study.review import Reviewer


def in_format(game: Perspective, form: str, reviewer: "Reviewer") -> bytes:
    if form != "html":
        return exported(game, form)
    from gamestore.web.page.html_export import as_html  # slow to load

    return as_html(game.log, game.viewer, reviewer, game.void_reason)
