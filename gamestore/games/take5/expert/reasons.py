"""Say why one move is worse than another, from the heads in which they differ most."""

from gamestore.games.appraising.ranking import DIGITS, NOTABLE_CHANCE, Estimate, Reason, percent
from gamestore.text import counted

NOTABLE_HEADS = 0.15
HEADS_PUT_OFF = 1.0  # from this many, a safe card has only delayed part of the harm


class Figures(Estimate, frozen=True, kw_only=True):
    heads_now: float
    heads_later: float
    kept: dict[int, float]  # the heads that each card still in hand went on to take
    others_heads: float  # for each opponent, to the end of the deal
    too_low: float
    sixth_card: float


def by_heads(worse: Figures, better: Figures) -> Reason | None:
    now, later = worse.heads_now - better.heads_now, worse.heads_later - better.heads_later
    spared = better.others_heads - worse.others_heads
    if max(now, later, spared) < NOTABLE_HEADS or now + later + spared < 0:
        return None
    if now >= max(later, spared):
        return _this_turn(worse, better)
    return _later(worse, better) if later >= spared else _spared(worse, better)


def _this_turn(worse: Figures, better: Figures) -> Reason:
    if worse.move.ask == "row":
        cost = counted(round(worse.heads_now), "head")
        return Reason("costly row", f"{worse.name} cost {cost}; {better.name} cost {better.heads_now:.0f}")
    kind = "too low" if worse.too_low > worse.sixth_card else "sixth card"
    put_off = better.heads_later - worse.heads_later
    but = f", but cost {put_off:.1f} more heads later" if put_off >= HEADS_PUT_OFF else ""
    return Reason(kind, f"{worse.name} {_risk(worse)}; {better.name} {_risk(better)}{but}")


def _risk(figures: Figures) -> str:
    chance = max(figures.too_low, figures.sixth_card)
    if chance < NOTABLE_CHANCE:
        return "was safe"
    fate = "too low" if figures.too_low > figures.sixth_card else "the sixth card"
    heads = counted(round(figures.heads_now / (figures.too_low + figures.sixth_card)), "head")
    return f"was {fate} in {percent(chance)} of playouts, for about {heads}"


def _later(worse: Figures, better: Figures) -> Reason:
    culprit = max(worse.kept, key=lambda card: round(worse.kept[card] - better.kept.get(card, 0.0), DIGITS))
    return Reason(
        "wrong row" if worse.move.ask == "row" else "awkward hand",
        f"{worse.name} left {culprit} in hand, which later took {worse.kept[culprit]:.1f} heads on average; "
        f"all the cards left took {worse.heads_later:.1f}, against {better.heads_later:.1f} after {better.name}",
    )


def _spared(worse: Figures, better: Figures) -> Reason:
    return Reason(
        "missed attack",
        f"after {better.name}, each opponent took {better.others_heads:.1f} heads on average; "
        f"after {worse.name}, only {worse.others_heads:.1f}",
    )
