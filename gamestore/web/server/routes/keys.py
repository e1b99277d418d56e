"""The server's key. Without one, only the server's own machine may do what needs it."""

import secrets

from gamestore.errors import DeniedError
from gamestore.web.protocol.links import digest, is_loopback
from gamestore.web.server.routes.routing import Call

SERVER_KEY = "The server's key, if it has one."  # as the OpenAPI page describes it


def check_key(call: Call, what: str) -> None:
    """`what` is as in `creating games`."""
    key = call.settings.key
    if key is None and not is_loopback(call.client):  # through a proxy that the server was not told of
        raise DeniedError(f"This server has no key, so {what} is only for its own machine; start it with --key.")
    if key is not None and not secrets.compare_digest(digest(call.token or ""), digest(key)):
        raise DeniedError(f"This server needs its key for {what}; give it with --key.")
