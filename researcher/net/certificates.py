"""Whose certificates are trusted: the public roots, the system's, and any that the environment names."""

import os
import ssl
import sys
from functools import cache

from researcher.net.faults import Fault

_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")


def named_roots() -> tuple[str, str] | None:
    """The first of the usual variables that is set, and the file that it names."""
    return next(((name, os.environ[name]) for name in _VARIABLES if os.environ.get(name)), None)


def certificates(url: str) -> ssl.SSLContext:
    """Plain HTTP gets none, since they take longer to load than a loopback call."""
    secure = url.lower().startswith("https:")
    return _loaded(named_roots()) if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@cache
def _loaded(named: tuple[str, str] | None) -> ssl.SSLContext:
    import certifi
    import truststore

    # On Linux the system's roots are files that OpenSSL finds by itself.
    on_linux = sys.platform == "linux"
    context = ssl.create_default_context() if on_linux else truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    if named:
        variable, path = named
        try:
            context.load_verify_locations(path)
        except OSError:
            raise Fault(
                "refused",
                f"cannot be verified, as {variable} names no readable file of PEM certificates ({path})",
                fix=f"Correct {variable}, or unset it.",
            ) from None
    return context
