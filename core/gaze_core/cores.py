"""How many cores rays, renders and batches may use."""

import os


def cores() -> int:
    """`GAZE_THREADS` if it is set, else all that this process may run on."""
    given = os.environ.get("GAZE_THREADS", "")
    if given.isdecimal() and int(given):
        return int(given)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
