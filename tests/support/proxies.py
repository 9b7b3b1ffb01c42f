"""A proxy on loopback that speaks SOCKS5 and HTTP CONNECT, and takes every name for 127.0.0.1."""

import select
import socket
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer


class _Tunnel(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        with suppress(OSError):
            host, port, granted = self._socks() if self.rfile.read(1) == b"\5" else self._connect()
            self.server.asked.append(host)
            if port not in self.server.ports:
                return
            with socket.create_connection(("127.0.0.1", port)) as far:
                self.wfile.write(granted)
                other = {far: self.connection, self.connection: far}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    def _socks(self):
        read = self.rfile.read
        read(read(1)[0])
        self.wfile.write(b"\5\0")
        host = read(read(1)[0]).decode() if read(4)[3] == 3 else socket.inet_ntoa(read(4))
        return host, int.from_bytes(read(2)), b"\5\0\0\1" + bytes(6)

    def _connect(self):
        host, _, port = self.rfile.readline().split()[1].decode().rpartition(":")
        while self.rfile.readline().strip():
            pass
        return host, int(port), b"HTTP/1.1 200 OK\r\n\r\n"


class Proxy(ThreadingTCPServer):
    """It connects to `servers` alone. `asked` has each host that it was asked for."""

    daemon_threads = True

    def __init__(self, *servers):
        super().__init__(("127.0.0.1", 0), _Tunnel)
        self.ports = [int(server.host.rpartition(":")[2]) for server in servers]
        self.asked, self.host = [], f"127.0.0.1:{self.server_address[1]}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
