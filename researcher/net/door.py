"""Every search, page fetch, download and model call asks here first."""

from typing import Literal

from researcher.core.errors import Refused
from researcher.core.settings import Settings

Purpose = Literal["search", "page", "download", "model", "tool"]


class Door:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def permit(self, purpose: Purpose, destination: str, detail: str = "") -> None:
        """Raise `Refused`, or log that `detail` is about to leave for `destination`."""
        if self._settings.offline and purpose != "model":
            raise Refused(f"--offline forbids this {purpose}. Run without --offline.")
