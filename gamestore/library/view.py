"""A position and a log as a program sees them."""

from typing import Any

from msgspec import to_builtins

from gamestore.game import Viewer
from gamestore.play.game_stream import GameStream
from gamestore.play.views.visibility import snapshot


class View(dict[str, Any]):
    """The fields of `show --json`, as keys and as attributes. It is a copy, with no way back to the game.

    A field that the JSON leaves out, such as `hand` in the public view, is None as an attribute.
    """

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"This view has no {name!r}; it has {', '.join(self)}.")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class LogLine(dict[str, Any]):
    """A line of `log --json`, whose fields are also its attributes. `hash` is None while anything is hidden."""

    seq: int
    at: str
    type: str
    data: dict[str, Any]
    hash: str | None = None

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        vars(self).update(fields)


def view_of(stream: GameStream, viewer: Viewer) -> View:
    view = View(to_builtins(snapshot(stream, viewer)))
    left_out = set(stream.state.view(viewer).__struct_fields__).difference(view)
    vars(view).update(dict.fromkeys(left_out))
    return view
