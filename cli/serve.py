"""serve."""

import re
import secrets
import socket

import click
from msgspec.structs import replace

from gamestore.errors import InputError
from gamestore.files.machine_secret import machine_secret
from gamestore.web.protocol.links import as_address, derived
from gamestore.web.server.settings import Settings

from .options import number_option
from .session import Session, pass_session
from .terminal.output import Terminal
from .terminal.qr_code import show_qr_code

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
@click.option(
    "--key", envvar="GAMESTORE_KEY", help="The key for creating games and correcting results. Also GAMESTORE_KEY."
)
@number_option("--max-connections", type=LIMIT, default=DEFAULTS.max_connections, help="The most WebSockets at once.")
@number_option("--rate", type=LIMIT, default=DEFAULTS.rate, help="The most requests a second from one address.")
@pass_session
def serve(
    session: Session, host: str, port: int, public_url: str | None, key: str | None, max_connections: int, rate: int
) -> None:
    """Run the game server and its web page, on the same database as the command line.

    When other machines can reach it, creating a game needs a key. If you give none, one is made and printed,
    and it is the same each time.

    \b
    Examples:
      gamestore serve
      gamestore serve --host 0.0.0.0 --port 8000
    """
    from gamestore.web.server import running
    from gamestore.web.server.network import network_address

    if key is not None and not KEY.fullmatch(key):
        raise click.UsageError("A key has 8 to 200 ASCII characters, and no spaces.")
    address = as_address(host)
    is_everywhere = not host or (address is not None and address.is_unspecified)
    given = Settings(
        host=host,
        network_host=network_address() if is_everywhere and host != "::" else None,
        port=port,
        public_url=public_url,
        key=key,
        max_connections=max_connections,
        rate=rate,
    )
    settings = given if given.is_private or key else replace(given, key=_made_key(session))

    name = settings.network_host or (socket.gethostname() if is_everywhere else host)
    running.serve(session.writer, settings, lambda bound: _announce(session.terminal, settings, _url(name, bound), key))


def _announce(terminal: Terminal, settings: Settings, url: str, given_key: str | None) -> None:
    terminal.say(f"Serving on {url} (Ctrl-C stops it; every game stays saved).")
    reached_at = settings.public_url or url
    if settings.public_url:
        terminal.say(f"Players reach it at {reached_at}")
    if settings.key != given_key:
        terminal.say(f"The key for creating games is {settings.key}")
        terminal.say(f"For the host only, so that a browser remembers the key: {reached_at}/#key={settings.key}")
    if settings.is_private:
        terminal.say("Only this machine can reach it. To let in friends on your network, add --host 0.0.0.0")
    else:
        show_qr_code(terminal, reached_at)


def _made_key(session: Session) -> str:
    """The same for this database at each start, so that browsers can remember it, unless nothing can be kept here."""
    try:
        return derived(machine_secret(), f"key {session.writer.database.public_location}")[:24]
    except InputError:
        return secrets.token_hex(12)


def _url(name: str, port: int) -> str:
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


COMMANDS = {"serve": serve}
