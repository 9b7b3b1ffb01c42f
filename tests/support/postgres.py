"""A real Postgres with pgvector, a real PgBouncer, and a slow or breakable wire to them, all on loopback."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from tests.support.serving import until

PEOPLE = ("ana", "ben", "cleo", "olga")  # only ana may make collections
HOST = "db.test"  # the name in its certificate
_AS_NOBODY = {"user": "nobody"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}  # it refuses root


def password_of(person):
    return f"pw-of-{person}-7f3a"


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def _write(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    path.chmod(0o600)
    if _AS_NOBODY:
        shutil.chown(path, "nobody")


class Postgres:
    def __init__(self, programs, **settings):
        import trustme

        self.folder, self.port = Path(tempfile.mkdtemp(prefix="postgres-")), _free_port()
        self._programs, self._names, data = Path(programs), count(), self.folder / "data"
        self._settings = {"port": self.port, "listen_addresses": "127.0.0.1", "ssl": "on", "fsync": "off"}
        self._settings |= {"unix_socket_directories": self.folder} | settings
        if _AS_NOBODY:
            shutil.chown(self.folder, "nobody")
        initdb = [self._programs / "initdb", data, "-U", "admin", "-E", "UTF8", "--no-locale", "--no-sync"]
        options = ["--auth-local=trust", "--auth-host=scram-sha-256"]
        subprocess.run([*initdb, *options], check=True, capture_output=True, cwd=self.folder, **_AS_NOBODY)
        (authority := trustme.CA()).cert_pem.write_to_path(self.folder / "authority.pem")
        issued = authority.issue_cert(HOST)
        _write(data / "server.crt", issued.cert_chain_pems[0].bytes())
        _write(data / "server.key", issued.private_key_pem.bytes())
        self.start()
        for person in PEOPLE:
            self.sql(f"CREATE ROLE {person} LOGIN PASSWORD '{password_of(person)}'")
        self.sql("CREATE EXTENSION vector", "template1")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)

    def start(self):
        import psycopg

        options = [f"--{name}={value}" for name, value in self._settings.items()]
        command = [self._programs / "postgres", "-D", self.folder / "data", *options]
        with (self.folder / "log").open("ab") as log:
            self._process = subprocess.Popen(command, stderr=log, cwd=self.folder, **_AS_NOBODY)

        def answers():
            assert self._process.poll() is None, (self.folder / "log").read_text()
            with suppress(psycopg.OperationalError):
                return self.sql("SELECT 1")

        until(answers)

    def stop(self, how=signal.SIGINT):
        self._process.send_signal(how)
        self._process.wait()

    def sql(self, statement, database="postgres"):
        """As its administrator."""
        import psycopg

        place = {"host": str(self.folder), "port": self.port, "dbname": database, "user": "admin"}
        with psycopg.connect(autocommit=True, **place) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def new_database(self):
        self.sql(f"CREATE DATABASE {(name := f'team{next(self._names)}')}")
        self.sql(f"GRANT CREATE ON DATABASE {name} TO ana")
        return Database(self, name)


class Database:
    def __init__(self, server, name):
        self.server, self.name = server, name

    def url(self, person, port=None, host="127.0.0.1"):
        return f"postgresql://{person}:{password_of(person)}@{host}:{port or self.server.port}/{self.name}"

    def remote_url(self, person, host=HOST):
        """By its spelling it is elsewhere, though no name is looked up and nothing leaves loopback."""
        return f"{self.url(person, host=host)}?hostaddr=127.0.0.1"

    def sql(self, statement):
        return self.server.sql(statement, self.name)


class Wire:
    """Passes bytes on to a port, each way after half of `delay`, and counts the round trips."""

    def __init__(self, port, delay=0.0):
        self._target, self._delay, self._open = port, delay, []
        self.trips, self.cut_at = 0, None  # it drops the connection that sends bytes which `cut_at` holds for
        self._loop = asyncio.new_event_loop()
        self._server = self._loop.run_until_complete(asyncio.start_server(self._join, "127.0.0.1", 0))
        self.port = self._server.sockets[0].getsockname()[1]

    def __enter__(self):
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        for end in (self._server, *self._open):
            self._loop.call_soon_threadsafe(end.close)

    async def _join(self, from_client, to_client):
        with suppress(OSError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target)
            self._open += [to_client, to_server]
            turn = [None]
            await asyncio.gather(
                self._pass(from_client, to_server, turn, to_client), self._pass(from_server, to_client, turn)
            )
        to_client.close()

    async def _pass(self, source, target, turn, client=None):
        waiting = asyncio.Queue()

        async def deliver():
            while (item := await waiting.get())[1]:
                await asyncio.sleep(item[0] - time.monotonic())
                target.write(item[1])
            target.close()

        delivering = asyncio.create_task(deliver())
        with suppress(OSError):
            while data := await source.read(1 << 20):
                self.trips += bool(client and turn[0] is not source)
                turn[0] = source
                waiting.put_nowait((time.monotonic() + self._delay / 2, data))
                if client and self.cut_at and self.cut_at(data):
                    client.close()  # the server gets it, and its reply is lost
        waiting.put_nowait((0, b""))
        await delivering


@pytest.fixture(scope="session")
def postgres():
    if not (programs := os.environ.get("TEST_POSTGRES")):
        pytest.skip("needs Postgres with pgvector: set TEST_POSTGRES to its bin folder, as .ci/run does")
    with Postgres(programs) as server:
        yield server


@pytest.fixture
def database(postgres):
    made = postgres.new_database()
    yield made
    postgres.sql(f"DROP DATABASE {made.name} WITH (FORCE)")


@pytest.fixture(scope="session")
def pooler(postgres):
    """The port of a PgBouncer in transaction mode, which resets a connection after every transaction."""
    if not (program := os.environ.get("TEST_PGBOUNCER")):
        pytest.skip("needs PgBouncer: set TEST_PGBOUNCER to its path, as .ci/run does")
    port, folder = _free_port(), postgres.folder
    _write(folder / "users", "".join(f'"{person}" "{password_of(person)}"\n' for person in PEOPLE))
    _write(
        folder / "pooler.ini",
        f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
        f"listen_port = {port}\nunix_socket_dir =\nauth_type = scram-sha-256\nauth_file = {folder}/users\n"
        "pool_mode = transaction\nserver_reset_query_always = 1\nserver_round_robin = 1\n",
    )
    process = subprocess.Popen([program, "-q", folder / "pooler.ini"], cwd=folder, **_AS_NOBODY)

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    until(listens)
    yield port
    process.kill()
    process.wait()
