"""What users stored with release 3225496 opens whole, and what they wrote against it keeps working."""

import runpy

from gamestore.contract import check_game
from tests.console import Console
from tests.library.test_interface import interface
from tests.released import leagues_and_tables, pickles
from tests.released.frozen import SECOND, assert_kept
from tests.released.leagues_and_tables import KEY
from tests.web.server.serving import Served


def assert_receipts_hold(command):
    assert command.json("audit", "--receipts", SECOND / "receipts.txt")["ok"]


def test_no_rating_moves_with_the_upgrade_or_a_reindex(second_command):
    assert_kept("tables_of_players", leagues_and_tables.tables_of_players(second_command), SECOND)
    assert_receipts_hold(second_command)
    second_command.run("reindex")
    assert_kept("tables_of_players", leagues_and_tables.tables_of_players(second_command), SECOND)
    assert_receipts_hold(second_command)


def test_its_results_can_still_be_corrected(second_command):
    assert_kept("correcting", leagues_and_tables.correcting(second_command), SECOND)
    assert_receipts_hold(second_command)


def test_its_open_sheet_and_running_table_go_on(second_command):
    with Served(second_command.env["GAMESTORE_DB"], "--key", KEY, "--rate", 100_000) as server:
        assert_kept("open_sheet_and_running_table", leagues_and_tables.open_sheet_and_running_table(server), SECOND)
    assert_receipts_hold(second_command)


def test_its_logs_import_and_export_unchanged(tmp_path):
    command = Console(tmp_path)
    for file in sorted((SECOND / "logs").iterdir()):
        command.run("import", file)
        assert command.run("export", file.stem, "--format", "log").stdout_bytes == file.read_bytes()
    assert len(command.json("audit")["games"]) == 3


def test_its_pickles_play_on():
    assert_kept("pickles", pickles.played_on(SECOND), SECOND)


def test_its_python_names_are_all_there():
    """A function may have gained parameters after the ones that it had."""
    today = interface()
    for line in (SECOND / "interface.txt").read_text().splitlines():
        start, _, result = line.partition(") -> ")
        assert line in today or any(one.startswith(f"{start}, ") and one.endswith(result) for one in today), line


def test_a_plugin_that_was_written_for_it_keeps_the_contract():
    check_game(runpy.run_path(str(SECOND / "plugin.txt"))["DUEL"])
