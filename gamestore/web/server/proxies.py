"""Who a request is really from, when a proxy that we trust has passed it on."""

import os
from ipaddress import IPv4Network, IPv6Network, ip_network
from itertools import filterfalse

from aiohttp import web
from more_itertools import filter_except, last

from gamestore.web.protocol.links import as_address


class Proxies:
    def __init__(self) -> None:
        allowed = os.environ.get("FORWARDED_ALLOW_IPS", "127.0.0.1,::1").replace("*", "0.0.0.0/0,::/0")
        networks = filter_except(ip_network, _items(allowed), ValueError)
        self._networks: tuple[IPv4Network | IPv6Network, ...] = tuple(map(ip_network, networks))

    def original(self, request: web.Request) -> web.Request:
        """Each proxy adds the address that it heard from, so the last that is not a proxy's is the client's."""
        peer = request.remote or ""
        if not self._is_trusted(peer):
            return request
        hops = tuple(map(_without_port, _items(",".join(request.headers.getall("x-forwarded-for", ()))))) or (peer,)
        is_secure = request.headers.get("x-forwarded-proto") in ("https", "wss")
        client = last(filterfalse(self._is_trusted, hops), hops[0])
        return request.clone(remote=client, scheme="https" if is_secure else "http")

    def _is_trusted(self, host: str) -> bool:
        address = as_address(host)
        return address is not None and any(map(lambda network: address in network, self._networks))


def _items(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _without_port(hop: str) -> str:
    return hop if as_address(hop) else hop.rsplit(":", 1)[0].strip("[]")
