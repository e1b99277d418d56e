"""The manual's Python runs, and prints what it shows."""

import doctest

import pytest

from tests.library.examples import ROOT, blocks


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_readmes_ten_lines_run(capsys):
    (source,) = blocks("README.md")
    exec(source, {})
    assert len(source.splitlines()) == 10 and capsys.readouterr().out.endswith(")\nTrue\n")


def test_the_python_page_prints_what_it_shows():
    assert all(block.startswith(">>> ") for block in blocks("docs/python.md"))
    result = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


@pytest.mark.parametrize(("language", "suffix"), [("python", "py"), ("toml", "toml")])
def test_the_tutorial_quotes_the_example_package(language, suffix):
    source = "".join(file.read_text() for file in (ROOT / "docs/examples/duel").glob(f"*.{suffix}"))
    quotes = blocks("docs/new-game.md", language)
    assert quotes and [quote for quote in quotes if quote not in source] == []
