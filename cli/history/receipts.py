"""receipts."""

import click

from gamestore.errors import DamagedError, NotFoundError
from gamestore.history.audit_report import AuditReport

from ..options import key_option
from ..session import Session, pass_session
from .audit import games_argument, reports_of


@click.command()
@games_argument
@click.option("--signed", is_flag=True, help="Print a signed note for each GAME, or else for the journal.")
@click.option("--signer", is_flag=True, help="Print the public key that checks those notes.")
@key_option
@pass_session
def receipts(session: Session, games: tuple[str, ...], signed: bool, signer: bool) -> None:
    """Print each game's id, event count and head hash, to keep somewhere else.

    With them, audit --receipts can later see a cut tail, a legal rewrite or a deleted game. The journal and
    the corrections get a line each. A signed receipt can convince other people too.

    \b
    Examples:
      gamestore receipts > receipts.txt
      gamestore --server https://cards.example.org receipts --signed friday
    """
    if signer and (signed or games):
        raise click.UsageError("--signer prints the database's one key; leave out --signed and GAME.")
    if signer or signed:
        key = session.backend.signer(make=True)
        if key is None:
            raise NotFoundError("This server signs no receipts; ask its owner to upgrade it, or to start it again.")
        notes = map(session.backend.signed, games or (None,))
        session.terminal.raw((f"{key}\n" if signer else "".join(map(str, notes))).encode())  # a note is always UTF-8
    else:
        _print_plain(session, games)


def _print_plain(session: Session, games: tuple[str, ...]) -> None:
    def printed(report: AuditReport) -> bool:
        if report.ok and report.receipt:
            session.terminal.say(str(report.receipt))
        elif not report.ok:
            session.terminal.note(f"{report.name} gets no receipt: {report.faults[0]}")
        return report.ok

    damaged = tuple(map(printed, reports_of(session, games, {}))).count(False)
    if damaged:
        raise DamagedError("Not every game passes the audit; 'gamestore audit' says more.")


COMMANDS = {"receipts": receipts}
