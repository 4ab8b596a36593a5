"""How much of the machine there is to work with."""

import os


def cores() -> int:
    """Those that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def limit_threads_for_video() -> int:
    """Keeps OpenCV to one thread in this process, and says how many the networks should take.

    On thumbnails, waking OpenCV's threads costs more than they save. A second thread for the
    networks shows the score sooner, for under a tenth more processor time.
    """
    import cv2

    cv2.setNumThreads(1)
    return min(2, cores())
