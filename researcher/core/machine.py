"""What this computer offers."""

import gc
import os


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_seldom() -> None:
    """For a process of our own. The collector would go through all that is imported, again and again."""
    gc.set_threshold(200_000)
