"""A moment of a game, and the board that any game has: its own text, and a list of moves."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import chain, filterfalse
from typing import Any, ClassVar

from more_itertools import constrained_batches
from msgspec import Struct, convert
from rich.text import Text

from gamestore.game import AnyGame, Lines, Names
from gamestore.play.views.visibility import Question
from gamestore.sequences import among
from gamestore.text import printable
from gamestore.web.protocol.messages import Step

from ..drawing import BLANK, Block, Room, clickable, prose

RECENT = 60  # more events than any turn of Take5 has, so drawing costs the same however long the game is


class Scene(Struct, frozen=True):
    names: Names
    view: Any  # None for a game on a server that only its words describe
    steps: tuple[Step, ...] = ()  # the latest events, as the public saw them
    question: Question | None = None
    pointed: str | None = None  # the answer that the player is considering


class Board:
    pauses: ClassVar[Mapping[str, float]] = {}  # the seconds for which each type of event is shown

    def __init__(self, game: AnyGame) -> None:
        self.game = game

    def read_view(self, sent: Mapping[str, Any]) -> Any:
        """A view as a server sends it. None if the game does not say what type its views have."""
        return convert(sent, self.game.encoding.view_type) if self.game.encoding else None

    def draw(self, scene: Scene, room: Room) -> Block:
        wording = self.game.wording
        drawn = () if scene.view is None else wording.draw(scene.view, scene.names)
        asked = filterfalse(among(drawn), scene.question.prompt[:-1] if scene.question else ())
        return *prose((*drawn, *asked), room.width, wording.paint), *self.buttons(scene, room), BLANK

    def story(self, scene: Scene) -> Lines:
        """What has been said lately, without what the board shows."""
        drawn = () if scene.view is None else self.game.wording.draw(scene.view, scene.names)
        return tuple(filterfalse(among(drawn), said(scene.steps)))

    def account(self, scene: Scene) -> Lines:
        """The story for a reader who cannot see the board."""
        return self.story(scene)

    def progress(self, scene: Scene) -> str:
        return ""

    def gone_key(self, scene: Scene) -> str:
        """What the key that opens `gone` is called, if the board has one."""
        return ""

    def gone(self, scene: Scene) -> Lines:
        """The cards that are out of play, for a board with a `gone_key`."""
        return ()

    def buttons(self, scene: Scene, room: Room) -> Block:
        if scene.question is None:
            return ()
        buttons = map(partial(self._button, scene.question.ask, scene.pointed), scene.question.moves)
        return BLANK, *map(BLANK.join, constrained_batches(buttons, room.width, strict=False))

    def _button(self, ask: str, pointed: str | None, answer: str) -> Text:
        name = self.game.wording.move_name(ask, answer)
        label = printable(answer if name == answer else f"{answer}: {name}")
        button = Text.assemble((f"[ {label} ]", "bold reverse" if answer == pointed else "bold"), " ")
        return clickable((button,), choice=answer)[0]


def said(steps: Iterable[Step]) -> Lines:
    return tuple(filter(None, chain.from_iterable(map(lambda step: step.lines, steps))))
