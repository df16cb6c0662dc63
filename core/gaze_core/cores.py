"""How many cores may be used, and doing independent parts of a job on all of them."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from .progress import Progress, Result, Work, slices

Part = TypeVar("Part")

MOST_THREADS = 4  # for NumPy's work: more only wait for Python's lock, and each takes memory
PARTS_IN_A_SLICE = 2  # for each thread, which evens out their lengths
_share = threading.local()  # of the cores, in a thread that does one part


def cores() -> int:
    """`GAZE_THREADS` if it is set, else all that this process may run on."""
    if hasattr(_share, "cores"):
        return _share.cores
    given = os.environ.get("GAZE_THREADS", "")
    if given.isdecimal() and int(given):
        return int(given)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    do: Callable[[Part], Result], parts: Iterable[Part], most_threads: int = MOST_THREADS
) -> list[Result]:
    """What `do` gives for each part. It must not touch Blender, or what another part changes."""
    parts, available = list(parts), cores()
    threads = min(len(parts), available, most_threads)
    if threads <= 1:
        return [do(part) for part in parts]
    share = _share, "cores", available // threads
    # Joined here: a thread that outlives the call can crash Blender.
    with ThreadPoolExecutor(threads, initializer=setattr, initargs=share) as pool:
        return list(pool.map(do, parts))


def parts_in_a_slice() -> int:
    """How many to do between two reports of progress."""
    return PARTS_IN_A_SLICE * min(cores(), MOST_THREADS)


def parallel_work(
    do: Callable[[Part], Result],
    parts: Iterable[Part],
    stage: str,
    span: Sequence[float] = (0.0, 1.0),
) -> Work[list[Result]]:
    """The same in slices, whose progress runs over this `span` of the stage."""
    parts, found = list(parts), []
    for some in slices(len(parts), parts_in_a_slice()):
        yield Progress(stage, span[0] + (span[1] - span[0]) * some.start / max(len(parts), 1))
        found += in_parallel(do, parts[some])
    return found
