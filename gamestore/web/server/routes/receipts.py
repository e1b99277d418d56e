"""Signed receipts, and the public key that checks them."""

from collections.abc import Callable

from sqlalchemy import Connection

from gamestore.errors import NotFoundError
from gamestore.files.signed_receipts import SignedReceipt
from gamestore.store import signing
from gamestore.web.protocol.receipts import PublicKey, Signed
from gamestore.web.server.routes.routing import Call, Operation


async def public_key(call: Call) -> PublicKey:
    """The key that checks this database's signed receipts."""
    signer = await call.live_games.query(signing.signer)
    if signer is None:
        raise NotFoundError("This server has no signing key, since its database could not be written when it started.")
    return PublicKey(str(signer))


async def journal_receipt(call: Call) -> Signed:
    """A signed note for the journal's head."""
    return await _signed(call, signing.signed_head)


async def game_receipt(call: Call) -> Signed:
    """A signed note for an ended game, with its place in the journal."""
    live_games, live_game = call.live_games, await call.live_games.find(call.game)
    game = (await live_games.reading.run(live_games.writer.catch_up, live_game.stream)).after
    return await _signed(call, lambda connection: signing.signed_game(connection, game))


async def _signed(call: Call, sign: Callable[[Connection], SignedReceipt]) -> Signed:
    key = await public_key(call)
    return Signed(str(await call.live_games.query(sign)), key.signer)


OPERATIONS = (
    Operation("GET", "/signer", public_key, PublicKey),
    Operation("GET", "/journal/receipt", journal_receipt, Signed, cost=1),
    Operation("GET", "/games/{game}/receipt", game_receipt, Signed, cost=1),
)
