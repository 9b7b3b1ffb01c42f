"""The workspace's collections, and which of them a path or a question goes to."""

import difflib
import re
import shutil
import threading
from collections.abc import Sequence
from pathlib import Path

from researcher.core.errors import UsageError
from researcher.core.settings import Settings
from researcher.store.collection import DATABASE_FILE, Collection

_NAME = re.compile(r"\w[\w .+&@-]{0,79}(?<![ .])")
# Hidden, so that indexing web_cache/ by hand never walks into it.
_WEB_FOLDER = Path("web_cache", ".index", "web")


class Library:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._folder = settings.home / "collections"
        self._open: dict[Path, Collection] = {}
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        databases = self._folder.glob(f"*/{DATABASE_FILE}")
        return sorted(path.parent.name for path in databases if _NAME.fullmatch(path.parent.name))

    def own(self) -> list[Collection]:
        """All of the user's, those kept apart too."""
        return [self._at(self._folder / name) for name in self.names()]

    def open(self, name: str) -> Collection:
        names = self.names()
        if name in names:
            return self._at(self._folder / name)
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
        return self._at(self._folder / name)

    def web(self) -> Collection:
        return self._at(self._settings.home / _WEB_FOLDER)

    def for_question(self, names: Sequence[str] = ()) -> list[Collection]:
        if chosen := names or list(filter(None, [self._settings.collection])):
            return [self.open(name) for name in dict.fromkeys(chosen)]
        return self.holding(Path.cwd()) or [each for each in self.own() if not each.apart]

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
        with self._lock:
            self._open.pop(collection.folder, None)
            collection.db.close()
            # Renamed first, so that an interruption never leaves half a collection under its name.
            doomed = collection.folder.with_name(f".deleted-{collection.name}")
            for leftover in doomed.parent.glob(".deleted-*"):
                shutil.rmtree(leftover, ignore_errors=True)
            shutil.rmtree(collection.folder.rename(doomed))

    def close(self) -> None:
        with self._lock:
            while self._open:
                self._open.popitem()[1].db.close()

    def _at(self, folder: Path) -> Collection:
        with self._lock:
            # Another process may have removed it, and made a new one under the same name.
            if folder not in self._open or self._open[folder].db.replaced:
                self._open[folder] = Collection(folder)
            return self._open[folder]
