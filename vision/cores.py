"""How much of the machine there is to work with."""

import os


def cores() -> int:
    """Those that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def threads_for_video() -> int:
    """A second thread shows the score sooner, for under a tenth more processor time."""
    return min(2, cores())
