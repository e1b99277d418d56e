"""Sum up each move's playouts."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from gamestore.game import Appraisal, Move
from gamestore.games.appraising.chances import Floats
from gamestore.games.appraising.ranking import DIGITS
from gamestore.games.appraising.sampling import standard_error
from gamestore.games.take5.board import HIGHEST_CARD, cheapest_row
from gamestore.games.take5.expert.allowance import allowance_for, forecast
from gamestore.games.take5.expert.endings import ending_of, forced_wins
from gamestore.games.take5.expert.outlook import Figures
from gamestore.games.take5.expert.reading import Reading, read
from gamestore.games.take5.expert.reasons import explained
from gamestore.games.take5.expert.search import Trial, search
from gamestore.games.take5.expert.standings import chance_of_winning, choices_left, won
from gamestore.games.take5.expert.styles import HANDICAPS
from gamestore.games.take5.view import View
from gamestore.sequences import among, keyed


def appraise(view: View, moves: tuple[Move, ...]) -> tuple[Appraisal, ...]:
    if not moves:
        return ()
    reading = read(view)
    return summed_up(view, moves, reading, search(view, reading))


def summed_up(
    view: View, moves: tuple[Move, ...], reading: Reading, trials: tuple[Trial, ...]
) -> tuple[Appraisal, ...]:
    leader = max(trials, key=lambda trial: (len(trial.worths), round(trial.worths.mean(), DIGITS)))
    forced = map(among(forced_wins(view)), range(len(moves)))
    figures = tuple(map(partial(_figures, view, reading.styles, leader), moves, trials, forced))
    # A card's due already counts the cheapest row, so a row adds only the difference.
    counted = figures[cheapest_row(view.rows) - 1].due if view.unplaced else 0.0
    return explained(view, map(lambda one: replace(one, due=one.due - counted), figures))


def _figures(view: View, styles: Floats, leader: Trial, move: Move, trial: Trial, forced: bool) -> Figures:
    to_end, allowance = trial.scores - np.array(ending_of(view).scores)[:, None], allowance_for(styles)
    own, *others = to_end.mean(axis=1).tolist()
    expected = forecast(to_end[0], allowance)
    gains = trial.worths - leader.worths[: len(trial.worths)]
    first_heads = np.array(view.row_heads[int(move.answer) - 1]) if view.unplaced else trial.first_heads
    now = float(first_heads.mean())
    return Figures(
        move=move,
        name=f"row {move.answer}" if view.unplaced else move.answer,
        forced=forced,
        unbeaten=won(view, trial.scores),
        worth=float(gains.mean()),
        stderr=standard_error(gains),
        win=chance_of_winning(view, trial.scores, (styles * HANDICAPS).sum(axis=1), expected - own),
        expected=expected,
        due=forecast(first_heads, allowance) if choices_left(view) else expected,
        heads_now=now,
        heads_later=own - now,
        kept=_kept(view, move, trial),
        others_heads=sum(others) / len(others),
        too_low=float(trial.too_low.mean()),
        sixth_card=float(np.mean((trial.first_heads > 0) & ~trial.too_low)),
    )


def _kept(view: View, move: Move, trial: Trial) -> dict[int, float]:
    heads = np.bincount(trial.cards.ravel(), trial.taken.ravel(), HIGHEST_CARD + 1) / len(trial.worths)
    kept = filter(lambda card: view.unplaced or str(card) != move.answer, view.hand or ())
    return keyed(lambda card: float(heads[card]), kept)
