"""join and reissue."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from gamestore.errors import BotError
from gamestore.gathering.storing import Gatherings
from gamestore.play.decisions import check_person
from gamestore.play.names import check_text
from gamestore.play.support import served_game
from gamestore.sequences import each
from gamestore.web.client.rest import Client
from gamestore.web.protocol.links import Link, TableLink, digest, new_token
from gamestore.web.protocol.messages import Invite
from gamestore.web.server.settings import Settings

from ..backend.remote import ShownSummary
from ..options import number_option, program_options, screen_option
from ..play.score_files import save_scores, score_file_for, scores_option
from ..session import Session, pass_session
from ..terminal.prompt import Leave
from .remote_bot import RemoteBot

if TYPE_CHECKING:
    from .attending import Attending


@click.command()
@click.argument("link")
@click.option("--name", metavar="NAME", help="At a table, sit down under this name.")
@click.option("--come-back", is_flag=True, help="With --name: ask for your seat from a new device.")
@click.option(
    "--word", help="Your own word to stir into the shuffle. The default is random, unless the game is seeded."
)
@screen_option
@scores_option
@click.option("--bot", metavar="COMMAND", help="Let a program play the seat.")
@program_options
@number_option("--games", type=click.IntRange(1, 10**9), help="At a table, give up the seat after this many games.")
@pass_session
def join(
    session: Session,
    link: str,
    name: str | None,
    come_back: bool,
    word: str | None,
    screen: bool,
    scores: Path | None,
    bot: str | None,
    bot_timeout: float,
    bot_results: bool,
    games: int | None,
) -> None:
    """Sit down at a table, play a seat from its own link, or watch.

    At a table, the same name on the same machine takes the same seat again. From another machine, add --come-back.
    When a game ends, its log is downloaded and audited against the commitment and the moves that you saw,
    and the server's signed receipt is saved.

    \b
    Examples:
      gamestore join http://127.0.0.1:8000/t/0123456789abcdef --name ann --screen
      gamestore join "http://127.0.0.1:8000/g/0123456789abcdef#TOKEN"
      gamestore join LINK --name hal --bot "python careful.py"
    """
    from .guest import Guest

    check_text("A random word", word or "")
    if bot is None and bot_results:
        raise click.UsageError("--bot-results is for a program; add --bot COMMAND.")
    if bot is not None and not bot.strip():
        raise click.UsageError("--bot needs the command that starts your program.")
    table = TableLink.find(link)
    invite = table or Link.parse(link)
    if not table and name is not None:
        raise click.UsageError("This link is to a game whose seats have their names already; leave out --name.")
    if come_back and name is None:
        raise click.UsageError("--come-back needs a table's link, and --name with the name under which you sat down.")
    if not table and games is not None:
        raise click.UsageError("This link is to one game; leave out --games.")
    if bot and not (name if table else invite.token):
        raise click.UsageError("A program needs a seat; give a seat's link, or a table's link with --name NAME.")
    server = session.server(invite.server)
    on_screen = screen and session.has_screen
    if on_screen and (bot or games):
        raise click.UsageError("On the screen you play, and say when to stop; leave out --bot and --games.")
    player = session.enter_context(closing(RemoteBot(bot, bot_timeout, bot_results))) if bot else None
    guest = Guest(session.terminal, replace(table, server=server), name) if table else None
    if guest and come_back:
        guest.come_back()
    if on_screen:
        from ..screen.visit import Visit

        visit = Visit(session, server, word, scores)
        if guest:
            visit.table(guest)
        else:
            visit.one_game(Client(server, invite.token), invite.id)
        return
    play = partial(_play, session, word, scores, player)
    if guest:
        guest.spend(play, games, is_bot=bool(bot))
    else:
        play(None, Client(server, invite.token), invite.id)


def _play(
    session: Session,
    word: str | None,
    scores: Path | None,
    bot: RemoteBot | None,
    attending: "Attending | None",
    client: Client,
    game_id: str,
) -> bool:
    """False if the player left before the end."""
    from .checking import audited, findings
    from .keeping import keep_receipt
    from .remote_play import RemotePlay
    from .remote_seat import LEFT

    game = served_game(client.get(f"/games/{game_id}", ShownSummary).view.game)
    score_file = score_file_for(session, game, scores)
    playing = RemotePlay(session.terminal, game, client, game_id, word, bot if client.token else None, attending)
    try:
        seen = playing.play()
    except Leave:
        session.terminal.say("", LEFT)
        return False
    except (KeyboardInterrupt, BotError):
        session.terminal.say("", LEFT)
        raise
    log = audited(client, game_id, seen)
    stream = log.stream
    kept = keep_receipt(client, log)
    each(session.terminal.note, (*kept.warnings, *kept.saved))
    session.terminal.say(*findings(seen, log))
    save_scores(session, score_file, stream.state.outcome.scores, stream.state.winners)
    if bot and seen.states[0].seat:
        bot.game_over(stream, seen.states[0].seat)
    if attending:
        playing.finish_reading()
    return True


@click.command()
@click.argument("game", metavar="HOST_LINK|GAME")
@click.option("--seat", type=int, required=True, metavar="N", help="The seat that needs a link.")
@click.option(
    "--url",
    default=f"http://{Settings().host}:{Settings().port}",
    show_default=True,
    help="With GAME: where the server is.",
)
@pass_session
def reissue(session: Session, game: str, seat: int, url: str) -> None:
    """Give a seat a new link, and print it. The old one stops working.

    Give the host's link. The database's owner can name any of its games instead.

    \b
    Examples:
      gamestore reissue 'http://127.0.0.1:8000/g/0123456789abcdef#TOKEN' --seat 2
      gamestore reissue friday --seat 2 --url https://cards.example.org
    """
    if "://" in game:
        hosted = Link.parse(game)
        client = Client(session.server(hosted.server), hosted.token)
        session.terminal.say(client.post(f"/games/{hosted.id}/seats/{seat}/invite", Invite).link)
        return
    stream, token, server = session.load(game).stream, new_token(), Client(url).url
    check_person(stream.state, seat)
    Gatherings(session.writer).reissue(stream.ref, seat, digest(token))
    session.terminal.say(str(Link(server, stream.ref.id, token)))


COMMANDS = {"join": join, "reissue": reissue}
