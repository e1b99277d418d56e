"""A link as a QR code, drawn with half blocks."""

import sys
from io import StringIO

from .output import Terminal

WHITE_ON_BLACK, PLAIN = "\x1b[97;40m", "\x1b[0m"  # the blocks are the light squares, whatever the terminal's theme


def show_qr_code(terminal: Terminal, link: str) -> None:
    """Only for a person to look at, so never in a pipe."""
    if not sys.stdout.isatty() or not sys.stdout.encoding.lower().startswith("utf"):
        return
    import segno

    drawn = StringIO()
    segno.make_qr(link, error="L").terminal(drawn, border=2, compact=True)
    terminal.say(*drawn.getvalue().splitlines(), paint=lambda line: f"{WHITE_ON_BLACK}{line}{PLAIN}")
