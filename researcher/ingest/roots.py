"""The folders and files that a collection was given: which collection a path goes to, and what has gone."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from researcher.core.call import current_call
from researcher.core.errors import UsageError
from researcher.core.events import Reporter
from researcher.core.settings import Settings
from researcher.ingest.identity import is_empty, moved_root
from researcher.ingest.scanning import Scan, scan
from researcher.store.collection import Collection
from researcher.store.library import Library
from researcher.store.mounts import is_elsewhere
from researcher.store.records import Update

if TYPE_CHECKING:
    from researcher.models.encoders import Encoders


def destinations(
    settings: Settings, encoders: "Encoders", library: Library, paths: Sequence[Path], name: str | None
) -> dict[str, list[Path]]:
    """The paths for each collection. With no paths, every collection is refreshed, or the named one."""
    if not paths:
        if not (names := [library.known(name)] if name else library.names()):
            raise UsageError("nothing has been indexed yet. Name a folder: `index ./docs`.")
        others = {
            x.name
            for x in library.own()
            if x.is_shared and (not x.is_writable or all(map(is_elsewhere, x.roots)))
        }
        if not name and not set(names) - others:
            raise UsageError(
                "the shared collections have no folder that you may refresh. Name one: `index ./docs`."
            )
        return {each: [] for each in names if name or each not in others}
    # Nothing goes to the team unless it is sent there by name, or lies in a folder that was.
    local = [each for each in library.own() if not each.is_shared]
    chosen: dict[str, list[Path]] = {}
    for given in paths:
        path = (current_call().here / given.expanduser()).resolve()
        holders = library.holding(path)
        if not path.exists() and not holders:
            raise UsageError(f"there is no file or folder at {given}. Check the path.")
        folder, target = path if path.is_dir() else path.parent, name or next(iter(holders), None)
        for each in local:
            if each.name not in holders and (moved := moved_root(settings, encoders, each, path)):
                place = moved[1]
                if not target and (path.is_relative_to(place) or not each.apart):
                    target = each.name
                elif target != each.name:  # it follows its folder, or it would answer from a stale copy
                    chosen.setdefault(each.name, []).append(place)
        for each in library.own() if not target else ():
            if each.is_shared and moved_root(settings, encoders, each, path):
                current_call().report.warn(
                    f"{given} looks like a folder of the shared {each.name}, but is indexed for you alone. "
                    f"For the team, add `-c {shlex.quote(each.name)}`."
                )
        # A loose file joins its neighbours, and a folder takes in the loose files that were indexed from it.
        neighbours = (c.name for c in local if not c.apart and c.roots and _all_in(c, folder))
        taken = [each for each, given in chosen.items() if not any(p.parent == folder for p in given)]
        chosen.setdefault(target or next(neighbours, None) or library.name_for(folder, taken), []).append(
            path
        )
    return chosen


def survey(
    collection: Collection,
    paths: Sequence[Path],
    exclude: Sequence[str] | None,
    barred: Sequence[Path],
    report: Reporter,
) -> tuple[Scan, list[str]]:
    """What is there now, and the paths of the known files that no longer are."""
    roots, known, found = dict(collection.catalogue.roots), list(collection.store.files()), Scan()
    starts = paths or [root for root in roots if not is_elsewhere(root)]
    if roots and not starts:
        report.warn(f"no folder of {collection.name} is on this machine. Name one: `index FOLDER -c NAME`.")
    for start in starts:
        root = next((root for root in roots if start.is_relative_to(root)), start)
        globs = roots.get(root, []) if exclude is None else [glob for glob in exclude if glob]
        if exclude is not None and start != root:  # a subfolder adds to its root's list
            globs = list(
                dict.fromkeys(
                    roots[root] + [f"{start.relative_to(root).as_posix()}/{glob}" for glob in globs]
                )
            )
        if roots.get(root) != globs:
            inner = [other for other in roots if other != root and other.is_relative_to(root)]
            collection.store.apply(Update(roots={**dict.fromkeys(inner), root: globs}))
            roots = {other: own for other, own in roots.items() if other not in inner} | {root: globs}
        # A drive that isn't mounted leaves nothing, or an empty folder.
        if not root.exists() or (is_empty(root) and any(Path(path).is_relative_to(root) for path in known)):
            report.warn(
                f"{root} is missing or empty, so its documents are kept as they were. "
                "If it has gone for good, drop it with `research remove`."
            )
            found.unreachable.append(root)
        elif start.exists():
            scan(start, root, globs, barred, found)
    absent = (Path(path) for path in known if path not in found.files)
    return found, [
        str(path)
        for path in absent
        if any(map(path.is_relative_to, starts)) and not any(map(path.is_relative_to, found.unreachable))
    ]


def strayed(collection: Collection, found: Scan) -> list[str]:
    """The documents that are not at their paths, though their drive is there, even where no scan looked."""
    there = [root for root in collection.roots if root.exists()]

    def is_reachable(path: Path) -> bool:
        if path in collection.catalogue.roots:
            return path.parent.exists()
        return any(map(path.is_relative_to, there)) and not any(map(path.is_relative_to, found.unreachable))

    unseen = (each.path for each in collection.documents.values() if each.path not in found.files)
    return [path for path in unseen if not os.path.lexists(path) and is_reachable(Path(path))]


def _all_in(collection: Collection, folder: Path) -> bool:
    return all(root.parent == folder and not root.is_dir() for root in collection.roots)
