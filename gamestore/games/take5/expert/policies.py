"""How cards are picked inside a rollout. Hands have the axes: card, player, move, deal."""

import numpy as np
from msgspec import Struct

from gamestore.games.take5.board import HIGHEST_CARD, ROW_LENGTH
from gamestore.games.take5.expert.boards import Boards, Bytes, Mask, either, forfeit_row, ones
from gamestore.games.take5.expert.costs import Costs, spots


class Landing(Struct, frozen=True):
    """Where each card of a hand would go if it were placed now."""

    row: Mask
    gap: Bytes
    too_low: Mask

    def of_row(self, values: Bytes) -> Bytes:
        picked: Bytes = (ones(self.row) * values[:, None, None]).max(axis=0)
        return picked


def greedy_cards(boards: Boards, hands: Bytes) -> Bytes:
    """What `bot:greedy` plays: the least by heads and row length, then by gap, then by number."""
    landing = _landing(boards, hands)
    two, longest = np.uint8(2), np.uint8(ROW_LENGTH)
    row_rank = boards.lengths + ones(boards.lengths == longest) * boards.heads * two
    too_low_rank = boards.heads.min(axis=0) * two + longest - np.uint8(1)
    rank = either(landing.too_low, too_low_rank, landing.of_row(row_rank))
    gap = _unless(rank != rank.min(axis=0), landing.gap * ones(~landing.too_low))
    return _lowest(hands, gap != gap.min(axis=0))


def careful_cards(costs: Costs, boards: Boards, hands: Bytes) -> Bytes:
    """The card that looks cheapest. It sees only the board, so a rollout gains nothing from its guesses."""
    landing = _landing(boards, hands)
    spot = spots(landing.of_row(boards.lengths), landing.gap, landing.too_low)
    heads_when_full = landing.of_row(boards.heads + np.uint8(ROW_LENGTH) - boards.lengths)
    forfeit = (boards.heads * ones(forfeit_row(boards))).max(axis=0)
    at_stake = either(landing.too_low, forfeit, heads_when_full)
    cost = costs.per_head.take(spot) * at_stake + costs.of_spot.take(spot) + costs.of_card.take(hands)
    return _lowest(hands, cost != cost.min(axis=0))


def without(hands: Bytes, cards: Bytes) -> Bytes:
    """The hands, with the last card moved into the place of the one played."""
    return either(hands[:-1] == cards, hands[-1], hands[:-1])


def _landing(boards: Boards, hands: Bytes) -> Landing:
    gaps = hands - boards.ends[:, None, None]  # rows that end above a card wrap round to large gaps
    gap = gaps.min(axis=0)
    return Landing(row=gaps == gap, gap=gap, too_low=gap > HIGHEST_CARD)


def _unless(ruled_out: Mask, values: Bytes) -> Bytes:
    """The values, with those ruled out made larger than any other."""
    return values | -ones(ruled_out)


def _lowest(hands: Bytes, ruled_out: Mask) -> Bytes:
    cards: Bytes = _unless(ruled_out, hands).min(axis=0)
    return cards
