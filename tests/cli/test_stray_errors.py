"""What the command says when the system fails it in a place that no subcommand watches."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import COMMAND


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_one_sentence(tmp_path):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([COMMAND, "--db", tmp_path / "games.db", "list"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert done.stderr == b"Error: The output cannot be written (No space left on device); any game is saved.\n"


def test_a_failing_file_is_named_and_not_blamed_on_the_output(tmp_path):
    program = "from gamestore.cli import main; main.gamestore = lambda **_: open('gone.txt'); main.run()"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == "Error: gone.txt cannot be used (No such file or directory); any game is saved.\n"
