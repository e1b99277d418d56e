"""Asking a server to sign the game that was just played, and keeping its answer."""

from msgspec import Struct

from gamestore.core.receipts import Receipt, receipt
from gamestore.errors import DamagedError, GamestoreError, InputError, NotFoundError, StoreError
from gamestore.files import kept_receipts
from gamestore.game import Lines
from gamestore.play.audit import AuditedLog
from gamestore.text import printable
from gamestore.web.client.receipts import signed_receipt
from gamestore.web.client.rest import Client, UnreachableError, retrying

RETRY_SECONDS = 10
CHANGED = (
    "This server's key has changed from {} to {}. "
    "It has another database, or it is not the same server; ask its owner which."
)


class Kept(Struct, frozen=True):
    saved: Lines = ()
    warnings: Lines = ()


def keep_receipt(client: Client, log: AuditedLog) -> Kept:
    """A game is not lost for want of a folder."""
    try:
        return _keep(client, receipt(log.stream))
    except (OSError, InputError) as error:
        return Kept(warnings=(printable(f"The receipt could not be saved, so copy it from here: {error}"),))


def _keep(client: Client, played: Receipt) -> Kept:
    folder = kept_receipts.folder_for(client.url)
    known = kept_receipts.known_signer(folder)
    try:
        signed, signer = retrying(
            lambda: signed_receipt(Client(client.url), played.id), (UnreachableError, StoreError), RETRY_SECONDS
        )
    except GamestoreError as error:
        path = kept_receipts.keep(folder, played.id, f"{played}\n")
        is_older = isinstance(error, NotFoundError) and not known
        warnings = () if is_older else (f"The server did not sign the receipt: {error}",)
        return Kept((printable(f"The receipt is saved, unsigned, in {path}"),), warnings)
    path = kept_receipts.keep(folder, played.id, f"# {signer}\n{signed}")
    if signed.receipt != played:
        kept_receipts.keep(folder, played.id, f"{played}\n")
        raise DamagedError(printable(f"The server signed another game than the one you played; both are in {path}."))
    if known != str(signer):
        kept_receipts.remember_signer(folder, str(signer))
    warnings = (printable(CHANGED.format(known, signer)),) if known not in ("", str(signer)) else ()
    return Kept((printable(f"The signed receipt is saved in {path}"),), warnings)
