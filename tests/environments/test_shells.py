"""Pressing Tab in real shells."""

import os
import shutil
from pathlib import Path

import pexpect
import pytest

from tests.console import Console
from tests.support import COMMAND

pytestmark = pytest.mark.environment

NAMES = {
    "fri": "friday night",
    "ann": "ann's game",
    "cos": 'costs $5 & "more"!',
    "sta": "star * (a,b); `x` \\",
    "żó": "żółw",
}
SHELLS = {
    "bash": (["--norc"], 'eval "$(gamestore completion bash)"'),
    "zsh": (["-f"], 'autoload -U compinit; compinit -u -D; eval "$(gamestore completion zsh)"'),
}


@pytest.mark.parametrize(("shell", "quote"), [("bash", ""), ("bash", "'"), ("bash", '"'), ("zsh", "")])
def test_a_completed_name_reaches_the_command_as_it_is(cli, shell, quote, unavailable):
    program = shutil.which(shell) or unavailable(f"no {shell}")
    options, set_up = SHELLS[shell]
    path = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
    env = cli.env | {"PATH": path, "HOME": str(cli.folder), "LC_ALL": "C.UTF-8", "TERM": "xterm"}
    for name in NAMES.values():
        Console(cli.folder).run("new", "take5", "--name", name)
    with pexpect.spawn(program, options, cwd=cli.folder, env=env, encoding="utf-8", timeout=60) as terminal:
        terminal.sendline(f"{set_up}; echo ready$((1 + 1))")
        terminal.expect("ready2")
        for start, name in NAMES.items():
            # After Tab, Ctrl-A puts another command in front of the line.
            terminal.send(f"gamestore show {quote}{start}\t\x01printf '<%s>' \r")
            terminal.expect(r"<gamestore><show>(.*)>")
            assert terminal.match[1] == f"<{name}"


def test_tab_makes_no_database(tmp_path):
    console = Console(tmp_path)
    console.env |= {"_GAMESTORE_COMPLETE": "bash_complete", "COMP_WORDS": "gamestore show f", "COMP_CWORD": "2"}
    assert console.run().stdout.strip() == "" and list(tmp_path.iterdir()) == []
