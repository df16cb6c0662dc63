"""`place` from start to exit, against release 1.0 on the same files and without previews.

`python -m benchmarks.against_release NAME ...` runs only the levels of those names.
"""

import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .measure import Row, line, process
from .release import place_with_both, shared_level


@dataclass(frozen=True)
class Case:
    """A level, and how many times quicker and smaller than the release it should be placed."""

    name: str
    faster: float
    maker: str = ""  # the module that builds it; or else it is an outside level
    flags: tuple[object, ...] = ()
    then: tuple[object, ...] | None = None  # the release's flags, if it lacks some of today's
    smaller: float | None = None
    repeats: int = 3


CASES = (
    Case("museum", 1, "sample_scenes", repeats=5),
    Case("station", 1, "sample_scenes", ("--venue", "transit"), repeats=5),
    Case("taipei_station", 2, flags=("--size", "0.8x0.6", "--count", 10)),
    Case("storeys", 2, "benchmarks.large_levels", ("--count", 100)),
    Case("instances", 2, "benchmarks.large_levels"),
    Case(
        "racing_track",
        10,
        flags=("--venue", "road", "--count", 10),
        then=("--venue", "transit", "--count", 10),
        smaller=4,
        repeats=1,
    ),
)


def run(names: Sequence[str] = ()) -> list[Row]:
    """Rows for the cases of these names, or for all."""
    with tempfile.TemporaryDirectory() as scratch:
        wanted = [case for case in CASES if case.name in names or not names]
        return [row for case in wanted for row in _rows(case, Path(scratch))]


def _rows(case: Case, folder: Path) -> list[Row]:
    if case.maker:
        level = folder / f"{case.name}.blend"
        process([sys.executable, "-m", case.maker, case.name, level])
    elif found := shared_level(case.name):
        level = found[0]
    else:
        return []
    now, then = place_with_both(level, case.flags, case.repeats, case.then)
    return [
        Row(
            f"{case.name}: times faster",
            then.seconds / now.seconds,
            at_least=case.faster,
            detail=f"{now.seconds:.1f} s against {then.seconds:.1f} s",
        ),
        Row(
            "  in CPU time",
            then.cpu_s / now.cpu_s,
            detail=f"{now.cpu_s:.1f} s against {then.cpu_s:.1f} s",
        ),
        Row(
            "  times less memory",
            then.megabytes / now.megabytes,
            at_least=case.smaller,
            detail=f"{now.megabytes:.0f} MB against {then.megabytes:.0f} MB",
        ),
    ]


if __name__ == "__main__":
    print(*map(line, run(sys.argv[1:])), sep="\n")
