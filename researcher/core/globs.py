"""The globs of `--in` and `--exclude`."""

from collections.abc import Iterable
from fnmatch import fnmatchcase


def matches(file: str, globs: Iterable[str]) -> bool:
    """Whether one names the file or a folder above it: from any depth, in any case, with either slash."""
    path = f"/{_plain(file)}/"
    return any(
        f"/{glob}/" in path or fnmatchcase(path, f"*/{glob.replace('**/', '')}/*")
        for glob in map(_plain, globs)
    )


def _plain(path: str) -> str:
    parts = path.casefold().replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", "."))
