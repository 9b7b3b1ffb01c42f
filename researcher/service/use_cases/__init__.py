"""The one way in, for the command line, the servers and the Python API.

Each use case imports what it needs when it first runs, so that a command starts quickly.
"""

from researcher.service.use_cases.past_runs import PastRuns
from researcher.service.use_cases.privacy import Privacy
from researcher.service.use_cases.set_up import SetUp


class Service(SetUp, PastRuns, Privacy):
    """Every use case."""
