"""Recorded searches, in pixels from the picture's top left."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..errors import BadInput

Size = tuple[int, int]  # width, height
Bounds = tuple[float, float, float, float]  # x0, y0, x1, y1


@dataclass(frozen=True, eq=False)
class Scanpath:
    """One person's fixations in one search."""

    subject: str
    points: Floats  # (k, 2) fixations in order
    correct: bool = True  # whether the person reported the target
    seconds: Floats | None = None  # (k,) of each fixation
    weight: float = 1.0  # how many people it counts as

    def first(self, count: int) -> "Scanpath":
        """Cut after `count` fixations."""
        seconds = None if self.seconds is None else self.seconds[:count]
        return replace(self, points=self.points[:count], seconds=seconds)


@dataclass(frozen=True, eq=False)
class Recording:
    """Everyone's searches of one picture for one target."""

    image: str
    size: Size | None
    target_box: Bounds | None
    scanpaths: tuple[Scanpath, ...]

    def scaled_to(self, size: Size) -> "Recording":
        """For the same picture at another resolution."""
        scale = scale_between(
            self.size or size, size, f"The scanpaths of {self.image or 'the picture'}"
        )
        box = self.target_box and tuple(
            (np.reshape(self.target_box, (2, 2)) * scale).ravel().tolist()
        )
        paths = tuple(replace(path, points=path.points * scale) for path in self.scanpaths)
        return Recording(self.image, size, box, paths)  # type: ignore[arg-type]


def size_of(picture: np.ndarray) -> Size:
    """A picture's (width, height) in pixels."""
    return picture.shape[1], picture.shape[0]


def scale_between(source: Size, wanted: Size, what: str) -> Floats:
    """(2,) factors from one size to the other. Refuses `what` if their shapes differ."""
    scale = np.divide(wanted, source)
    if abs(scale[0] / scale[1] - 1) > 0.02 + 1 / min(wanted):  # sides are rounded
        raise BadInput(
            f"{what} are for {source[0]} x {source[1]} pixels, "
            f"which is not the shape of this {wanted[0]} x {wanted[1]}"
            " view: use the picture that they were made on."
        )
    return scale


@dataclass(frozen=True, eq=False)
class Saccades:
    """The moves of several scanpaths, end to end."""

    start: Floats  # (n, 2)
    end: Floats  # (n, 2)
    weight: Floats  # (n,)

    @classmethod
    def of(cls, scanpaths: Sequence[Scanpath]) -> "Saccades":
        """Every step from one fixation to the next, with its scanpath's weight."""
        none = [np.zeros((0, 2))]
        return cls(
            np.concatenate(none + [path.points[:-1] for path in scanpaths]),
            np.concatenate(none + [path.points[1:] for path in scanpaths]),
            np.array(
                [path.weight for path in scanpaths for _ in range(len(path.points) - 1)], float
            ),
        )

    def mean_length(self, size: Size) -> float:
        """Where nobody's eyes moved, an eighth of the picture."""
        total = np.hypot(*(self.end - self.start).T) @ self.weight
        return float(total / self.weight.sum()) if total > 0 else max(size) / 8
