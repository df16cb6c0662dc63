"""What every benchmark shares: a result row and two ways to time."""

import os
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gaze_core.progress import Progress

TOP = Path(__file__).parents[1]


@dataclass(frozen=True)
class Row:
    what: str
    value: float
    unit: str = "x"
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return too_low or (self.at_most is not None and self.value > self.at_most)


def line(row: Row) -> str:
    """A row of a Markdown table."""
    limits = (("at least", row.at_least), ("at most", row.at_most))
    bar = ", ".join(f"{words} {limit:g}" for words, limit in limits if limit is not None)
    value = f"{row.value:,.0f}" if abs(row.value) >= 100 else f"{row.value:.3g}"
    return f"| {row.what} | {value} {row.unit} | {bar}{' (missed)' if row.missed else ''} | {row.detail} |"


def seconds(action: Callable[[], object], repeats: int = 3) -> float:
    """The quickest of several runs, which is the one least disturbed by other work."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


class Usage(NamedTuple):
    """What a process took, and the last line that it printed."""

    seconds: float
    cpu_s: float  # on all threads
    megabytes: float  # at its peak
    said: str


def process(command: Sequence[object], expect: Sequence[int] = (0,), top: Path = TOP) -> Usage:
    """Run a child process that imports the product from the checkout `top` (Linux)."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=top,
        env={**os.environ, "PYTHONPATH": os.pathsep.join([str(top), str(top / "core")])},
        text=True,
    )
    with child.stdout:
        said = child.stdout.read().strip().rpartition("\n")[2]
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in expect:
        raise subprocess.CalledProcessError(child.returncode, child.args)
    cpu_s = usage.ru_utime + usage.ru_stime
    return Usage(time.perf_counter() - start, cpu_s, usage.ru_maxrss / 1024, said)


def peak_megabytes() -> float:
    """The most memory that this process has held (Linux)."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def shared_folder() -> Path:
    """Where the outside levels and recordings are, if they are anywhere."""
    return Path(os.environ.get("GAZE_SHARED", TOP.parent / "shared")).resolve()


class Stages:
    """Give it to `finish` as the reporter, and it adds up the seconds of each stage."""

    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self._stage, self._since = "", time.perf_counter()

    def __call__(self, progress: Progress) -> None:
        now = time.perf_counter()
        self.seconds[self._stage or progress.stage] += now - self._since
        self._stage, self._since = progress.stage, now

    def stop(self) -> float:
        self(Progress(""))
        return sum(self.seconds.values())

    def __str__(self) -> str:
        return ", ".join(
            f"{stage.lower()} {spent:.1f}"
            for stage, spent in self.seconds.most_common(6)
            if spent > 0.05
        )
