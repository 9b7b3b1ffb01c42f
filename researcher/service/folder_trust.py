"""`trust`: grant or revoke it for the workspace's settings, as they now read."""

from dataclasses import dataclass
from pathlib import Path

from researcher.core import trust
from researcher.core.workspace import find_workspace, read_settings_files


@dataclass(frozen=True, slots=True)
class Trusted:
    folder: Path
    settings: tuple[str, ...]  # the names of those that need trust


def set_trust(home: str | Path | None, revoke: bool) -> Trusted:
    folder, _ = find_workspace(home)
    values = read_settings_files(folder)
    if names := tuple(trust.guarded(values)):
        (trust.revoke if revoke else trust.grant)(folder, values)
    return Trusted(folder, names)
