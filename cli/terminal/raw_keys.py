"""Single key presses with a time limit, on POSIX and on Windows."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

KEY = re.compile(r"\033[\[O][0-9;]*[A-Za-z~]|.", re.DOTALL)
NAMES = {
    **dict.fromkeys(("\033[C", "\033OC"), "right"),
    **dict.fromkeys(("\033[D", "\033OD"), "left"),
    **dict.fromkeys(("\033[A", "\033OA"), "up"),
    **dict.fromkeys(("\033[B", "\033OB"), "down"),
    **dict.fromkeys(("\033[H", "\033OH", "\033[1~"), "home"),
    **dict.fromkeys(("\033[F", "\033OF", "\033[4~"), "end"),
    **dict.fromkeys(("\r", "\n"), "enter"),
    **dict.fromkeys(("\x7f", "\b"), "backspace"),
    **dict.fromkeys(("\x04", "\033"), "q"),
}

if sys.platform == "win32":
    import msvcrt
    import time

    from gamestore.sequences import until

    SPECIAL = {"M": "right", "K": "left", "H": "up", "P": "down", "G": "home", "O": "end"}

    @contextmanager
    def single_keys() -> Iterator[None]:
        yield

    def pressed(seconds: float | None) -> tuple[str, ...]:
        deadline = time.monotonic() + (seconds or 0)

        def is_decided() -> bool:
            time.sleep(0.02)
            return msvcrt.kbhit() or time.monotonic() > deadline

        if seconds is not None and until(is_decided) and not msvcrt.kbhit():
            return ()
        key = msvcrt.getwch()
        if key == "\x03":
            raise KeyboardInterrupt
        return (SPECIAL.get(msvcrt.getwch(), ""),) if key in "\x00\xe0" else (NAMES.get(key, key),)

else:
    import os
    import select
    import termios
    import tty

    @contextmanager
    def single_keys() -> Iterator[None]:
        usual = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin, termios.TCSANOW)
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSADRAIN, usual)

    def pressed(seconds: float | None) -> tuple[str, ...]:
        """The keys that arrive first, or none if the time runs out."""
        readable, _, _ = select.select([sys.stdin], [], [], seconds)
        typed = (os.read(sys.stdin.fileno(), 1024).decode(errors="ignore") or "q") if readable else ""
        return tuple(map(lambda key: NAMES.get(key, key), KEY.findall(typed)))
