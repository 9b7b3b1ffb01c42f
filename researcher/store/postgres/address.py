"""Where the server is, and how it may be reached. The password goes to libpq and nowhere else."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict

from researcher.core.errors import Unreachable
from researcher.net.addresses import is_loopback
from researcher.net.certificates import named_roots

_DEFAULTS = {
    "application_name": "researcher",
    "client_encoding": "UTF8",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
}
_CONNECT_SECONDS = "5"


@dataclass(frozen=True, slots=True)
class Address:
    shown: str
    is_remote: bool
    tls: str  # libpq's `sslmode`
    options: dict[str, str] = field(repr=False)

    @classmethod
    def of(cls, url: str) -> "Address":
        try:
            given = {name: str(value) for name, value in conninfo_to_dict(url).items()}
        except (psycopg.Error, UnicodeError):  # its message may quote the password
            given = {}

        def said(name: str) -> str:
            return given.get(name) or os.environ.get(f"PG{name.upper()}", "")

        # An unescaped "@" or "/" in a password spills the rest of it into these.
        if not given or "@" in said("host") + said("dbname") or said("port").strip("0123456789,"):
            raise Unreachable(
                "RESEARCHER_DATABASE_URL can't be read. Write it as postgresql://USER@HOST/DATABASE, and put "
                "the password in ~/.pgpass, or percent-encode it."
            )
        hosts = [host for name in ("host", "hostaddr") for host in said(name).split(",") if host]
        is_remote = not all(map(_is_here, hosts)) if hosts else bool(said("service"))
        options = _DEFAULTS | {"connect_timeout": said("connect_timeout") or _CONNECT_SECONDS}
        if is_remote and not said("sslmode"):
            options |= {"sslmode": "verify-full", "gssencmode": "disable"}
            options |= {} if said("sslrootcert") else _trusted_roots()
        place = f"{next(iter(hosts), said('service') or 'localhost')}:{said('port') or 5432}"
        tls = said("sslmode") or options.get("sslmode", "prefer")
        return cls(f"{place}/{said('dbname') or said('user')}".rstrip("/"), is_remote, tls, options | given)

    def redacted(self, text: str) -> str:
        for secret in (
            self.options.get("password"),
            self.options.get("sslpassword"),
            os.getenv("PGPASSWORD"),
        ):
            text = text.replace(secret, "[password]") if secret else text
        return text


def _is_here(host: str) -> bool:
    return host.startswith("/") or is_loopback(f"//[{host}]" if ":" in host else f"//{host}")


def _trusted_roots() -> dict[str, str]:
    """libpq's own file if it is there, else the one that the environment names, else the public roots."""
    import certifi

    own = (
        Path(os.environ.get("APPDATA", ""), "postgresql") if os.name == "nt" else Path.home() / ".postgresql"
    )
    if (own / "root.crt").exists():
        return {}
    named = named_roots()
    return {"sslrootcert": named[1] if named else certifi.where()}
