"""Take5, also sold as 6 nimmt!"""

from typing import get_args

from gamestore.game import Game
from gamestore.games.take5 import bots, rules, setup, state, view
from gamestore.games.take5.board import HAND_SIZE, HIGHEST_CARD, ROW_LENGTH, heads
from gamestore.games.take5.encoding import ENCODING
from gamestore.games.take5.events import Take5Event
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
