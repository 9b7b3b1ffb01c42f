"""The terms that the user has added to the private ones, or exempted from them."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock

from researcher.core.errors import StoreError, UsageError
from researcher.core.settings import Settings
from researcher.knowledge.mentions.lookup_keys import name_words

_FILE = "terms.json"
_VERSION = 1


@dataclass(frozen=True, slots=True)
class UserTerms:
    private: tuple[str, ...] = ()
    exempt: tuple[str, ...] = ()


def user_terms(settings: Settings) -> UserTerms:
    """From the workspace's file and from the settings."""
    stored = _read(settings.home / _FILE)
    return UserTerms(stored.private + settings.private_terms, stored.exempt + settings.public_terms)


def change_terms(
    settings: Settings, add: Sequence[str], exempt: Sequence[str], forget: Sequence[str]
) -> None:
    """A term is on one list at most, so the latest word on it holds."""
    named = [name_words(term) for term in (*add, *exempt, *forget)]
    if not all(named):
        raise UsageError("a term needs a letter or a digit. Type it in quotes.")
    path = settings.home / _FILE
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_name(f".{_FILE}.lock"), mode=0o600):
            old = _read(path)
            for term in forget:
                if name_words(term) not in map(name_words, old.private + old.exempt):
                    raise UsageError(
                        f"{term!r} was not added or exempted with `research terms`. "
                        "To let a term from the documents leave, use --exempt."
                    )
            private, public = (
                [t for t in terms if name_words(t) not in named] for terms in (old.private, old.exempt)
            )
            _write(path, {"version": _VERSION, "private": [*private, *add], "exempt": [*public, *exempt]})
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}. Check the folder's permissions.") from None


def _read(path: Path) -> UserTerms:
    """A file that can't be read stops the query: guessing would let its terms out."""
    try:
        stored = json.loads(path.read_text("utf-8"))
        if stored["version"] > _VERSION:
            raise StoreError(
                f"{path} has format version {stored['version']}, and this release reads up to {_VERSION}. "
                "Upgrade researcher to open it."
            )
        return msgspec.convert(stored, UserTerms)
    except FileNotFoundError:
        return UserTerms()
    except (OSError, ValueError, TypeError, KeyError, msgspec.ValidationError) as error:
        raise StoreError(
            f"cannot read the private terms in {path}: {error}. "
            "Repair the file, or delete it and add them again."
        ) from None


def _write(path: Path, content: dict[str, object]) -> None:
    with tempfile.TemporaryDirectory(prefix=".terms-", dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(content, indent=2) + "\n", "utf-8")
        draft.replace(path)
