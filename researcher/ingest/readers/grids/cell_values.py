"""A cell's number as text. Its format says whether it is a figure or a date."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from researcher.ingest.readers.grids.number_formats import displayed

Format = Callable[[float, str], str]


def shown(number: float, code: str, written: Format = displayed, *, is_from_1904: bool = False) -> str:
    is_date, is_duration = _kind(code)
    if not is_date:
        return written(number, code)
    with suppress(OverflowError, ValueError):
        moment = from_excel(number, MAC_EPOCH if is_from_1904 else WINDOWS_EPOCH, timedelta=is_duration)
        return str(moment).removesuffix(" 00:00:00")
    return written(number, "General")


@lru_cache(maxsize=256)
def _kind(code: str) -> tuple[bool, bool]:
    return is_date_format(code), is_timedelta_format(code)
