"""What one process keeps open between questions. Each part is built, and imported, on first use."""

from functools import cached_property
from typing import TYPE_CHECKING

from researcher.core.events import SILENT, Reporter
from researcher.core.settings import Settings
from researcher.net.door import Door
from researcher.store.library import Library

if TYPE_CHECKING:
    from researcher.models.chat_models import ChatModels
    from researcher.models.encoders import Encoders
    from researcher.store.history import History


class Resources:
    """`report` hears what belongs to no one question, such as a download or the choice of a model."""

    def __init__(self, settings: Settings, report: Reporter = SILENT) -> None:
        self.settings = settings
        self.report = report
        self.door = Door(settings)
        self.library = Library(settings)

    @cached_property
    def encoders(self) -> "Encoders":
        from researcher.models.encoders import Encoders

        return Encoders(self.settings, self.door, self.report)

    @cached_property
    def chat_models(self) -> "ChatModels":
        from researcher.models.chat_models import ChatModels

        return ChatModels(self.settings, self.door, self.report)

    @cached_property
    def history(self) -> "History":
        from researcher.store.history import History

        return History(self.settings.home)

    def close(self) -> None:
        if history := vars(self).pop("history", None):
            history.close()
        self.library.close()
