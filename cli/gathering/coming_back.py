"""Asking for one's seat from a new device."""

from shlex import join

from gamestore.errors import DeniedError, StaleError
from gamestore.play.names import player_key, tidied
from gamestore.sequences import find
from gamestore.text import quoted
from gamestore.web.client.gathering import RemoteTable
from gamestore.web.protocol.gatherings import Deciding, Returning, Table

from ..terminal.output import Terminal
from .presence import how_replaced
from .remote_seat import LOST


def come_back(terminal: Terminal, remote: RemoteTable, hosting: RemoteTable | None, name: str) -> None:
    """Until someone lets this device in. The host's link does so itself."""
    table = remote.look()
    if table.you or table.may_take_back:
        return
    asked = remote.ask("come-back", Returning(name)).asked
    if asked is None:
        return
    request = Deciding(asked.name, asked.id)
    if hosting:
        hosting.ask("let-in", request)
        return
    command = join(("gamestore", "table", table.link, "--let-in", asked.name, "--name"))
    terminal.note(f"Waiting to be let in: by the host, or by any player once {asked.name} has gone.")
    terminal.note("Everyone at the table is being asked. A player can also run:")
    terminal.note(f"  {command} THEIR_NAME")
    try:
        answered = remote.follow(_is_answered, lambda: terminal.note(LOST))
    except KeyboardInterrupt:
        remote.ask("turn-away", request)
        raise
    if answered.asked and answered.asked.status == "turned_away":
        raise DeniedError("Someone at the table turned the request away; tell them that it is you, and ask again.")
    if answered.asked and answered.asked.status == "expired":
        raise StaleError("Nobody let you in before the request expired; tell the others, and ask again.")


def check_name_is_free(table: Table, name: str) -> None:
    taken = find(lambda other: player_key(other) == player_key(tidied(name)), table.may_ask_for)
    if taken:
        raise StaleError(
            f"The name {quoted(taken)} is taken at this table. If that is you, add --come-back; if not, choose another."
        )


def check_not_replaced(table: Table) -> None:
    if table.replaced:
        remedy = "join again, which takes it back" if table.may_take_back else "join again with --come-back"
        raise DeniedError(f"{how_replaced(table.replaced)} To play here, {remedy}.")


def _is_answered(table: Table) -> bool:
    return table.asked is None or table.asked.status != "waiting"
