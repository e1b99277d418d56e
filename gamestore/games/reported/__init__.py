"""A game that was played with real cards. It is a sibling of the game itself, with a score sheet in place of cards."""

from functools import cache, partial
from typing import get_args

from msgspec import to_builtins

from gamestore.game import AnyGame, Game
from gamestore.games.reported import rules, sheet
from gamestore.games.reported.events import SheetEvent
from gamestore.games.reported.wording import wording


@cache
def reported(game: AnyGame, totals_only: bool = False) -> Game[sheet.Sheet, SheetEvent, rules.View]:
    """It keeps the game's name and options, so their results are counted together."""
    return Game(
        name=game.name,
        rules_version=game.rules_version,
        events=get_args(SheetEvent),
        wording=wording(game.wording),
        players=game.players,
        default_seats=(),
        options=game.options,
        with_defaults=lambda given: game.with_defaults({**game.scoring.usual_options, **given}),
        variant=game.variant,
        cards=lambda _setup: (),
        cards_needed=lambda _setup: 0,
        initial=partial(sheet.initial, totals_only),
        evolve=sheet.evolve,
        moves=lambda _sheet, _seat: (),
        check_entry=partial(rules.check_entry, game.scoring),
        follow=rules.follow,
        deal=lambda _sheet, _shuffle: (),
        outcome=rules.outcome,
        best=game.best,
        points=rules.points,
        view=lambda state, _viewer: rules.view(game.scoring, state),
        disclose=lambda event, _viewer: dict(to_builtins(event)),  # a score sheet lies face up
        bots={},
    )
