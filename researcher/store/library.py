"""One call's view of the workspace's collections, and which of them a path or a question goes to."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path

from researcher.core.call import current_call
from researcher.core.errors import UsageError
from researcher.core.settings import Settings
from researcher.store.collection import Collection
from researcher.store.interface import Store

_NAME = re.compile(r"\w[\w .+&@-]{0,79}(?<![ .])")


class Library:
    """Make one for each call: it opens each collection once, and doesn't see what changes after that."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._open: dict[str, Collection] = {}
        self._names: list[str] | None = None

    def fresh(self) -> "Library":
        return Library(self._store, self._settings)

    def names(self) -> list[str]:
        if self._names is None:
            self._names = sorted(filter(_NAME.fullmatch, self._store.names()))
        return self._names

    def own(self) -> list[Collection]:
        """All of the user's, those kept apart too."""
        return [self._at(name) for name in self.names()]

    def open(self, name: str) -> Collection:
        names = self.names()
        if name in names:
            return self._at(name)
        if near := difflib.get_close_matches(name, names, 1):
            hint = f"Did you mean {near[0]}?"
        else:
            hint = "`research list` shows them all." if names else "Make one with `index FOLDER`."
        raise UsageError(f"there is no collection named {name}. {hint}")

    def create(self, name: str) -> Collection:
        """Or open it, if it is there."""
        if not _NAME.fullmatch(name):
            raise UsageError(
                f"{name!r} can't name a collection. Use up to 80 letters, digits, dots, dashes and spaces."
            )
        return self._at(name)

    def has_web_cache(self) -> bool:
        return self._store.has_web_cache()

    def web_cache(self) -> Collection:
        return Collection(self._store.web_cache())

    def for_question(self, names: Sequence[str] = ()) -> list[Collection]:
        if chosen := names or list(filter(None, [self._settings.collection])):
            return [self.open(name) for name in dict.fromkeys(chosen)]
        return self.holding(current_call().here) or [each for each in self.own() if not each.apart]

    def holding(self, path: Path) -> list[Collection]:
        """Those with the innermost indexed folder that `path` is in."""
        depths = {
            each: max((len(root.parts) for root in each.roots if path.is_relative_to(root)), default=0)
            for each in self.own()
        }
        deepest = max(depths.values(), default=0)
        return [each for each, depth in depths.items() if depth == deepest > 0]

    def barred_to(self, collection: Collection) -> list[Path]:
        """The folders that it never takes in: our own stores, and what another collection keeps apart."""
        apart = [root for each in self.own() if each.apart and each is not collection for root in each.roots]
        return [*(self._settings.home / name for name in ("collections", "web_cache", "history")), *apart]

    def name_for(self, folder: Path, reserved: Sequence[str] = ()) -> str:
        """An unused name: the folder's, with its parents' in front as needed."""
        taken = {name.casefold() for name in [*self.names(), *reserved]}
        parts = [word for part in folder.parts if (word := re.sub(r"\W+", "-", part).strip("-")[:36])]
        names = ["-".join(parts[-count:]) or "documents" for count in (1, 2)]
        names += [f"{names[-1]}-{number}" for number in range(2, len(taken) + 3)]
        return next(name for name in names if name.casefold() not in taken)

    def delete(self, collection: Collection) -> None:
        self._store.delete(collection.name)

    def _at(self, name: str) -> Collection:
        return self._open.get(name) or self._open.setdefault(name, Collection(self._store.open(name)))
