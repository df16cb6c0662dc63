"""Long work is a generator that yields between short slices, so its caller can redraw, report or cancel."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Progress:
    stage: str
    fraction: float = 0.0  # of this stage


Work = Generator[Progress, None, Result]


def finish(
    work: Work[Result], report: Callable[[Progress], object] = lambda progress: None
) -> Result:
    """Run work to its end and return its result."""
    try:
        while True:
            report(next(work))
    except StopIteration as end:
        return end.value
    finally:
        work.close()


def slices(count: int, size: int) -> Iterator[slice]:
    """Consecutive slices that cover `count` items; there is always one, so results can be concatenated."""
    return (slice(start, min(start + size, count)) for start in range(0, max(count, 1), size))
