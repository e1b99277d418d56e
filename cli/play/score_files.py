"""The score file that a game leaves when it is played to its end."""

from pathlib import Path

import click

from gamestore.errors import InputError
from gamestore.game import AnyGame

from ..options import FILE
from ..session import Session

scores_option = click.option(
    "--scores", type=FILE, metavar="FILE", help="Write the final scores here. Match 15's default is game_score.txt."
)


def score_file_for(session: Session, game: AnyGame, given: Path | None) -> Path | None:
    """Checked now, so that nobody plays a whole game to find that it cannot be written."""
    usual = game.wording.score_file
    path = given or (Path(usual) if usual else None)
    try:
        if path:
            session.check_output(path)
    except InputError as error:
        raise InputError(f"{str(error).removesuffix('.')} with --scores.") from error
    return path


def save_scores(session: Session, path: Path | None, scores: tuple[int, ...], winners: tuple[int, ...]) -> None:
    from gamestore.files.scores import score_text
    from gamestore.files.writing import write

    if path and winners:
        write(path, score_text(scores, winners).encode())
        session.terminal.say(f"The scores are in {click.format_filename(path)}.")
