import os
import stat

import pytest

from researcher.core.errors import Refused
from researcher.core.workspace import load_settings
from researcher.net.addresses import is_loopback, is_public
from researcher.net.door import Door
from researcher.net.quiet import silence_libraries
from researcher.net.sent_log import SentLog


@pytest.mark.parametrize("purpose", ["search", "page", "download", "tool", "model"])
def test_offline_refuses_and_logs_nothing(tmp_path, purpose):
    door = Door(load_settings(tmp_path, offline=True, allow_remote_model=True))
    with pytest.raises(Refused, match="--offline"):
        door.permit(purpose, "https://far.example")
    door.permit("model", "http://localhost:11434")
    assert list(tmp_path.iterdir()) == []


def test_the_log_is_private_and_holds_no_secret(tmp_path):
    door = Door(load_settings(tmp_path, tavily_api_key="tvly-secret", allow_remote_model=True))
    door.permit("model", "https://me:password@far.example/v1", "tvly-secret\nsecond line")
    log = SentLog(tmp_path)
    assert [(e.destination, e.detail) for e in log] == [("https://far.example/v1", "[key]\nsecond line")]
    assert [stat.S_IMODE(path.stat().st_mode) for path in (log.path, log.path.parent)] == [0o600, 0o700]


def test_a_line_cut_short_spoils_no_other(tmp_path):
    log = SentLog(tmp_path)
    log.add("search", "here", "one")
    log.path.write_bytes(log.path.read_bytes() + b'{"version": 1, "at')
    log.add("search", "here", "two")
    assert [entry.detail for entry in log] == ["one", "two"]


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.0.9", "100.64.0.1"),
        *("224.0.0.1", "::1", "::", "fe80::1", "fd00::1", "fec0::1", "ff02::1", "::ffff:10.0.0.1"),
        *("::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_an_address_that_is_not_public(address):
    assert not is_public(address)


def test_public_addresses():
    assert all(map(is_public, ["93.184.215.14", "2606:2800:21f::1", "64:ff9b::5db8:d70e"]))


def test_loopback_is_told_by_the_host_alone():
    assert all(map(is_loopback, ["http://localhost:1", "http://127.8.0.1", "http://[::1]:1/v1"]))
    lookalikes = ["http://localhost.far.example", "http://127.0.0.1@far.example", "http://[", "localhost"]
    assert not any(map(is_loopback, lookalikes))


def test_tracing_variables_are_removed(monkeypatch):
    tracing = ["LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"]
    monkeypatch.setattr(os, "environ", dict.fromkeys(tracing, "true"))
    silence_libraries()
    assert not os.environ.keys() & tracing
    assert os.environ["ORT_DISABLE_TELEMETRY"] == os.environ["HF_HUB_DISABLE_TELEMETRY"] == "1"
