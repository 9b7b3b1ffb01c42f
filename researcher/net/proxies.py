"""The proxy for an address, from the environment or the system's settings."""

import urllib.request
from urllib.parse import urlsplit

from researcher.net.addresses import is_loopback
from researcher.net.faults import unusable_proxy

# With socks5h the proxy looks names up, which httpx has it do under either spelling.
_SCHEMES = {"": "http", "http": "http", "https": "https"} | dict.fromkeys(
    ("socks", "socks5", "socks5h"), "socks5h"
)


def proxy_for(url: str, chosen: str | None = None) -> str | None:
    """`chosen` is one that was set for this service alone. This machine is never reached through one."""
    if is_loopback(url):
        return None
    parts, proxies = urlsplit(url), urllib.request.getproxies()
    proxy = chosen or proxies.get(parts.scheme) or proxies.get("all")
    hosts = parts.hostname or "", parts.netloc.rpartition("@")[2]
    if not proxy or (not chosen and any(map(urllib.request.proxy_bypass, hosts))):
        return None
    scheme, _, address = proxy.rpartition("://")
    if scheme.lower() not in _SCHEMES:
        raise unusable_proxy(scheme)
    return f"{_SCHEMES[scheme.lower()]}://{address}"
