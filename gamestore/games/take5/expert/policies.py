"""How cards are picked inside a rollout. Hands have the axes: card, player, move, deal."""

from functools import cache, partial
from math import comb

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from gamestore.games.take5.board import HIGHEST_CARD, ROW_LENGTH
from gamestore.games.take5.expert.boards import Boards, Bytes, Mask, either, forfeit_row, ones

BYTE = 256
HEAD = 32  # costs are in 32nds of a bull head


class Landing(Struct, frozen=True):
    """Where each card of a hand would go if it were placed now."""

    row: Mask
    gap: Bytes
    too_low: Mask

    def of_row(self, values: Bytes) -> Bytes:
        picked: Bytes = (ones(self.row) * values[:, None, None]).max(axis=0)
        return picked


class Caution(Struct, frozen=True):
    """The weights of the expert's own later picks."""

    by_length: tuple[int, ...] = (0, 0, 0, 0, 0)
    per_gap: tuple[int, ...] = (0, 0, 0, 0, 0)
    crowding: int = 100
    too_low: int = 0
    per_forfeit_head: int = 32
    per_height: int = 0
    per_extremity: int = 0


CAUTION = Caution()


class Costs(Struct, frozen=True):
    """Look-up tables made from a `Caution` for one size of table and deck."""

    risk: NDArray[np.int16]
    position: NDArray[np.int16]
    card: NDArray[np.int16]
    caution: Caution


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
    spot = landing.of_row(boards.lengths) * np.intp(BYTE) + landing.gap
    heads_when_full = landing.of_row(boards.heads + np.uint8(ROW_LENGTH) - boards.lengths)
    placing = costs.risk.take(spot) * heads_when_full + costs.position.take(spot)
    forfeit = (boards.heads * ones(forfeit_row(boards))).max(axis=0)
    forfeiting = forfeit * np.int16(costs.caution.per_forfeit_head) + np.int16(costs.caution.too_low)
    cost = placing + landing.too_low * (forfeiting - placing) + costs.card.take(hands)
    return _lowest(hands, cost != cost.min(axis=0))


def without(hands: Bytes, cards: Bytes) -> Bytes:
    """The hands, with the last card moved into the place of the one played."""
    return either(hands[:-1] == cards, hands[-1], hands[:-1])


@cache
def costs_for(opponents: int, highest_card: int, caution: Caution = CAUTION) -> Costs:
    lengths, gaps = np.divmod(np.arange((ROW_LENGTH + 1) * BYTE), BYTE)
    risk = map(partial(_risk, opponents, highest_card, caution), lengths.tolist(), gaps.tolist())
    position = (
        np.take((0, *caution.by_length), lengths)
        + np.take((0, *caution.per_gap), lengths) * np.minimum(gaps, 40) // 10
    )
    height = np.arange(HIGHEST_CARD + 1) * 100 // highest_card
    card = caution.per_height * height // 100 + caution.per_extremity * (height - 50) ** 2 // 2500
    return Costs(np.fromiter(risk, np.int16), position.astype(np.int16), card.astype(np.int16), caution)


def _risk(opponents: int, highest_card: int, caution: Caution, length: int, gap: int) -> int:
    """The chance, out of `HEAD`, that just enough cards land in the gap to make this one the sixth."""
    needed, whole = ROW_LENGTH - length, highest_card * 100
    if needed > opponents or gap == 0:
        return 0
    inside = min((gap - 1) * caution.crowding, whole * 3 // 4)
    ways = comb(opponents, needed) * inside**needed * (whole - inside) ** (opponents - needed)
    return int(HEAD * ways // whole**opponents)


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
