"""Taking a league out of a server, and putting logs and leagues in. Both need the key."""

from functools import partial
from typing import Annotated

from aiohttp.web import Response
from msgspec import Meta

from gamestore.history.importing import Added, File, import_files
from gamestore.league.league_file import league_bytes
from gamestore.league.merging import Merged
from gamestore.league.proving import logs_of, proof_of
from gamestore.store.writer import Writer
from gamestore.web.protocol.messages import IMPORTS, Request, Short
from gamestore.web.server.routes.keys import SERVER_KEY, check_key
from gamestore.web.server.routes.readings import in_a_worker
from gamestore.web.server.routes.routing import UNCACHED, Call, Operation


class LeagueQuery(Request, frozen=True):
    league: Short


class Upload(Request, frozen=True):
    files: Annotated[tuple[File, ...], Meta(min_length=1)]


async def export_league(call: Call, query: LeagueQuery) -> Response:
    """A league in one file. It needs the key, since it holds the logs of unlisted games."""
    check_key(call, "exporting a league")
    content = await in_a_worker(call.live_games, call.client, "transfer", partial(_league_file, query.league))
    download = {"content-disposition": 'attachment; filename="league.jsonl"', "content-type": "application/jsonl"}
    return Response(body=content, headers=UNCACHED | download)


async def upload(call: Call, given: Upload) -> tuple[Added | Merged, ...]:
    """Import logs and league files, together or not at all. Each file's `content` is in Base64."""
    return await in_a_worker(call.live_games, call.client, "transfer", partial(import_files, given.files))


def _league_file(league: str, writer: Writer) -> bytes:
    proof = proof_of(writer, league)
    return b"".join(league_bytes(proof, logs_of(writer, proof)))


OPERATIONS = (
    Operation("GET", "/season/export", export_league, None, LeagueQuery, SERVER_KEY, cost=49),
    Operation(
        "POST",
        IMPORTS,
        upload,
        tuple[Added | Merged, ...],
        Upload,
        SERVER_KEY,
        cost=49,
        admit_upload=partial(check_key, what="importing"),
    ),
)
