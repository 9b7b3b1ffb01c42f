"""Fetched pages as timestamped Markdown in web_cache/, for people to read."""

import hashlib
import json
import os
import re
import tempfile
from datetime import datetime
from pathlib import Path

from researcher.core.errors import StoreError
from researcher.language.words import fold
from researcher.web.page_texts import Page

_VERSION = 1
_NAME = re.compile(r"\d{8}T\d{6}Z-.*\.md")
# What would make a viewer show a link, load an image or run HTML.
_ACTIVE_MARKS = re.compile(r"[\\\[<]")


def write_page(folder: Path, page: Page, query: str, retrieved: datetime) -> Path:
    words = re.findall("[a-z0-9]+", fold(page.title))
    digest = hashlib.sha256(json.dumps([page.url, query]).encode()).hexdigest()[:8]
    path = folder / f"{retrieved:%Y%m%dT%H%M%SZ}-{'-'.join(words)[:60] or 'page'}-{digest}.md"
    facts = {"version": _VERSION, "url": page.url, "retrieved_at": retrieved.isoformat(), "query": query}
    head = "".join(f"{name}: {json.dumps(value)}\n" for name, value in facts.items())
    body = _ACTIVE_MARKS.sub(r"\\\g<0>", f"# {page.title}\n\n{page.text}\n")
    try:
        descriptor, scratch = tempfile.mkstemp(dir=folder, prefix=".")  # readable by the owner alone
        with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace") as file:
            file.write(f"---\n{head}---\n\n{body}")
        return Path(scratch).replace(path)
    except OSError as error:
        raise StoreError(
            f"cannot write to {folder}: {error.strerror}. Check the disk's free space and its permissions."
        ) from None


def page_files(folder: Path) -> list[Path]:
    """Oldest first. Other files in the folder are not ours."""
    return sorted(path for path in folder.iterdir() if _NAME.fullmatch(path.name))
