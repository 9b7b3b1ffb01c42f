"""Every search, page fetch, download and model call asks here first."""

from typing import Literal

from researcher.core.call import current_call
from researcher.core.errors import Refused
from researcher.core.settings import Settings
from researcher.net.addresses import is_loopback, shown
from researcher.net.keys import redacted
from researcher.net.sent_log import SentLog

Purpose = Literal["search", "page", "download", "model", "tool", "database"]
_ACTS: dict[Purpose, str] = {
    "search": "searching {}",
    "page": "fetching {}",
    "download": "downloading from {}",
    "model": "using the model server at {}",
    "tool": "calling the tool {}",
    "database": "using the database at {}",
}


class Door:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._log = SentLog(settings.home)

    def permit(self, purpose: Purpose, destination: str, detail: str = "", *, is_local: bool = False) -> None:
        """Raise `Refused`, or log that `detail` is about to leave for `destination`.

        A model server's `destination` is its URL. `detail` is kept, so it is never a prompt.
        """
        current_call().check()
        if purpose == "model" and is_loopback(destination):
            return
        destination = redacted(shown(destination), self._settings)
        if self._settings.offline and not is_local:
            raise Refused(f"--offline forbids {_ACTS[purpose].format(destination)}. Run without --offline.")
        if purpose == "model" and not self._settings.allow_remote_model:
            raise Refused(
                f"the model server at {destination} is not on this machine, and would be sent your "
                "documents' text. To allow that, set RESEARCHER_ALLOW_REMOTE_MODEL=true."
            )
        self._log.add(purpose, destination, redacted(detail, self._settings))
