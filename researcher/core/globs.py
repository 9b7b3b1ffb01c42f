"""The globs of `--in` and `--exclude`."""

from collections.abc import Iterable
from fnmatch import fnmatchcase


def matches(file: str, globs: Iterable[str]) -> bool:
    """Whether one names the file or a folder above it, from any depth and in any letter case."""
    path = f"/{file.casefold()}/"
    cleaned = (glob.casefold().removeprefix("./").strip("/") for glob in globs)
    return any(f"/{glob}/" in path or fnmatchcase(path, f"*/{glob.replace('**/', '')}/*") for glob in cleaned)
