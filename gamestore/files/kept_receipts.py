"""The receipts that a player keeps: a folder for each server, with its public key and a file for each game."""

import re
from pathlib import Path

from platformdirs import user_data_path

from gamestore.files.writing import write

NOT_IN_A_NAME = re.compile(r"[^a-z0-9.-]+")
SIGNER = "signer"


def folder_for(server: str) -> Path:
    name = NOT_IN_A_NAME.sub("_", server.lower().partition("://")[2].rpartition("@")[2]).strip("._")[:200]
    return user_data_path("gamestore", appauthor=False) / "receipts" / name


def known_signer(folder: Path) -> str:
    return _text_of(folder / SIGNER).strip()


def remember_signer(folder: Path, signer: str) -> None:
    write(folder / SIGNER, f"{signer}\n".encode())


def keep(folder: Path, game_id: str, receipt: str) -> Path:
    """One that differs is added, since the two together are evidence. Its name gives away an unlisted game."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"{game_id}.txt"
    kept = _text_of(path)
    if receipt not in kept:
        write(path, (kept + receipt).encode())
    return path


def _text_of(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.exists() else ""
