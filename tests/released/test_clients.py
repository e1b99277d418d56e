"""A client written against the server of any release keeps working."""

import shutil

import pytest

from tests.console import Console
from tests.released import clients
from tests.released.frozen import RELEASE, SECOND, assert_kept, recorded
from tests.web.server.serving import Served

PROSE = ("description", "summary", "title")
UPPER_BOUNDS = ("maximum", "maxLength")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    copy = shutil.copyfile(RELEASE / "games.sqlite", tmp_path_factory.mktemp("released") / "games.db")
    with Served(copy) as served:
        yield served


@pytest.mark.parametrize("client", [clients.http, clients.websocket])
def test_a_client_sees_what_it_saw(client, server):
    assert_kept(client.__name__, client(server))


def test_commands_on_a_server_print_what_they_printed(server, tmp_path):
    assert_kept("remote_commands", clients.remote_commands(server, Console(tmp_path)))


def facts(part, path=()):
    """A document as (path, value) pairs, in which order means nothing and a union may gain members."""
    if isinstance(part, list):
        for item in part:
            yield from facts(item, (*path, item["name"]) if path[-1] == "parameters" else path)
    elif isinstance(part, dict):
        yield path, "an object"
        for key, item in part.items():
            if key not in PROSE or path[-1] == "properties":
                yield from facts(item, path if key == "anyOf" else (*path, key))
    else:
        yield path, part


@pytest.mark.parametrize("release", [RELEASE, SECOND], ids=lambda folder: folder.name)
def test_the_openapi_document_only_grows(server, release):
    document = recorded("openapi", release)
    released, today = set(facts(document)), set(facts(server.api("GET", "/openapi.json")))
    schemas = document["components"]["schemas"]
    requests = {name for name, schema in schemas.items() if schema.get("additionalProperties") is False}
    operations = {path[:3] for path, _ in released if path[:1] == ("paths",)}

    def is_demand(path, value):
        """Something that a request must have. These may go, and no new ones may come."""
        in_request = path[:2] == ("components", "schemas") and len(path) == 4 and path[2] in requests
        return path[-1:] == ("required",) and (in_request or (path[:3] in operations and value is True))

    def is_relaxed(path, value):
        if path[-1] in UPPER_BOUNDS:
            return dict(today).get(path, value) >= value
        return is_demand(path, value)

    assert requests and {fact for fact in released - today if not is_relaxed(*fact)} == set()
    assert {fact for fact in today - released if is_demand(*fact)} == set()
