import pytest

from gamestore.errors import GamestoreError, StoreError
from gamestore.store.sql.locations import url_of, without_secrets, written
from tests.console import Console


@pytest.mark.parametrize(
    "location",
    ["~/club.db", "sqlite:///~/club.db", "sqlite:///~/club.db?timeout=5", "sqlite:///file:~/club.db?uri=true"],
)
def test_a_tilde_is_the_home_folder_in_every_path(tmp_path, location):
    home, work = tmp_path / "home", tmp_path / "work"
    home.mkdir()
    work.mkdir()
    (home / "deck.txt").write_text(" ".join(map(str, range(1, 105))))
    console = Console(work)
    console.env |= {"HOME": str(home), "USERPROFILE": str(home), "GAMESTORE_DB": location}
    console.run("new", "take5", "--deck=~/deck.txt")
    console.run("export", "last", "-o", "~/scores.txt")
    console.run("audit", "--scores=~/scores.txt")
    console.run("backup", "~/copy.db")
    console.run("export", "last", "-o", "~draft.txt")
    assert {path.name for path in home.iterdir()} == {"deck.txt", "club.db", "scores.txt", "copy.db"}
    assert [path.name for path in work.iterdir()] == ["~draft.txt"]


def test_a_relative_url_opens_the_same_file_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert written(url_of("sqlite:///club.db")) == str(tmp_path / "club.db")


def test_only_the_secrets_are_left_out_of_a_url():
    url = url_of("postgres://ann:p%40ss@db.invalid/club?sslmode=require&password=x&sslpassword=y")
    assert written(without_secrets(url)) == "postgresql+psycopg://ann@db.invalid/club?sslmode=require"


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("postgresql://ann:p@secret@db.invalid/club", "write it as %40"),
        ("postgresql://ann:p@secret/x@db.invalid/club", "write it as %40"),
        ("host=db.invalid dbname=club password=secret", "named by a URL"),
        ("postgresql:/ann:secret@db.invalid/club", "named by a URL"),
        ("sqlite:///file::memory:?uri=true", "in memory"),
    ],
)
def test_a_location_that_would_be_misread_is_refused_without_its_password(location, cause):
    with pytest.raises(GamestoreError, match=cause) as raised:
        url_of(location)
    assert "secret" not in str(raised.value)


def test_memory_is_no_files_name_unless_the_first_release_made_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(GamestoreError, match="in memory"):
        url_of(":memory:")
    (tmp_path / ":memory:").touch()
    assert url_of(":memory:").database == str(tmp_path / ":memory:")


@pytest.mark.parametrize("location", ["", " "])
def test_an_empty_name_is_not_the_default_database(location):
    with pytest.raises(StoreError, match="name is empty"):
        url_of(location)
