"""Name the idea behind a move. The playouts say where two moves differ most, and the board says how."""

from collections.abc import Iterable
from functools import partial
from statistics import fmean

from gamestore.game import Appraisal
from gamestore.games.appraising.ranking import DIGITS, Coach, Reason, ranked
from gamestore.games.take5.board import heads
from gamestore.games.take5.expert.endings import after_row, ending_of
from gamestore.games.take5.expert.outlook import LIKELY, SAFE, Figures, Landing, fits_nowhere, landing, odds, outlook
from gamestore.games.take5.view import View
from gamestore.text import counted

NOTABLE_HEADS = 0.15
PLAIN_HEADS = 3  # so many more at once are the reason, even if the move costs still more later
BURDEN = 0.5  # the heads by which keeping a card must cost more than playing it, for it to be one to get rid of
CHEAP = 3  # heads in a row
EDGE = 0.25  # the share of the deck, at each end, whose cards are low or high


def explained(view: View, figures: Iterable[Figures]) -> tuple[Appraisal, ...]:
    moves = tuple(figures)
    merit = partial(_row_merit if view.unplaced else _card_merit, view, moves)
    return ranked(moves, Coach("fewest", merit, partial(_fault, view)))


def _fault(view: View, worse: Figures, better: Figures) -> Reason | None:
    now, later = worse.heads_now - better.heads_now, worse.heads_later - better.heads_later
    spared = better.others_heads - worse.others_heads
    if max(now, later, spared) < NOTABLE_HEADS or now + later + spared < 0:
        return None
    if now >= min(max(later, spared), PLAIN_HEADS):
        return (_costly_row if view.unplaced else _risky_card)(view, worse, better)
    if later >= spared:
        return (_wrong_row if view.unplaced else _awkward_hand)(view, worse, better)
    return Reason("missed attack", (_row_attack if view.unplaced else _card_attack)(view, worse, better))


def _card_merit(view: View, moves: tuple[Figures, ...], figures: Figures) -> str:
    others = tuple(filter(lambda other: figures.number in other.kept, moves))
    if_kept = fmean(map(lambda other: other.kept[figures.number], others)) if others else 0.0
    if others and (if_kept - figures.heads_now >= BURDEN or _is_bargain(view, figures)):
        return _get_rid(view, figures)
    clause = f"{figures.name} {outlook(view, figures)}."
    if figures.risk < SAFE or not others:
        return clause + _trap(view, figures)
    if any(map(lambda other: other.heads_now < figures.heads_now - NOTABLE_HEADS, others)):
        return f"Take this risk now, and keep your safer cards for later: {clause}"
    return f"No card is safer: {clause}"


def _risky_card(view: View, worse: Figures, better: Figures) -> Reason:
    kind = "too low" if worse.too_low > worse.sixth_card else "sixth card"
    if better.risk < LIKELY <= worse.risk and landing(view, better.number).follows(landing(view, worse.number)):
        instead = f"is safer: it is placed later, when someone else has probably taken that row{odds(better)}"
    elif better.risk < SAFE:
        instead = f"is safer: it {outlook(view, better)}"
    elif landing(view, better.number).heads:
        instead = f"costs less: it {outlook(view, better)}"
    else:
        instead = f"is not safe either, but costs less{odds(better)}"
    return Reason(kind, f"{worse.name} {outlook(view, worse)}. {better.name} {instead}.")


def _awkward_hand(view: View, worse: Figures, better: Figures) -> Reason:
    burden, victim = worse.kept[better.number] - better.heads_now, _victim(worse, better)
    suffered = worse.kept[victim] - better.kept[victim] if victim else 0.0
    if victim is None or burden >= min(suffered, BURDEN) or _is_bargain(view, better):
        victim = better.number
    played, instead = landing(view, worse.number), f"Play {better.name}: it {outlook(view, better)}."
    is_spared = victim == better.number or landing(view, better.number).row != played.row
    if is_spared and played.crowds(landing(view, victim)):
        words = f"Do not block your own cards: {_blocking(played, victim)}."
    elif victim == better.number:
        words, instead = f"Keep {worse.name}.", _get_rid(view, better)
    else:
        words = f"Keep {worse.name} as a way out, to play on a turn when your {victim} would take a row."
    return Reason("awkward hand", f"{words} {instead}")


def _blocking(played: Landing, victim: int) -> str:
    if played.room == 1:
        return f"{played.card} uses up the place on row {played.row} that {victim} needs"
    return f"{played.card} leaves one place on row {played.row}, and if someone else gets it, {victim} is the sixth"


def _get_rid(view: View, figures: Figures) -> str:
    spot = landing(view, figures.number)
    if _is_bargain(view, figures):
        cost = counted(spot.heads, "head")
        return f"Get rid of {spot.card} while row {spot.row} is cheap ({cost}): it {fits_nowhere(view)}."
    if not spot.heads and figures.risk < SAFE:
        return f"Get rid of {spot.card} while it has a safe place, {spot.place}.{_why_awkward(view, spot.card)}"
    return f"Get rid of {spot.card} now, since waiting costs more. It {outlook(view, figures)}."


def _is_bargain(view: View, figures: Figures) -> bool:
    spot = landing(view, figures.number)
    return not spot.fits and spot.heads <= CHEAP


def _why_awkward(view: View, card: int) -> str:
    if card > (1 - EDGE) * view.highest_card:
        return " A high card is placed late in a turn, so it is often the sixth."
    if card <= EDGE * view.highest_card and not view.professional:
        return " Rows climb, so a low card that is kept too long fits nowhere."
    return " That place may not last."


def _card_attack(view: View, worse: Figures, better: Figures) -> str:
    if trap := _trap(view, better):
        return f"Set a trap instead of playing {worse.name}: {better.name} {outlook(view, better)}.{trap}"
    played, spot = landing(view, worse.number), landing(view, better.number)
    if played.heads and worse.risk >= LIKELY > better.risk:
        idea = f"Let someone else take a row: {worse.name} clears one for the others, so play {better.name}"
    elif not spot.heads and spot.row != played.row:
        idea = f"Crowd the others: {better.name} uses up a place on row {spot.row}, which {worse.name} leaves to them"
    else:
        idea = f"Think of the others' cards too: {worse.name} leaves them easier places than {better.name} does"
    return f"{idea}. After {better.name}, each takes about {better.others_heads - worse.others_heads:.1f} more heads."


def _trap(view: View, figures: Figures) -> str:
    spot = landing(view, figures.number)
    if not spot.fits or spot.room != 1 or figures.risk >= SAFE:
        return ""
    return f" That fills the row, with {view.row_heads[spot.row - 1] + heads(spot.card)} heads for the next card there."


def _row_merit(view: View, moves: tuple[Figures, ...], figures: Figures) -> str:
    extra, cost = _heads(view, figures) - min(view.row_heads), counted(_heads(view, figures), "head")
    if not extra:
        return f"No row is cheaper than {figures.name}, at {cost}."
    cheapest = min(moves, key=partial(_heads, view))
    if (passed_on := _passed_on(view, figures)) > _passed_on(view, cheapest):
        gain = f"the cards still to be placed then take {passed_on}"
    elif (victim := _victim(cheapest, figures)) and cheapest.heads_later > figures.heads_later:
        gain = f"it leaves a better place for your {victim} than the cheapest row does"
    elif view.hand and figures.others_heads > cheapest.others_heads:
        gain = "it leaves the others harder rows than the cheapest does"
    else:
        gain = "with these scores it is as good a try for the win as any"
    return f"Taking {figures.name} costs {cost}, but {gain}."


def _costly_row(view: View, worse: Figures, better: Figures) -> Reason:
    cheap, dear = counted(_heads(view, better), "head"), _heads(view, worse)
    return Reason("costly row", f"Take the cheaper row: {better.name} costs {cheap}, and {worse.name} costs {dear}.")


def _wrong_row(view: View, worse: Figures, better: Figures) -> Reason:
    victim = _victim(worse, better)
    assert victim is not None  # only a card in hand can take heads later
    spot = landing(view, victim)
    if not spot.heads and spot.row == worse.number:
        harm = f"your {victim} has a place {spot.place}, and taking that row removes it"
    elif spot.fits and spot.row == better.number:
        harm = f"your {victim} is heading for {better.name}, and is better off if you take that and not {worse.name}"
    else:
        harm = f"taking {better.name} leaves better places for your {victim} than taking {worse.name}"
    return Reason("wrong row", f"Look at your hand before you take a row: {harm}.")


def _row_attack(view: View, worse: Figures, better: Figures) -> str:
    if (passed_on := _passed_on(view, better)) > _passed_on(view, worse):
        cost = counted(passed_on, "head")
        return f"Look at the cards still to be placed: take {better.name}, not {worse.name}, and they take {cost}."
    if (cards := len(view.rows[worse.number - 1])) > len(view.rows[better.number - 1]):
        return f"Leave {worse.name}, with its {cards} cards, in the others' way, and take {better.name}."
    return f"Think of the others' cards too: taking {worse.name} leaves them easier places than taking {better.name}."


def _victim(worse: Figures, better: Figures) -> int | None:
    """Of the cards that both moves keep, the one that suffers most from the worse."""
    both = filter(lambda card: card in better.kept, worse.kept)
    return max(both, key=lambda card: round(worse.kept[card] - better.kept[card], DIGITS), default=None)


def _heads(view: View, row: Figures) -> int:
    return view.row_heads[row.number - 1]


def _passed_on(view: View, row: Figures) -> int:
    """The heads that the others take in the rest of this turn."""
    return sum(after_row(view, row.number).scores[1:]) - sum(ending_of(view).scores[1:])
