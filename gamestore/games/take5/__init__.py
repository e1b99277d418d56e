"""Take5, also sold as 6 nimmt!"""

from typing import get_args

from msgspec.structs import replace

from gamestore.game import AnyGame, Game
from gamestore.games.take5 import bots, draft_wording, logic, rules, setup, state, view
from gamestore.games.take5.board import HAND_SIZE, HIGHEST_CARD, ROW_LENGTH, heads
from gamestore.games.take5.encoding import ENCODING
from gamestore.games.take5.events import LogicEvent, Take5Event
from gamestore.games.take5.scoring import SCORING
from gamestore.games.take5.wording import WORDING

TAKE5: Game[state.State, Take5Event, view.View] = Game(
    name="take5",
    rules_version=1,
    events=get_args(Take5Event),
    wording=WORDING,
    players=range(2, 11),
    default_seats=("Player 1", "bot:greedy", "bot:greedy", "bot:greedy"),
    options=setup.OPTIONS,
    with_defaults=setup.with_defaults,
    variant=setup.variant,
    for_options=lambda options: LOGIC if options.get("logic") else None,
    cards=setup.cards,
    cards_needed=setup.cards_needed,
    secret_asks=("card",),
    legend={"heads": (0, *map(heads, range(1, HIGHEST_CARD + 1))), "row_length": ROW_LENGTH, "hand_size": HAND_SIZE},
    initial=state.initial,
    evolve=state.evolve,
    moves=rules.moves,
    follow=rules.follow,
    deal=rules.deal,
    outcome=rules.outcome,
    best="fewest",
    points=rules.points,
    scoring=SCORING,
    view=view.view,
    disclose=view.disclose,
    bots={
        "random": bots.random,
        "greedy": bots.greedy,
        "medium": bots.medium,
        "hard": bots.hard,
        "expert": bots.expert,
    },
    later_bots=("medium", "hard"),
    appraise=bots.appraise,
    encoding=ENCODING,
)

LOGIC: AnyGame = replace(
    TAKE5,
    events=get_args(LogicEvent),
    wording=draft_wording.WORDING,
    cards=lambda _setup: (),  # none is shuffled
    cards_needed=lambda _setup: 0,
    evolve=logic.evolve,
    moves=logic.moves,
    follow=logic.follow,
    deal=logic.deal,
    view=logic.view,
    disclose=logic.disclose,
    encoding=None,
)
