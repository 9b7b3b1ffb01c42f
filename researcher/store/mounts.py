"""Where this machine has the folders of shared collections.

The database knows a file by one path: a tag, then its path on the machine that added it. A folder is read
here only if it was mounted here, by `share` or `index`. So nothing that another writer puts in the
database can make this machine send a file.
"""

import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

import msgspec

from researcher.core.errors import StoreError, UsageError
from researcher.core.whole_files import write_whole

_VERSION = 1
_ELSEWHERE = Path("/(elsewhere)").absolute()  # what is not mounted is shown under this


def is_elsewhere(path: str | Path) -> bool:
    return str(path).startswith(str(_ELSEWHERE))


@dataclass(frozen=True)
class Mounted:
    """One collection's."""

    tag: str = ""
    places: dict[str, str] = field(default_factory=dict)  # the stored path of each folder here

    def here(self, stored: str) -> str:
        inside = (
            (len(top), place) for place, top in self.places.items() if f"{stored}/".startswith(f"{top}/")
        )
        size, place = max(inside, default=(0, _ELSEWHERE))
        if (rest := PurePath(stored[size:].lstrip("/"))).anchor or ".." in rest.parts:
            return str(_ELSEWHERE / stored.encode().hex())
        return str(PurePath(place, rest))

    def find(self, path: str | Path) -> str | None:
        given = PurePath(path)
        for above in (given, *given.parents):
            if (top := "" if above == _ELSEWHERE else self.places.get(str(above))) is not None:
                return "/".join([top, *given.parts[len(above.parts) :]])
        return None

    def stored(self, path: str | Path) -> str:
        if (found := self.find(path)) is None:
            raise StoreError(f"{path} is in none of the shared collection's folders. Run `index` again.")
        return found

    def known(self, paths: Iterable[str]) -> list[str]:
        """Any other path is none of the team's business, and is left out."""
        return list(filter(None, map(self.find, paths)))


class _File(msgspec.Struct):
    version: int
    collections: dict[str, Mounted]


class Mounts:
    def __init__(self, home: Path) -> None:
        self.path = home / "collections" / ".shared.json"

    def of(self, name: str) -> Mounted:
        return self.all().get(name, Mounted())

    def all(self) -> dict[str, Mounted]:
        try:
            stored = msgspec.json.decode(self.path.read_bytes())
            if stored["version"] > _VERSION:
                raise StoreError(
                    f"{self.path} has format version {stored['version']}, and this release reads up to "
                    f"{_VERSION}. Upgrade researcher to use it."
                )
            return msgspec.convert(stored, _File).collections
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (msgspec.DecodeError, KeyError, TypeError):
            raise StoreError(
                f"{self.path} is damaged. Delete it, and run `index FOLDER -c NAME` for each shared folder."
            ) from None

    def adopt(self, name: str, root: Path) -> None:
        """A folder that this machine brings to the collection."""

        def adopted(own: Mounted) -> dict[str, str]:
            def stored(path: PurePath) -> str:
                return f"/{own.tag}/{path.as_posix().strip('/')}".rstrip("/")

            for place, top in own.places.items():
                if PurePath(place).is_relative_to(root) and top != stored(PurePath(place)):
                    raise UsageError(
                        f"{root} holds {place}, which {name} knows by another path. "
                        "Add the folders beside it one by one."
                    )
            return own.places | {str(root): stored(root)}

        if self.of(name).find(root) is None:
            self._change(name, adopted)

    def mount(self, name: str, root: Path, place: Path) -> None:
        """The folder that the collection shows as `root` is at `place`."""

        def mounted(own: Mounted) -> dict[str, str]:
            top = own.stored(root)
            return {x: y for x, y in own.places.items() if y != top} | {str(place): top}

        self._change(name, mounted)

    def keep_only(self, name: str, roots: Sequence[Path]) -> None:
        def used(own: Mounted) -> dict[str, str]:
            return {x: top for x, top in own.places.items() if any(root.is_relative_to(x) for root in roots)}

        if used(own := self.of(name)) != own.places:
            self._change(name, used)

    def _change(self, name: str, places: Callable[[Mounted], dict[str, str]]) -> None:
        from filelock import FileLock

        try:
            for folder in reversed([folder for folder in self.path.parents if not folder.exists()]):
                folder.mkdir(mode=0o700, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock"), mode=0o600):
                held = self.all()
                own = held.get(name) or Mounted(secrets.token_hex(3))
                held[name] = Mounted(own.tag, places(own))
                write_whole(
                    self.path,
                    msgspec.json.encode(_File(_VERSION, {x: y for x, y in held.items() if y.places})),
                )
        except OSError as error:
            raise StoreError(
                f"cannot write {self.path}: {error.strerror}. Check the disk's space and permissions."
            ) from None
