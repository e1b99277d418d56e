"""What a scorer decides about a game that is played with real cards."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import accumulate, chain, count

from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.decider import Events, settled
from gamestore.core.event import Event
from gamestore.errors import InputError, StaleError
from gamestore.game import Entry
from gamestore.games.reported.events import DealCorrected, DealReported, ResultConfirmed, TotalsReported
from gamestore.play.creation import Plan, checked_date, opening
from gamestore.play.events import GameAbandoned
from gamestore.play.game_stream import decider_for
from gamestore.play.names import spare_name
from gamestore.play.position import Position, initial

MOST_SHEETS = 500  # that are stored together


class Report(Struct, frozen=True):
    """A new game, with the deals that have been played so far, or with only its final totals."""

    plan: Plan
    deals: Sequence[tuple[int, ...]] = ()
    finished: bool = False
    totals: tuple[int, ...] | None = None  # for a plan that is `totals_only`
    replaces: str | None = None  # the name or id of the game that it mends
    reason: str = ""

    def events(self, now: str) -> Events:
        """`now` is in UTC, and it may be tomorrow where the game was played."""
        tomorrow = date.fromisoformat(now[:10]) + timedelta(days=1)
        if checked_date(self.plan.played_on or "") > tomorrow:
            raise InputError(f"{self.plan.played_on} is in the future; give the date on which the game was played.")
        ending = (ResultConfirmed(),) if self.finished else ()
        return *self._entries_with_their_sums(), *ending

    def check_is_repeat(self, stored: Position) -> None:
        """For a report whose id is taken: it must be the one that made that game."""
        again = opening(self.plan, stored.created.id, stored.kept.secret).created
        if self.plan.name is None and stored.created.name == spare_name(again.game, again.id):
            again = replace(again, name=stored.created.name)
        entries = self._entries()
        if again != stored.created or stored.game_state.entries[: len(entries)] != entries:
            raise InputError(f"Another game has the id {again.id}; choose a new one at random.")

    def _entries(self) -> tuple[Entry, ...]:
        totals = () if self.totals is None else (TotalsReported(self.totals),)
        return *totals, *map(DealReported, count(1), self.deals)

    def _entries_with_their_sums(self) -> Iterator[Event]:
        """No event before the end depends on the game's id or its secret, so any will do here."""
        start = initial(opening(self.plan, game_id="0" * 16, fresh_secret="0" * 64))
        settle = partial(settled, decider_for(start.game))
        batches = accumulate(
            self._entries(), lambda last, entry: settle(last.state, (entry,)), initial=settle(start, ())
        )
        return chain.from_iterable(map(lambda batch: batch.events, batches))


class Enter(Struct, frozen=True):
    """An entry on the sheet as it stood after `turn`. Sent twice it counts once, and it never overrides another's."""

    turn: int
    entry: Entry | GameAbandoned
    was: tuple[int, ...] | None = None  # the points that a correction is meant to replace

    def __call__(self, position: Position) -> Events:
        if not position.game.is_reported:
            raise InputError("This game is played with the server's cards, so it has no score sheet.")
        sheet = position.game_state
        ending = (ResultConfirmed() if sheet.confirmed else GameAbandoned(),) if position.ended else ()
        made = (*sheet.entries, *ending)
        if made[self.turn : self.turn + 1] == (self.entry,):
            return ()
        if position.ended:
            raise StaleError(f"This game is {position.status}. A confirmed result can be replaced by a new sheet.")
        if self.turn != sheet.turn:
            raise StaleError("Someone else has written on the sheet; look at it, then try again.")
        if isinstance(self.entry, DealCorrected) and self.was is not None:
            now = sheet.deals[self.entry.deal - 1 : self.entry.deal]
            if now and now != (self.was,):
                raise StaleError(f"Someone else has corrected deal {self.entry.deal}; look at it, then try again.")
        return (self.entry,)
