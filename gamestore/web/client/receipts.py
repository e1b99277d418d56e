"""A server's signed receipts, checked against the key that comes with them."""

from gamestore.core.journal import JOURNAL
from gamestore.errors import InputError, NotFoundError, ServerError
from gamestore.files.notes import Signer, parse_signer
from gamestore.files.signed_receipts import SignedReceipt, parse_signed
from gamestore.web.client.rest import Client
from gamestore.web.protocol.receipts import PublicKey, Signed


def signer_of(client: Client) -> Signer | None:
    """None for a server that signs nothing, such as an older one."""
    try:
        return parse_signer(client.get("/signer", PublicKey).signer)
    except NotFoundError:
        return None
    except InputError as error:
        raise client.strange() from error


def signed_receipt(client: Client, stream_id: str) -> tuple[SignedReceipt, Signer]:
    """For a game or the journal."""
    reply = client.get("/journal/receipt" if stream_id == JOURNAL else f"/games/{stream_id}/receipt", Signed)
    try:
        signed, signer = parse_signed(reply.note), parse_signer(reply.signer)
    except InputError as error:
        raise client.strange() from error
    if signed.receipt.id != stream_id or not signed.is_by(signer):
        raise ServerError("The server's signature is not valid for what was asked; tell its owner.")
    return signed, signer
