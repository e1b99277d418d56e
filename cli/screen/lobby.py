"""A table between its games: who is there, the running score, and what the next game waits for."""

from collections import deque
from collections.abc import Callable
from functools import partial

from more_itertools import unique_everseen
from rich.text import Text

from gamestore.errors import GamestoreError
from gamestore.game import AnyGame, Lines
from gamestore.gathering.views import Tally
from gamestore.play.names import as_bot
from gamestore.sequences import among, each, places
from gamestore.study.levels import LEVELS
from gamestore.text import printable
from gamestore.web.client.websocket import Interrupted, Trouble
from gamestore.web.protocol.gatherings import AddingBot, Table, TableSeat

from ..gathering.attending import take
from ..gathering.guest import Guest
from ..gathering.presence import Offer, how_replaced, notices, offers, returns_since
from ..gathering.remote_seat import LOST
from ..gathering.waiting_room import outlook
from .drawing import BLANK, Block, Room, beside, cell, prose
from .page import Key, Page, Picture, Sheet

NO_SEAT = "You have no seat at this table now."
ANNOUNCED_SECONDS = 15


class Lobby(Page):
    def __init__(self, guest: Guest, game: AnyGame, table: Table, playing: Callable[[Table], Page]) -> None:
        super().__init__()
        self.table = table
        self._guest, self._game, self._playing = guest, game, playing
        self._opened = len(table.games) - (table.status == "playing")  # the games that there is no need to open
        self._notes = table.notes
        self._is_lost = False
        self._announced: deque[str] = deque()

    def on_mount(self) -> None:
        """Nothing is needed from the host's socket, but while it is open the host has not gone."""
        own, hosting = self._guest.remote.listen(partial(self.call_later, self._hear)), self._guest.hosting
        self._sockets = (own, hosting.listen(lambda _news: None)) if hosting else (own,)

    def on_unmount(self) -> None:
        each(lambda socket: self.in_background(socket.close), self._sockets)

    def on_screen_resume(self) -> None:
        self._open_new_game()

    def picture(self, room: Room) -> Picture:
        table, guest = self.table, self._guest
        no_seat = how_replaced(table.replaced) if table.replaced else NO_SEAT
        role = () if table.you else (no_seat,) if guest.name else ("You are watching. To sit, join with --name NAME.",)
        seats = (Text("At the table", "dim"), *map(self._seat, table.seats))
        body = (
            BLANK,
            Text(printable(table.link), "cyan"),
            BLANK,
            *beside(seats, _running_score(table), gap=3),
            BLANK,
            *prose((*role, *self._notes, *self.absences()), room.width),
        )
        title = ": ".join(filter(None, (self._game.wording.title, table.name)))
        status = LOST if self._is_lost else outlook(table, may_start=bool(guest.hosting))
        return Picture(title, body, Text(printable(status), "bold"), "you are the host" if guest.hosting else "")

    def keys(self) -> tuple[Key, ...]:
        table, guest = self.table, self._guest
        is_ready = any(map(lambda seat: seat.id == table.you and (seat.ready or not table.games), table.seats))
        again = Key("n", "again" if table.you else "sit down", self.play_again)
        rules = tuple(self._game.wording.rules.splitlines())
        return (
            *((again,) if guest.name and not is_ready else ()),
            *unique_everseen((*self.offered(), *self._host_keys()), key=lambda key: key.name),
            Key("?", "rules", lambda: self.open(Sheet("Rules", rules))),
            Key("q", "leave", self.leave),
        )

    def absences(self) -> Lines:
        return *self._announced, *map(lambda notice: notice.line, notices(self.table, bool(self._guest.hosting)))

    def offered(self) -> tuple[Key, ...]:
        """What can be done about those absences."""
        remote, hosting = self._guest.remote, self._guest.hosting

        def key(offer: Offer) -> Key:
            return Key(offer.key, printable(offer.label), partial(self._request, partial(take, offer, remote, hosting)))

        return tuple(map(key, offers(self.table, bool(hosting))))

    def play_again(self) -> None:
        self.pop_until_active()
        self._request(partial(self._guest.ready, stays=True, note=lambda line: self.call_later(self._tell, line)))

    def _host_keys(self) -> tuple[Key, ...]:
        table = self.table
        hosting = self._guest.hosting or (self._guest.remote if table.may_manage else None)
        if hosting is None or table.status == "playing":
            return ()
        bots = tuple(filter(lambda seat: seat.bot, table.seats))
        has_room = len(table.seats) < table.most_players
        levels = tuple(filter(among(self._game.bots), LEVELS)) if has_room else ()

        def key(name: str, label: str, action: str, body: object = None) -> Key:
            return Key(name, label, partial(self._request, partial(hosting.ask, action, body)))

        def adding(number: int, level: str) -> Key:
            return key(str(number), f"+{level}", "bots", AddingBot(as_bot(level), len(bots)))

        removing = map(lambda bot: key("x", "-bot", f"seats/{bot.id}/leave"), bots[-1:])
        return key("enter", "start", "start"), *map(adding, places(levels), levels), *removing

    def _seat(self, seat: TableSeat) -> Text:
        ready = ("✓ " if seat.ready else "  ", "green")
        return Text.assemble(ready, cell(seat.name, 24, "bold cyan" if seat.id == self.table.you else ""))

    def _request(self, ask: Callable[[], object]) -> None:
        """What it changes comes back through the socket."""

        def attempt() -> None:
            try:
                ask()
            except GamestoreError as refusal:
                self.call_later(self._tell, str(refusal))

        self.in_background(attempt)

    def _tell(self, line: str) -> None:
        page = self.app.screen
        if isinstance(page, Page):
            page.notice = (line,)
            page.redraw()

    def _announce(self, line: str) -> None:
        self._announced.append(line)
        self.set_timer(ANNOUNCED_SECONDS, self._drop_announcement)

    def _drop_announcement(self) -> None:
        self._announced.popleft()
        self.redraw()

    def _hear(self, news: Table | Trouble) -> None:
        if isinstance(news, GamestoreError):
            self.app.exit(news)
            return
        self._is_lost = isinstance(news, Interrupted)
        before, self.table = self.table, news if isinstance(news, Table) else self.table
        each(self._announce, returns_since(before, self.table))
        if before.waits_for_deal and self.table.dealt_in and self.table.status == "playing":
            self._opened = len(self.table.games) - 1  # again, and now as a player
        self.redraw()
        self._open_new_game()

    def _open_new_game(self) -> None:
        """Someone who is not in it may go on reading about the last one."""
        table = self.table
        if len(table.games) > self._opened and (self.is_active or table.dealt_in):
            self._opened, self._notes = len(table.games), ()
            self.call_later(self._replace_pages_above, self._playing(table))

    async def _replace_pages_above(self, page: Page) -> None:
        if self.is_active:
            self.open(page)
        else:
            await self.app.pop_screen()
            await self._replace_pages_above(page)


def _running_score(table: Table) -> Block:
    def line(tally: Tally) -> Text:
        return cell(tally.name, 24) + Text(f"{tally.games:>7}{tally.wins:>6}{tally.points:>8}")

    heading = Text(f"{'Running score':<24}{'Games':>7}{'Wins':>6}{'Points':>8}", "dim")
    return (heading, *map(line, table.score)) if table.score else ()
