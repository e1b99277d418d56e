"""The manual's Python. As a script, it writes each page's code into a folder, for mypy."""

import doctest
import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = ("README.md", "docs/python.md")


def blocks(page, language="python"):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def code_in(block):
    return "".join(example.source for example in doctest.DocTestParser().get_examples(block)) or block


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    for page in PAGES:
        (folder / f"{Path(page).stem.lower()}_page.py").write_text("".join(map(code_in, blocks(page))), "utf-8")
