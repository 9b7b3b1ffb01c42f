"""Try again after a 429, a 5xx or a network fault, and after nothing else."""

from collections.abc import Callable
from typing import TypeVar

import tenacity

from researcher.net.deadline import Deadline
from researcher.net.faults import Fault

T = TypeVar("T")
ATTEMPTS = 3
FIRST_WAIT = 0.25


def with_retries(attempt: Callable[[], T], deadline: Deadline, safe: Callable[[], bool] = lambda: True) -> T:
    """`safe` says whether it can still be done over. A wait that would pass the deadline is not begun."""
    backoff = tenacity.wait_exponential_jitter(multiplier=FIRST_WAIT, jitter=FIRST_WAIT)

    def wait(state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        return max(backoff(state), error.retry_after if isinstance(error, Fault) else 0.0)

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(lambda e: isinstance(e, Fault) and e.transient and safe()),
        wait=wait,
        stop=tenacity.stop_after_attempt(ATTEMPTS) | tenacity.stop_before_delay(deadline.left),
        reraise=True,
    )(attempt)
