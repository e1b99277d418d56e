"""serve."""

import re
import secrets
import socket

import click
from msgspec.structs import replace

from gamestore.protocol.links import as_address
from gamestore.server.settings import Settings

from ..options import number_option
from ..session import Session, pass_session

DEFAULTS = Settings()
LIMIT = click.IntRange(1, 10**6)
ORIGIN = re.compile(r"https?://(?:[A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(?::[0-9]{1,5})?")
KEY = re.compile(r"[!-~]{8,200}")


def origin(_ctx: click.Context, _parameter: click.Parameter, typed: str | None) -> str | None:
    if typed is not None and not ORIGIN.fullmatch(typed.rstrip("/")):
        raise click.BadParameter("give a scheme and a host with no path, such as https://cards.example.org")
    return typed and typed.rstrip("/")


@click.command()
@click.option("--host", default=DEFAULTS.host, metavar="H", show_default=True, help="The address to listen on.")
@number_option("--port", type=click.IntRange(0, 65535), metavar="P", default=DEFAULTS.port, help="0 picks a free one.")
@click.option(
    "--public-url", metavar="URL", callback=origin, help="Where players reach the server, as through a proxy."
)
@click.option("--key", envvar="GAMESTORE_KEY", help="The key for creating games. Also GAMESTORE_KEY.")
@number_option("--max-connections", type=LIMIT, default=DEFAULTS.max_connections, help="The most WebSockets at once.")
@number_option("--rate", type=LIMIT, default=DEFAULTS.rate, help="The most requests a second from one address.")
@pass_session
def serve(
    session: Session, host: str, port: int, public_url: str | None, key: str | None, max_connections: int, rate: int
) -> None:
    """Run the game server and its web page, on the same database as the command line.

    When other machines can reach it, creating a game needs a key. If you give none, one is made and printed.

    \b
    Examples:
      gamestore serve
      gamestore serve --host 0.0.0.0 --port 8000
    """
    from gamestore.server import app

    if key is not None and not KEY.fullmatch(key):
        raise click.UsageError("A key has 8 to 200 ASCII characters, and no spaces.")
    given = Settings(host=host, port=port, public_url=public_url, key=key, max_connections=max_connections, rate=rate)
    settings = given if given.is_private or key else replace(given, key=secrets.token_hex(12))

    def listening(bound_port: int) -> None:
        session.terminal.say(f"Serving on {_url(host, bound_port)} (Ctrl-C stops it; every game stays saved).")
        if public_url:
            session.terminal.say(f"Players reach it at {public_url}")
        if settings.key != key:
            session.terminal.say(f"The key for creating games is {settings.key}")

    app.serve(session.writer, settings, listening)


def _url(host: str, port: int) -> str:
    address = as_address(host)
    name = socket.gethostname() if not host or (address and address.is_unspecified) else host
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


COMMANDS = {"serve": serve}
