"""How much of the machine there is to work with."""

import os


def cores() -> int:
    """Those that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def threads_for_video() -> int:
    """A second thread saves less time than it costs, so only a machine with cores to spare."""
    return 1 if cores() <= 4 else 2
