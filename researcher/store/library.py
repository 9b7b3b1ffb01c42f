"""One call's view of the workspace's collections, and which of them a path or a question goes to."""

import difflib
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from researcher.core.call import current_call
from researcher.core.errors import DamagedStore, LeftOut, Unreachable, UsageError
from researcher.core.events import SILENT, Reporter
from researcher.core.settings import Settings
from researcher.store.collection import Collection
from researcher.store.interface import Store
from researcher.store.notebook import PAGE_DATA
from researcher.store.origins import Origins

_NAME = re.compile(r"\w[\w .+&@-]{0,79}(?<![ .])")


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise UsageError(
            f"{name!r} can't name a collection. Use up to 80 letters, digits, dots, dashes and spaces."
        )
    return name


def waiting_note(name: str, report: Reporter) -> Callable[[], None]:
    return lambda: report.note(f"Waiting for another `index` of {name} to finish.")


class Library:
    """Make one for each call: it opens each collection once, and doesn't see what changes after that."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._open: dict[str, Collection] = {}
        self._listing: tuple[list[str], Unreachable | None] | None = None
        self._damaged: dict[str, DamagedStore] | None = None

    def fresh(self) -> "Library":
        return Library(self._store, self._settings)

    def names(self) -> list[str]:
        return self._listed()[0]

    def unread(self) -> list[DamagedStore]:
        """Why some collections can't be read. In an outage, not even their names may be known."""
        return list(dict.fromkeys([*self.damaged().values(), *filter(None, [self._listed()[1]])]))

    def own(self) -> list[Collection]:
        """All of the user's that can be read, those kept apart too."""
        return [self._at(name) for name in self.names() if name not in self.damaged()]

    def damaged(self) -> dict[str, DamagedStore]:
        """Those whose catalogue can't be read. Damage further in shows only when a read meets it."""
        if self._damaged is None:
            found = {}
            for name in self.names():
                try:
                    _ = self._at(name).catalogue
                except DamagedStore as error:
                    found[name] = error
            self._damaged = found
        return self._damaged

    def is_shared(self, name: str) -> bool:
        if name in self.damaged():
            return isinstance(self.damaged()[name], Unreachable)
        return name in self.names() and self._at(name).is_shared

    def usable(self, names: Sequence[str], report: Reporter) -> list[Collection]:
        """Damage is a warning, unless it leaves none of them."""
        damaged = {name: error for name, error in self.damaged().items() if name in names}
        errors = [*damaged.values(), *filter(None, [self._listed()[1]])]
        causes = dict.fromkeys(map(str, errors))
        if len(damaged) == len(names) and not all(isinstance(error, LeftOut) for error in errors):
            raise DamagedStore(" ".join(causes))
        for cause in causes:
            report.warn(cause)
        return [self._at(name) for name in names if name not in damaged]

    def origins(self, name: str) -> Origins:
        if name in self.damaged():
            return self._store.origins(name)
        return Origins(self._at(name).catalogue.roots, self._at(name).apart)

    def open(self, name: str) -> Collection:
        return self._at(self.known(name))

    def known(self, name: str) -> str:
        names = self.names()
        if name in names:
            return name
        if outage := self._listed()[1]:
            raise Unreachable(f"there is no collection named {name} on this machine, and {outage}")
        if near := difflib.get_close_matches(name, names, 1):
            hint = f"Did you mean {near[0]}?"
        else:
            hint = "`research list` shows them all." if names else "Make one with `index FOLDER`."
        raise UsageError(f"there is no collection named {name}. {hint}")

    def create(self, name: str) -> Collection:
        """Or open it, if it is there."""
        if name not in self.names() and (outage := self._listed()[1]):
            current_call().report.warn(f"{name} is made on this machine alone, since {outage}")
        return self._at(checked_name(name))

    def has_web_cache(self) -> bool:
        return self._store.has_web_cache()

    def web_cache(self) -> Collection:
        return Collection(self._store.web_cache())

    def for_question(self, names: Sequence[str] = (), report: Reporter = SILENT) -> list[Collection]:
        if chosen := names or list(filter(None, [self._settings.collection])):
            return [self.open(name) for name in dict.fromkeys(chosen)]
        copied = {each.catalogue.meta.get("copy_of") for each in self.own()} - {None}
        twins = {each.name for each in self.own() if each.catalogue.meta.get("id") in copied}
        usual = [name for name in self.names() if not self.origins(name).apart and name not in twins]
        return self.usable(self.holding(current_call().here) or usual, report)

    def holding(self, path: Path) -> list[str]:
        """The names of those with the innermost indexed folder that `path` is in."""
        roots = {name: self.origins(name).roots for name in self.names()}
        depths = {
            name: max((len(root.parts) for root in own if path.is_relative_to(root)), default=0)
            for name, own in roots.items()
        }
        deepest = max(depths.values(), default=0)
        return [name for name, depth in depths.items() if depth == deepest > 0]

    def barred_to(self, collection: Collection) -> list[Path]:
        """The folders that it never takes in: our own stores, and what another collection keeps apart."""
        others = [self.origins(name) for name in self.names() if name != collection.name]
        apart = [root for each in others if each.apart for root in each.roots]
        ours = ("collections", "web_cache", "history", PAGE_DATA)
        return [*(self._settings.home / name for name in ours), *apart]

    def name_for(self, folder: Path, reserved: Sequence[str] = ()) -> str:
        """The folder's name, with its parents' in front until no other folder's collection has it."""
        # One with no folders was stopped as it was being made, or has lost them to damage.
        local = [name for name in self.names() if not self.is_shared(name)]
        vacant = {name.casefold(): name for name in local if not self.origins(name).roots}
        taken = {name.casefold() for name in self.names()} - vacant.keys() | set(map(str.casefold, reserved))
        parts = [word for part in folder.parts if (word := re.sub(r"\W+", "-", part).strip("-")[:36])]
        names = ["-".join(parts[-count:]) or "documents" for count in (1, 2)]
        names += [f"{names[-1]}-{number}" for number in range(2, len(taken) + 3)]
        name = next(name for name in names if name.casefold() not in taken)
        return vacant.get(name.casefold(), name)

    def arranging(self, report: Reporter) -> AbstractContextManager[None]:
        """One run at a time gives paths to collections, or removes them. Take a `fresh` view inside."""
        return self._store.arranging(lambda: report.note("Waiting for another `index` or `remove`."))

    def is_sound(self, name: str) -> bool:
        return name not in self.damaged() and self._store.is_sound(name)

    def replace_damaged(self, name: str, report: Reporter) -> Path | None:
        return self._store.replace_damaged(name, waiting_note(name, report))

    def kept_damaged(self, name: str) -> list[Path]:
        return self._store.kept_damaged(name)

    def delete(self, name: str, report: Reporter, only_if: Callable[[], bool] = lambda: True) -> None:
        self._store.delete(name, waiting_note(name, report), only_if)

    def _listed(self) -> tuple[list[str], Unreachable | None]:
        if self._listing is None:
            names, outage = self._store.listing()
            self._listing = sorted(filter(_NAME.fullmatch, names)), outage
        return self._listing

    def _at(self, name: str) -> Collection:
        return self._open.get(name) or self._open.setdefault(name, Collection(self._store.open(name)))
