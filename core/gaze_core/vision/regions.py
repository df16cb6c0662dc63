"""A picture's objects, from labelled pixels, from polygons or from clusters of fixations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import cv2
import numpy as np
from scipy.cluster.vq import kmeans
from scipy.spatial.distance import cdist

from ..arrays import Floats, Ints
from .scanpaths import Bounds, Scanpath, Size, size_of

NOTHING = -1
CLUSTERS = 11  # as many as the thesis's example has objects


@dataclass(frozen=True, eq=False)
class Regions:
    """A picture's n objects, in pixels, of which number `target` is searched for."""

    names: tuple[str, ...]
    target: int
    size: Size
    centers: Floats  # (n, 2)
    spreads: Floats  # (n, 2, 2) covariance of the fixations on each
    locate: Callable[[Floats], Ints]  # the region under each of (k, 2) points, or NOTHING
    grain: int = 1  # `locate` is sampled this many pixels apart to measure areas

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def distances(self) -> Floats:
        """(n, n) pixels between the objects' centres."""
        return cdist(self.centers, self.centers)

    def labels(self) -> Ints:
        """(height, width) the region of each pixel."""
        across, down = (np.arange(0.5, end) for end in self.size)
        return self.locate(np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)).reshape(
            self.size[::-1]
        )

    def nearest(self, points: Floats) -> Ints:
        """The region under each point, or else the one with the nearest centre."""
        found = self.locate(points)
        found[found == NOTHING] = _nearest(self.centers, points[found == NOTHING])
        return found

    def sample(self, regions: Ints, random: np.random.Generator) -> Floats:
        """A fixation on each of these regions (eq. 11), kept inside the picture."""
        offsets = np.einsum(
            "kij,kj->ki", self._roots[regions], random.standard_normal((len(regions), 2))
        )
        return (self.centers[regions] + offsets).clip(0, np.subtract(self.size, 1))

    def until_found(self, path: Scanpath) -> Scanpath:
        """A scanpath up to its first fixation on the target."""
        on_target = np.flatnonzero(self.locate(path.points) == self.target)
        return path.first(on_target[0] + 1) if len(on_target) else path

    @cached_property
    def _roots(self) -> Floats:
        # Cholesky would refuse an object that is a line.
        values, vectors = np.linalg.eigh(self.spreads)
        return vectors * np.sqrt(values.clip(0))[:, None]


def from_labels(labels: Ints, names: Sequence[str], target: int) -> Regions:
    """From each pixel's region. The vertices of eq. 10 are the pixels of each visible outline."""
    rows, columns = np.nonzero(labels != NOTHING)
    owner, pixels = labels[rows, columns], np.column_stack([columns, rows]) + 0.5
    centers = _means(owner, pixels, len(names))
    rim = outline_pixels(labels)[rows, columns]
    spreads = _spreads(owner[rim], pixels[rim], centers)
    return Regions(
        tuple(names), target, size_of(labels), centers, spreads, partial(_look_up, labels)
    )


def outline_pixels(labels: Ints) -> np.ndarray:
    """Whether each pixel of (height, width) labels borders another label."""
    framed = np.pad(labels, 1, constant_values=NOTHING)
    beside = (framed[:-2, 1:-1], framed[2:, 1:-1], framed[1:-1, :-2], framed[1:-1, 2:])
    return np.any([labels != other for other in beside], axis=0)


def from_polygons(
    shapes: Sequence[Sequence[Floats]], owners: Ints, names: Sequence[str], target: int, size: Size
) -> Regions:
    """Each shape is one or more rings, of which holes run the other way. `owners` gives its region.

    Where shapes overlap, the target is in front, and then the smaller.
    """
    polygons = [np.concatenate(rings) for rings in shapes]
    labels = np.full(size[::-1], NOTHING, np.int32)
    areas, centroids = map(np.array, zip(*map(_area_and_centroid, shapes), strict=True))
    for index in np.lexsort((-areas, owners == target)):
        rings = [np.rint(ring - 0.5).astype(np.int32) for ring in shapes[index]]
        cv2.fillPoly(labels, rings, int(owners[index]))
    centers = _means(owners, centroids * areas[:, None], len(names)) / _means(
        owners, areas[:, None], len(names)
    )
    spreads = _spreads(
        owners.repeat([len(polygon) for polygon in polygons]), np.concatenate(polygons), centers
    )
    return Regions(tuple(names), target, size, centers, spreads, partial(_look_up, labels))


def _area_and_centroid(rings: Sequence[Floats]) -> tuple[float, Floats]:
    # The way out to each ring and back encloses nothing.
    polygon = np.concatenate([part for ring in rings for part in (ring, ring[:1], rings[0][:1])])
    moments = cv2.moments(np.asarray(polygon, np.float32).reshape(-1, 1, 2))
    if not moments["m00"]:
        return 1e-9, polygon.mean(axis=0)
    return moments["m00"], np.array([moments["m10"], moments["m01"]]) / moments["m00"]


def from_clusters(scanpaths: Sequence[Scanpath], target_box: Bounds, size: Size) -> Regions:
    """The target, and k-means clusters of the fixations elsewhere. Each point belongs to one."""
    low, high = np.reshape(target_box, (2, 2))
    center, spread = (low + high)[None] / 2, np.diag((high - low) ** 2 / 4)[None]
    alone = Regions(
        ("Target",),
        0,
        size,
        center,
        spread,
        partial(_in_box_or_nearest, target_box, center[:0]),
        grain=8,
    )
    points = np.concatenate([center, *(path.points for path in scanpaths)])
    points = points[alone.locate(points) == NOTHING].clip(0, size)
    if not len(points):
        return alone
    random = np.random.default_rng(0)
    tries = [kmeans(points, _far_apart(points, random), thresh=0.01) for _ in range(3)]
    centers, _ = min(tries, key=lambda result: result[1])
    return replace(
        alone,
        names=("Target", *(f"Around {x:.0f}, {y:.0f}" for x, y in centers)),
        centers=np.concatenate([center, centers]),
        spreads=np.concatenate([spread, _spreads(_nearest(centers, points), points, centers)]),
        locate=partial(_in_box_or_nearest, target_box, centers),
    )


def _far_apart(points: Floats, random: np.random.Generator) -> Floats:
    """First centres by greedy k-means++: the best of a few points drawn far from the others."""
    chosen = [points[random.integers(len(points))]]
    gaps = cdist(chosen, points, "sqeuclidean")[0]
    while len(chosen) < CLUSTERS and gaps.any():
        drawn = points[random.choice(len(points), 4, p=gaps / gaps.sum())]
        options = np.minimum(gaps, cdist(drawn, points, "sqeuclidean"))
        best = options.sum(axis=1).argmin()
        chosen.append(drawn[best])
        gaps = options[best]
    return np.array(chosen)


def _look_up(labels: Ints, points: Floats) -> Ints:
    inside = ((points >= 0) & (points < labels.shape[::-1])).all(axis=1)
    columns, rows = np.where(inside[:, None], points, 0).astype(int).T
    return np.where(inside, labels[rows, columns], NOTHING)


def _in_box_or_nearest(box: Bounds, centers: Floats, points: Floats) -> Ints:
    inside = ((points >= box[:2]) & (points <= box[2:])).all(axis=1)
    return np.where(inside, 0, 1 + _nearest(centers, points) if len(centers) else NOTHING)


def _nearest(centers: Floats, points: Floats) -> Ints:
    return np.argmin(cdist(points, centers, "sqeuclidean"), axis=1)


def _means(owner: Ints, values: Floats, count: int) -> Floats:
    sums = np.column_stack([np.bincount(owner, column, count) for column in values.T])
    return sums / np.maximum(np.bincount(owner, minlength=count), 1)[:, None]


def _spreads(owner: Ints, vertices: Floats, centers: Floats) -> Floats:
    """Eq. 10."""
    offsets = vertices - centers[owner]
    return _means(
        owner, (offsets[:, :, None] * offsets[:, None]).reshape(-1, 4), len(centers)
    ).reshape(-1, 2, 2)
