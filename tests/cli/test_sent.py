import pytest

from researcher.core.errors import StoreError
from researcher.net.sent_log import SentLog


def test_an_empty_log_says_so(cli):
    result = cli("sent")
    assert (result.code, result.out) == (0, "") and "Nothing has left" in result.err


def test_the_latest_entries_are_shown_as_text(cli):
    for detail in ("first", "second", "third \x1b[31m"):
        SentLog(cli.home).add("search", "https://search.example", detail)
    assert [line["detail"][:5] for line in cli("sent", "--json", "-n", 2).lines] == ["secon", "third"]
    assert "search\thttps://search.example\tthird [31m" in cli("sent").out


def test_a_newer_log_is_refused_untouched(cli):
    log, newer = SentLog(cli.home), '{"version": 2}\n'
    log.path.parent.mkdir(parents=True)
    log.path.write_text(newer)
    result = cli("sent")
    assert result.code == 3 and "Upgrade" in result.err
    with pytest.raises(StoreError):
        log.add("search", "https://search.example", "kilns")
    assert log.path.read_text() == newer
