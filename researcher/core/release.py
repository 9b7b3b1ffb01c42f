"""A stamp for what is stored and could be worked out again."""

import zlib
from functools import cache
from pathlib import Path


@cache
def release_stamp() -> int:
    """It differs after any change to the code or the weights."""
    files = sorted(Path(__file__).parent.parent.rglob("*"))
    return zlib.crc32(
        b"".join(file.read_bytes() for file in files if file.suffix in (".py", ".json", ".npz", ".toml"))
    )
