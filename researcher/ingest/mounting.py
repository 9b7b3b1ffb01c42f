"""Tell which of a shared collection's folders a path on this machine is."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from researcher.core.errors import UsageError
from researcher.core.events import Reporter
from researcher.core.settings import Settings
from researcher.ingest.identity import moved_root
from researcher.store.collection import Collection
from researcher.store.interface import Sharing
from researcher.store.uploads import Uploads

if TYPE_CHECKING:
    from researcher.models.encoders import Encoders

_FILES_COMPARED = 40


def mount(
    settings: Settings, encoders: "Encoders", collection: Collection, paths: Sequence[Path], report: Reporter
) -> list[Path]:
    """Returns those of the paths that are in none of its folders."""
    strangers = []
    for path in (each for each in paths if not Uploads(settings.home).holds(each)):
        while (sharing := (now := collection.fresh()).store.sharing) and not any(
            map(path.is_relative_to, now.roots)
        ):
            if not (found := moved_root(settings, encoders, now, path) or _by_its_queue(now, sharing, path)):
                strangers.append(path)
                break
            if found[1] in now.roots:  # another of its folders only looks like that one
                break
            if not found[1].is_relative_to(path):  # all of that folder would be sent, unasked
                raise UsageError(
                    f"{found[1]} looks like a folder of {collection.name}. If it is, index all of it. "
                    "If not, move what you want to add to a folder of its own."
                )
            sharing.mount(*found)
            report.note(f"{found[1]} is now this machine's place for a folder of {collection.name}.")
    return strangers


def _by_its_queue(collection: Collection, sharing: Sharing, path: Path) -> tuple[Path, Path] | None:
    """A folder that another machine has only just added has no file stored yet, only names and sizes."""
    queued = {Path(each): size for each, size in sharing.queued().items()}
    for root in (root for root in collection.roots if not root.exists()):
        sample = [each for each in queued if each.is_relative_to(root)][:_FILES_COMPARED]
        here = {path / each.relative_to(root): queued[each] for each in sample}
        if 2 * sum(os.path.isfile(x) and x.stat().st_size == size for x, size in here.items()) > len(sample):  # noqa: PTH113
            return root, path
    return None
