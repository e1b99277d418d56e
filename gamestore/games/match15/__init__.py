"""Match 15: stacks, queues and a table, all face up."""

from typing import get_args

from gamestore.game import Game, Scoring
from gamestore.games.match15 import bots, rules, state, view
from gamestore.games.match15.cards import DECK, PILE_SIZE, PLAYERS
from gamestore.games.match15.encoding import ENCODING
from gamestore.games.match15.events import Match15Event
from gamestore.games.match15.wording import WORDING

MATCH15: Game[state.State, Match15Event, view.View] = Game(
    name="match15",
    rules_version=1,
    events=get_args(Match15Event),
    wording=WORDING,
    players=range(PLAYERS, PLAYERS + 1),
    default_seats=("Player 1", "Player 2", "Player 3", "Player 4"),
    cards=lambda _setup: DECK,
    cards_needed=lambda _setup: len(DECK),
    legend={"pile_size": PILE_SIZE},
    initial=state.initial,
    evolve=state.evolve,
    moves=rules.moves,
    follow=rules.follow,
    deal=rules.deal,
    outcome=rules.outcome,
    best="most",
    points=rules.points,
    scoring=Scoring(why_impossible=rules.why_impossible, why_impossible_totals=rules.why_impossible_totals),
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
    blunder=10.0,
)
