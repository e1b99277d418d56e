"""The home screen: go on with a saved game, start one, or open a past one."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, count, cycle, repeat
from typing import NamedTuple, TypeVar

from msgspec.structs import replace
from rich.text import Text
from textual import events

from gamestore.game import Option, OptionValue
from gamestore.games import GAMES
from gamestore.play.creation import Plan
from gamestore.play.views.summary import Summary
from gamestore.study.levels import suggested_level
from gamestore.text import listed, printable

from ..terminal.output import local_time
from .drawing import BLANK, Block, Room, beside, boxed, cell, clickable
from .page import Key, Page, Picture, Sheet
from .set_up import SetUp

T = TypeVar("T")
SAVED_SHOWN, LONGEST_NAMES = 3, 200
BANNER = beside(*map(boxed, "GAMESTORE", repeat(""), cycle(("red", "yellow", "green", "cyan", "magenta"))))


class Entry(NamedTuple):
    label: str
    value: str
    help: str
    enter: Callable[[], object]
    turn: Callable[[int], object] | None = None  # to the next value, or the one before
    heading: str = ""
    verb: str = "play"  # what Enter does
    is_typed: bool = False


class Home(Page):
    def __init__(
        self,
        games: Callable[[], Sequence[Summary]],
        start: Callable[[Plan], object],
        open_game: Callable[[str], object],
    ) -> None:
        super().__init__()
        self._read_games, self._start, self._open_game = games, start, open_game
        self._games = games()
        self._set_up = SetUp.remembered(self._games)
        self._at = 0
        self._is_naming = False

    def on_screen_resume(self) -> None:
        games = self._read_games()
        if games != self._games:
            self._games, self._set_up, self._at = games, SetUp.remembered(games), 0

    def picture(self, room: Room) -> Picture:
        entries = self._entries()
        blocks = tuple(map(partial(self._drawn, room.width), count(), entries))
        hidden = max(len(BANNER) + sum(map(len, blocks[: self._at + 2])) - room.height, 0)
        body = (*BANNER, *chain.from_iterable(blocks))[hidden : hidden + room.height]
        return Picture("Home", body, Text(entries[self._at].help, "dim"), "gamestore --help lists the commands")

    def scroll_lines(self, lines: int) -> None:
        self._move(min(max(self._at + lines, 0), len(self._entries()) - 1) - self._at)

    def keys(self) -> tuple[Key, ...]:
        entry = self._entries()[self._at]
        turning = (
            (Key("left", "", partial(entry.turn, -1)), Key("right", "change", partial(entry.turn, 1)))
            if entry.turn
            else ()
        )
        return (
            Key("up", "", partial(self._move, -1)),
            Key("down", "move", partial(self._move, 1)),
            Key("tab", "", partial(self._move, 1)),
            *turning,
            Key("enter", entry.verb, entry.enter),
            Key("?", "rules" * (not entry.is_typed), self._show_rules),
            Key("escape" if entry.is_typed else "q", "quit", self.leave),
        )

    def press(self, key: str) -> None:
        if not self._entries()[self._at].is_typed or (len(key) > 1 and key != "backspace"):
            super().press(key)
            return
        self._rename(self._set_up.names[:-1] if key == "backspace" else self._with_typed(key))

    def on_paste(self, event: events.Paste) -> None:
        if self._entries()[self._at].is_typed:
            self._rename(self._with_typed(printable(" ".join(event.text.split()))))
            self.redraw()

    def choose(self, choice: str) -> None:
        self._at, self._is_naming = int(choice), False
        entry = self._entries()[self._at]
        if entry.turn:
            entry.turn(1)
        elif not entry.is_typed:
            entry.enter()

    def _with_typed(self, text: str) -> str:
        """The first thing typed replaces the names, unless it adds to them with a comma."""
        return self._set_up.names * (self._is_naming or text.startswith(",")) + text

    def _rename(self, names: str) -> None:
        self._set_up, self._is_naming = replace(self._set_up, names=names[:LONGEST_NAMES]), True

    def _show_rules(self) -> None:
        self.open(Sheet("Rules", tuple(self._set_up.game.wording.rules.splitlines())))

    def _move(self, step: int) -> None:
        self._at, self._is_naming = (self._at + step) % len(self._entries()), False

    def _drawn(self, width: int, number: int, entry: Entry) -> Block:
        is_here = number == self._at
        value = f"◂ {entry.value} ▸" if entry.turn and is_here else f"  {entry.value}"
        label = cell(f" {entry.label}", 20, "bold reverse" if is_here else "")
        line = Text.assemble("▶ " if is_here else "  ", label, cell(value, width - 22, "bold cyan" * is_here))
        heading = (BLANK, Text(entry.heading, "bold")) if entry.heading else ()
        return *heading, *clickable((line,), choice=str(number))

    def _entries(self) -> tuple[Entry, ...]:
        saved = tuple(filter(lambda game: game.status == "playing" and not game.played_on, self._games))[:SAVED_SHOWN]
        past = filter(lambda game: game not in saved, self._games)
        return (
            *_headed("Go on", tuple(map(self._game_entry, saved))),
            *_headed("New game", self._new_game()),
            *_headed("Earlier games", tuple(map(self._game_entry, past))),
        )

    def _new_game(self) -> tuple[Entry, ...]:
        set_up, game = self._set_up, self._set_up.game
        suggested = suggested_level(self._games, set_up.people[0])
        is_offered = suggested in set_up.levels and suggested != set_up.bot
        advice = f"   You keep winning: try {suggested}." * is_offered

        def start() -> None:
            self._start(set_up.plan())

        def field(
            label: str, shown: str, about: str, current: T, values: Sequence[T], to: Callable[[T], SetUp]
        ) -> Entry:
            def turn(step: int) -> None:
                place = values.index(current) + step if current in values else 0
                self._set_up = to(values[place % len(values)])

            return Entry(label, shown, about, start, turn)

        def choice(option: Option) -> Entry:
            value, change = set_up.chosen(option), partial(set_up.with_choice, option)
            shown = str(value) if option.choices else "on" if value else "off"
            values: Sequence[OptionValue] = option.choices or (False, True)
            return field(option.name.capitalize(), shown, option.help, value, values, change)

        players, variant = len(set_up.seats), game.variant(game.with_defaults(set_up.options))
        return (
            Entry(
                "Start",
                f"{game.wording.title} ({variant}) for {players} players",
                "Every move is saved as it is made.",
                start,
            ),
            Entry("Name", set_up.names, "Type your name. For friends at this keyboard: ann, bo", start, is_typed=True),
            field(
                "Game",
                game.wording.title,
                game.wording.rules.partition("\n")[0],
                set_up.kind,
                tuple(GAMES),
                lambda kind: replace(set_up, kind=kind, options={}),
            ),
            *map(choice, set_up.choices),
            field(
                "Players",
                str(players),
                "Bots fill the seats that people leave free.",
                players,
                game.players,
                lambda number: replace(set_up, players=number),
            ),
            field(
                "Level",
                set_up.bot + advice,
                f"From the easiest: {listed(set_up.levels)}.",
                set_up.bot,
                set_up.levels,
                lambda level: replace(set_up, level=level),
            ),
            *map(choice, set_up.switches),
        )

    def _game_entry(self, game: Summary) -> Entry:
        winners = listed(map(lambda seat: game.seats[seat - 1], game.winners))
        state = f"turn {game.turn + 1}" if game.status == "playing" else f"{winners} won" if winners else game.status
        scores = printable(", ".join(map("{} {}".format, game.seats, game.scores)))
        when = game.played_on or local_time(game.updated_at)
        return Entry(game.name, f"{when}  {state}", scores, partial(self._open_game, game.id), verb="open")


def _headed(heading: str, entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
    return (entries[0]._replace(heading=heading), *entries[1:]) if entries else ()
