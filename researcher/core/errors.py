"""Every failure that we expect. A message names the cause and the next step."""


class ResearcherError(Exception):
    """The root of all our errors."""


class UsageError(ResearcherError):
    """The request or a setting is wrong."""


class Missing(UsageError):
    """What was asked for by its id is not there, or no longer."""


class StoreError(ResearcherError):
    """Stored data can't be opened or written."""


class DamagedStore(StoreError):
    """One store's file is not as it was written; the others still work."""


class Unreachable(DamagedStore):
    """Shared collections can't be read now. Like damage, that costs them alone."""


class LeftOut(Unreachable):
    """The settings don't let the team's database be asked."""


class Forbidden(StoreError):
    """The database doesn't let this login do it."""


class UnreadableFile(ResearcherError):
    """One file can't be read; the others still can."""


class ModelError(ResearcherError):
    """A model is missing, or its server failed."""


class WebError(ResearcherError):
    """A search or a page fetch failed."""


class Refused(ResearcherError):
    """The settings don't let this leave the machine."""


class Cancelled(ResearcherError):
    """The caller gave the call up, or its time ran out."""
