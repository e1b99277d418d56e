"""This machine's address on its own network, for links that friends can open."""

from ipaddress import IPv4Address, IPv4Network
from itertools import chain

import ifaddr

HOME_NETWORK = IPv4Network("192.168.0.0/16")
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "bridge", "utun", "tun", "vethernet", "virtualbox")


def network_address() -> str | None:
    """The likeliest of the IPv4 addresses: that of a real adapter, on a home network."""
    ranked = sorted(chain.from_iterable(map(_candidates, ifaddr.get_adapters())))
    return str(ranked[0][-1]) if ranked else None


def _candidates(adapter: ifaddr.Adapter) -> tuple[tuple[bool, bool, IPv4Address], ...]:
    addresses = map(lambda given: IPv4Address(given.ip), filter(lambda given: given.is_IPv4, adapter.ips))
    usable = filter(lambda address: not (address.is_loopback or address.is_link_local), addresses)
    is_virtual = adapter.nice_name.lower().startswith(VIRTUAL)
    return tuple(map(lambda address: (is_virtual, address not in HOME_NETWORK, address), usable))
