"""Recorded searches, in pixels from the picture's top left."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath

import numpy as np

from ..arrays import Floats
from ..errors import BadInput

Size = tuple[int, int]  # width, height
Bounds = tuple[float, float, float, float]  # x0, y0, x1, y1
# With a larger share of fixations beyond its right and bottom edges, a picture's pixels are not the
# screen's. The most on any of 67 pictures of the Interiors set is 6%.
MOST_BEYOND = 0.1
STRAYS = 2  # so many are allowed however few there are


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
    target: str = ""  # its name, in formats that have several targets on one picture

    @property
    def stem(self) -> str:
        """The picture's name without its suffix, or its folders on any system."""
        return PureWindowsPath(self.image).stem

    @property
    def points(self) -> Floats:
        """(n, 2) everyone's fixations."""
        return np.concatenate([np.zeros((0, 2)), *(path.points for path in self.scanpaths)])

    @property
    def fixation_count(self) -> int:
        """Of everyone together."""
        return sum(len(path.points) for path in self.scanpaths)

    def scaled_to(self, size: Size) -> "Recording":
        """For the same picture at another resolution. With no size, this one is taken."""
        what = f"The scanpaths of {self.image or 'the picture'}"
        beyond = (self.points > size).any(axis=1)
        if self.size is None and beyond.sum() > max(MOST_BEYOND * len(beyond), STRAYS):
            raise BadInput(
                f"{what} have {beyond.mean():.0%} of their fixations beyond its {size[0]} x "
                f"{size[1]} pixels: give its size as shown, and its place on the screen."
            )
        scale = scale_between(self.size or size, size, what)
        box = self.target_box and tuple(
            (np.reshape(self.target_box, (2, 2)) * scale).ravel().tolist()
        )
        paths = tuple(replace(path, points=path.points * scale) for path in self.scanpaths)
        return replace(self, size=size, target_box=box, scanpaths=paths)  # type: ignore[arg-type]


def merged(recordings: Iterable[Recording]) -> list[Recording]:
    """One for each picture and target. A scanpath that two files share counts once."""
    scenes: dict[object, tuple[Recording, dict[object, Scanpath]]] = {}
    for each in recordings:
        _, paths = scenes.setdefault(
            (each.image, each.target, each.size, each.target_box), (each, {})
        )
        paths |= {(path.subject, path.points.tobytes()): path for path in each.scanpaths}
    return [replace(first, scanpaths=tuple(paths.values())) for first, paths in scenes.values()]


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
