"""open and table: a host's commands for a gathering."""

from functools import partial
from typing import Any

import click
from msgspec.structs import asdict, replace

from gamestore.errors import NotFoundError, ServerError, StoreError
from gamestore.game import Names
from gamestore.play.names import player_key, tidied
from gamestore.sequences import each, find
from gamestore.text import quoted
from gamestore.web.client.gathering import REPEAT_SECONDS, RemoteTable, seat_secret
from gamestore.web.client.rest import Client, retrying
from gamestore.web.protocol.gatherings import AddingBot, Deciding, NewTable, OpenedTable
from gamestore.web.protocol.links import TableLink, new_token

from ..backend.remote import as_request, local_only_warning
from ..options import json_option, number_option, server_options
from ..play.setup_options import SetupCommand, plan_from, setup_options
from ..session import Session, pass_session
from ..terminal.qr_code import show_qr_code
from .presence import notices
from .waiting_room import company, outlook, show_score

UNLISTED = "Only those who have the link can find these games, but the database's owner can see everything."
IN_A_LEAGUE = "Anyone who knows the league's name can read the players, dates and scores in its standings."


@click.command("open", cls=SetupCommand)
@setup_options
@number_option("--people", type=click.IntRange(1, 100), help="Start when this many have sat down.")
@click.option("--listed", is_flag=True, help="Show the table's games in the server's lists.")
@server_options
@json_option
@pass_session
def open_table(
    session: Session,
    /,
    seats: Names | None,
    people: int | None,
    listed: bool,
    turn_seconds: int | None,
    as_json: bool,
    **setup: Any,
) -> None:
    """Open a table on a server, and print the one link by which everybody sits down.

    People give their own names, so --seats names only bots. The games are unlisted unless you say --listed.

    \b
    Examples:
      gamestore --server http://127.0.0.1:8000 open take5
      gamestore --server localhost:8000 open take5 --people 3 --seats bot:expert
    """
    server = session.server()
    if listed and setup["unlisted"]:
        raise click.UsageError("Give --listed or --unlisted, not both.")
    plan = replace(plan_from(session, seats=None, **setup), seats=seats, turn_seconds=turn_seconds, unlisted=not listed)
    client, terminal = Client(server, session.key, limit_seconds=REPEAT_SECONDS), session.terminal
    wanted = replace(NewTable(**asdict(as_request(plan))), people=people, secret=new_token())
    opened = retrying(partial(client.post, "/tables", OpenedTable, wanted), (ServerError, StoreError), REPEAT_SECONDS)
    if as_json:
        terminal.json(opened)
        return
    terminal.say(f"For everybody: {opened.link}", f"For the host only: {opened.host}")
    if warning := local_only_warning(opened.link):
        each(terminal.note, warning)
    else:
        show_qr_code(terminal, opened.link)
    terminal.note("Friends open the link in a browser, or run: gamestore join LINK --name NAME")
    if people is None:
        terminal.note("To start, open the host's link, or run: gamestore table HOST_LINK --start")
    if not listed:
        terminal.note(f"{UNLISTED} {IN_A_LEAGUE}" if plan.league else UNLISTED)


@click.command()
@click.argument("link")
@click.option("--remove", "leaving", multiple=True, metavar="NAME", help="Take this player's seat away. May repeat.")
@click.option("--add-bot", "bots", multiple=True, metavar="NAME", help="Seat a built-in bot, such as hard. May repeat.")
@click.option("--start", is_flag=True, help="Start a game with everyone who is seated.")
@click.option("--name", metavar="NAME", help="The name under which you joined from this machine.")
@click.option("--let-in", metavar="NAME", help="Agree to this player's request to come back from a new device.")
@click.option("--stand-in", is_flag=True, help="With --name: have a bot play on for those who have gone.")
@click.option("--go-on", is_flag=True, help="With --name: go on without them, abandoning any game that waits.")
@json_option
@pass_session
def table(
    session: Session,
    link: str,
    leaving: tuple[str, ...],
    bots: tuple[str, ...],
    start: bool,
    name: str | None,
    let_in: str | None,
    stand_in: bool,
    go_on: bool,
    as_json: bool,
) -> None:
    """Show who is at a table, and the running score. With the host's link, change the seats or start.

    With --name you act as that seated player, who may do the host's work while the host has gone.

    \b
    Examples:
      gamestore table http://127.0.0.1:8000/t/0123456789abcdef
      gamestore table "HOST_LINK" --add-bot expert --start
      gamestore table LINK --name ann --stand-in
    """
    if name is None and (go_on or stand_in):
        option = "--go-on" if go_on else "--stand-in"
        raise click.UsageError(f"{option} and --name go together; give the name under which you joined.")
    if go_on and stand_in:
        raise click.UsageError("Give --stand-in to finish the game, or --go-on to abandon it, not both.")
    if name is not None and not (go_on or stand_in or let_in or leaving or bots or start):
        raise click.UsageError("--name says who acts; add what to do, such as --stand-in or --go-on.")
    typed = TableLink.parse(link)
    given = replace(typed, server=session.server(typed.server))
    secret = None if name is None else seat_secret(given, name)
    remote = RemoteTable(given.server, given.id, given.token or secret)
    if let_in is not None:
        remote.ask("let-in", Deciding(let_in))
    if go_on or stand_in:
        RemoteTable(given.server, given.id, secret).ask("go-on" if go_on else "stand-in")
    each(partial(_remove, remote), leaving)
    each(partial(_add_bot, remote), bots)
    latest = remote.ask("start") if start else remote.look()
    if as_json:
        session.terminal.json(latest)
        return
    session.terminal.tell(company(latest), outlook(latest))
    each(session.terminal.note, map(lambda notice: notice.line, notices(latest, latest.host)))
    show_score(session.terminal, latest)


def _remove(remote: RemoteTable, name: str) -> None:
    key = player_key(tidied(name))
    seat = find(lambda seat: player_key(seat.name) == key, remote.look().seats)
    if seat is None:
        raise NotFoundError(f"Nobody at this table is called {quoted(name)}; leave out --remove to see who is there.")
    remote.ask(f"seats/{seat.id}/leave")


def _add_bot(remote: RemoteTable, bot: str) -> None:
    remote.ask("bots", AddingBot(bot, bots=sum(map(lambda seat: seat.bot, remote.look().seats))))


COMMANDS = {"open": open_table, "table": table}
