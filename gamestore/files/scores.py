"""The score file: writing it, reading it as people save it, and comparing it with a game.

A score may read `Player_1=30`, `player 1: 30 points`, `Player_1,30` or `"Player_1";"30,0";;`, and a line may hold
several. The winners may read `Player 2 won`, `Winner: Player 2`, `Players 1, 2 and 4 win` or `Player 2 wins with 45
points`.
"""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import reduce
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.audit import Fault
from gamestore.errors import InputError
from gamestore.files.grids import check_not_thousands
from gamestore.files.reading import MEGABYTE, MOST_TYPED_LINES, Line, read_lines
from gamestore.sequences import places
from gamestore.text import listed, printable, quoted

QUOTES = re.compile("[\"'\u2018\u2019\u201c\u201d\u200b]")
PLAYER = re.compile(r"player[ _-]?(?=\d)")
SCORE = re.compile(r"(?P<seat>\d{1,3})[ =:,;|]+(?P<points>[+-]?\d{1,9}(?:[.,]\d{1,9})?)(?: ?(?:points|pts))?[ ,;|.]*")
MARGIN = re.compile(r"(?:\d{1,3}(?=\W)|[^\d:]*:|scores)?[\W_]*")  # before the first player: a row number or a label
MEANT_AS_SCORE = re.compile(r"player[ _-]?\d{1,3} ?[=:](?! ?player)")
SEAT = re.compile(r"\d+")
SEATS = (
    r"(?:players \d{1,3}(?:, ?\d{1,3}){0,9}|player[ _-]?\d{1,3})"
    r"(?:(?:[ ,;]{0,3}(?:and|&) ?(?:player[ _-]?)?|[ ,;]{1,3}player[ _-]?)\d{1,3}){0,9}"
)
WINNERS = re.compile(
    rf"(?:(?P<named_first>{SEATS})[ ,;]{{1,3}}(?:wins?|won|(?:is|are) the winners?)"
    rf"|(?:the )?winners?(?: is| are)?[ =:,;|]{{1,5}}(?P<named_last>{SEATS}))"
    r"(?: the game)?(?:!? (?:with \d{1,9}(?:[.,]0)?(?: points)?|\d{1,9} points|\([^()]{1,20}\)))?[ !.,;|]*+$"
)


class ScoreFile(Struct, frozen=True):
    scores: Mapping[int, Decimal] = {}
    winners: tuple[int, ...] | None = None  # None without a winner line
    unread: Line | None = None  # the first line below the scores that was not understood

    @property
    def notes(self) -> tuple[str, ...]:
        """What was passed over, for whoever gave the file."""
        line = self.unread
        if line is None:
            return ()
        return (f"Line {line.number} of {line.source}, {quoted(line.text)}, was not understood, so it is not checked.",)


def score_text(scores: tuple[int, ...], winners: tuple[int, ...]) -> str:
    """An unfinished or abandoned game has no winner line."""
    lines = map("Player_{} = {}.0;\n".format, places(scores), scores)
    return "".join(("Scores:\n", *lines, f"{_verdict(winners)}\n" if winners else ""))


def read_scores(path: Path) -> ScoreFile:
    found = parse_scores(read_lines(path, MEGABYTE, MOST_TYPED_LINES))
    if not found.scores:
        raise InputError(f"{printable(str(path))} has no scores; each should look like 'Player_1 = 15.0;'.")
    return found


def parse_scores(lines: Sequence[Line]) -> ScoreFile:
    return reduce(_with_line, lines, ScoreFile())


def differences(claimed: ScoreFile, scores: tuple[int, ...], winners: tuple[int, ...]) -> tuple[Fault, ...]:
    actual = dict(enumerate(scores, 1))

    def ref(source: Mapping[int, Decimal] | Mapping[int, int], seat: int) -> str:
        return f"Player_{seat} = {source[seat]}" if seat in source else f"no Player_{seat}"

    wrong = filter(lambda seat: actual.get(seat) != claimed.scores.get(seat), sorted({*actual, *claimed.scores}))
    faults = tuple(map(lambda seat: _in_file(ref(actual, seat), ref(claimed.scores, seat)), wrong))
    if claimed.winners in (None, winners):
        return faults
    expected = quoted(_verdict(winners)) if winners else "no winner line"
    return *faults, _in_file(expected, quoted(_verdict(claimed.winners or ())))


def _in_file(expected: str, found: str) -> Fault:
    return Fault(None, expected, f"{found} in the score file")


def _verdict(winners: tuple[int, ...]) -> str:
    return f"{listed(map('Player {}'.format, winners))} {'wins' if len(winners) == 1 else 'win'}!"


def _with_line(found: ScoreFile, line: Line) -> ScoreFile:
    """A line holds any number of scores, then perhaps the winners. Above or below the scores it may say anything."""
    text = " ".join(QUOTES.sub("", line.plain).casefold().split())
    if line.is_comment or not text.strip(" ,;|-=_"):
        return found
    winners = WINNERS.search(text)
    margin, *entries = PLAYER.split(text[: winners.start()] if winners else text)
    names_players = bool(entries or winners)
    if not names_players and not found.scores:
        return found
    if not (names_players and MARGIN.fullmatch(margin) and all(map(SCORE.fullmatch, entries))):
        if not found.scores or MEANT_AS_SCORE.search(text):
            raise _not_understood(line)
        return replace(found, unread=found.unread or line)
    found = reduce(lambda so_far, entry: _with_score(so_far, line, entry), entries, found)
    return _with_winners(found, line, winners["named_first"] or winners["named_last"]) if winners else found


def _with_score(found: ScoreFile, line: Line, entry: str) -> ScoreFile:
    score = SCORE.fullmatch(entry)
    if score is None or found.unread:
        raise _not_understood(found.unread or line)
    seat, points = int(score["seat"]), score["points"]
    check_not_thousands(line, points)
    if seat in found.scores:
        raise line.error(f"Player {seat} has a second score; keep one.")
    return replace(found, scores={**found.scores, seat: Decimal(points.replace(",", "."))})


def _with_winners(found: ScoreFile, line: Line, named: str) -> ScoreFile:
    if found.winners is not None:
        raise line.error("this is a second winner line; keep one.")
    return replace(found, winners=tuple(sorted(set(map(int, SEAT.findall(named))))))


def _not_understood(line: Line) -> InputError:
    return line.error(
        f"{quoted(line.text)} is neither a score like 'Player_1 = 15.0;' nor a winner line like 'Player 2 wins!'."
    )
