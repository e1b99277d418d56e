"""join and reissue."""

from contextlib import closing
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from gamestore.core.receipts import receipt
from gamestore.errors import BotError, DamagedError, ServerError, StoreError
from gamestore.play.audit import AuditedLog, audit
from gamestore.play.decisions import check_person
from gamestore.play.names import check_text
from gamestore.play.support import served_game
from gamestore.text import listed
from gamestore.web.client.cross_check import SeenByClient, contradictions, overview_of
from gamestore.web.client.rest import GIVE_UP_SECONDS, Client, retrying
from gamestore.web.protocol.links import Link, TableLink, digest, new_token
from gamestore.web.protocol.messages import Invite
from gamestore.web.server.settings import Settings

from ..backend.remote import ShownSummary
from ..options import number_option, program_options
from ..play.score_files import save_scores, score_file_for, scores_option
from ..session import Session, pass_session
from ..terminal.prompt import Leave
from .remote_bot import RemoteBot

LEFT = "The game goes on without you. To take your seat again, join in the same way."


@click.command()
@click.argument("link")
@click.option("--name", metavar="NAME", help="At a table, sit down under this name.")
@click.option(
    "--word", help="Your own word to stir into the shuffle. The default is random, unless the game is seeded."
)
@scores_option
@click.option("--bot", metavar="COMMAND", help="Let a program play the seat.")
@program_options
@number_option("--games", type=click.IntRange(1, 10**9), help="At a table, give up the seat after this many games.")
@pass_session
def join(
    session: Session,
    link: str,
    name: str | None,
    word: str | None,
    scores: Path | None,
    bot: str | None,
    bot_timeout: float,
    bot_results: bool,
    games: int | None,
) -> None:
    """Sit down at a table, play a seat from its own link, or watch.

    At a table, the same name on the same machine takes the same seat again. When a game ends, its log is downloaded
    and audited against the commitment and the moves that you saw.

    \b
    Examples:
      gamestore join http://127.0.0.1:8000/t/0123456789abcdef --name ann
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
    if not table and games is not None:
        raise click.UsageError("This link is to one game; leave out --games.")
    if bot and not (name if table else invite.token):
        raise click.UsageError("A program needs a seat; give a seat's link, or a table's link with --name NAME.")
    player = session.enter_context(closing(RemoteBot(bot, bot_timeout, bot_results))) if bot else None
    play, server = partial(_play, session, word, scores, player), session.server(invite.server)
    if table:
        Guest(session.terminal, replace(table, server=server), name, play).spend(games, is_bot=bool(bot))
    else:
        play(Client(server, invite.token), invite.id)


def _play(
    session: Session, word: str | None, scores: Path | None, bot: RemoteBot | None, client: Client, game_id: str
) -> bool:
    """False if the player left before the end."""
    from .remote_play import RemotePlay

    game = served_game(client.get(f"/games/{game_id}", ShownSummary).view.game)
    score_file = score_file_for(session, game, scores)
    try:
        seen = RemotePlay(session.terminal, game, client, game_id, word, bot if client.token else None).play()
    except Leave:
        session.terminal.say("", LEFT)
        return False
    except (KeyboardInterrupt, BotError):
        session.terminal.say("", LEFT)
        raise
    log = _audited(client, game_id, seen)
    stream = log.stream
    session.terminal.say("The log passes the audit, and agrees with all that you saw.", *_fairness(seen, log))
    session.terminal.say(f"Receipt: {receipt(stream)}")
    save_scores(session, score_file, stream.state.outcome.scores, stream.state.winners)
    if bot and seen.states[0].seat:
        bot.game_over(stream, seen.states[0].seat)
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
    session.writer.set_tokens(stream.ref, {seat: digest(token)})
    session.terminal.say(str(Link(server, stream.ref.id, token)))


def _audited(client: Client, game_id: str, seen: SeenByClient) -> AuditedLog:
    records = retrying(lambda: client.records(game_id), (ServerError, StoreError), GIVE_UP_SECONDS)
    log = audit(records).or_raise("The server's log")
    faults = contradictions(seen, log)
    if faults:
        raise DamagedError(f"The server's log is not the game that you played: {faults[0]}.")
    return log


def _fairness(seen: SeenByClient, log: AuditedLog) -> tuple[str, ...]:
    """What the audit cannot vouch for, told from the log and not in the server's words."""
    dealt = overview_of(log).dealt
    if dealt:
        return (f"This game was {listed(dealt)}, so someone could know its deals.",)
    if seen.states[0].seat and not any(map(lambda move: move.word, seen.moves)):
        return ("You added no word in this run of join, so it cannot vouch for the shuffle.",)
    return ()


COMMANDS = {"join": join, "reissue": reissue}
