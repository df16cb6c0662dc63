"""Rays in batches, through Embree, on every core."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore import EmbreeDevice
from embreex.rtcore_scene import EmbreeScene

from ..arrays import Bools, Floats, Ints, unit
from ..cores import cores, in_parallel
from ..progress import slices
from .level import Level

BATCH = 16_384  # rays for one thread at a time: their arrays stay in cache
MOST_LAYERS = 256
DOUBLED_M = 0.01  # a face this near behind another is the same surface
FEW_TRIANGLES = 20_000  # a tree of these takes as long to build as 100,000 rays to cast
# A scene with a device of its own crashes when the garbage collector frees that device first.
_DEVICE = EmbreeDevice()
Scenes = list[tuple[EmbreeScene, Ints]]  # trees, each with the numbers of its triangles


@dataclass(frozen=True, eq=False)
class Hits:
    """What each ray of a batch meets, in the shape of the batch."""

    distance: Floats  # inf where nothing is hit
    triangle: Ints  # -1 where nothing is hit
    facing: Floats  # the triangle's normal as wound, of any length

    @property
    def normal(self) -> Floats:
        """(..., 3) unit normals of the triangles that were hit."""
        return unit(self.facing.astype(float))


class Rays:
    """Casts rays at some of a level's triangles.

    Origins and directions broadcast against each other, as (..., 3).
    """

    def __init__(self, origin: Floats, scenes: Scenes, merged: Scenes | None = None) -> None:
        """`merged` has the same triangles in fewer trees, for rays that ask not which they meet."""
        self._origin, self._scenes, self._merged = origin, scenes, merged or scenes

    @classmethod
    def solid_and_sight(cls, level: Level) -> tuple["Rays", "Rays"]:
        """Rays that everything stops, and rays that pass through glass.

        They share one tree of the opaque triangles.
        """
        sets = [~level.glass, level.glass]
        if level.glass.any() and len(level.glass) <= FEW_TRIANGLES:
            sets.append(np.ones_like(level.glass))
        opaque, glass, *whole = cls.of_sets(level, sets)
        merged = whole[0]._scenes if whole else None
        return cls(opaque._origin, opaque._scenes + glass._scenes, merged), opaque

    @classmethod
    def of_sets(cls, level: Level, sets: list[Bools]) -> list["Rays"]:
        """For each set of the level's triangles, rays that only those stop."""
        # Embree works in float32, which keeps millimetres only near its origin.
        sample = level.vertices[:: len(level.vertices) // 1000 + 1]
        sample = sample[np.isfinite(sample).all(axis=1)]
        origin = np.round(np.median(sample, axis=0) / 64) * 64 if len(sample) else np.zeros(3)
        vertices = (level.vertices - origin).astype(np.float32)
        return [cls(origin, _scenes(vertices, level.triangles, kept)) for kept in sets]

    def plus(self, corners: Floats) -> "Rays":
        """These rays, also stopped by (t, 3, 3) more triangles, which are numbered from 0 again."""
        vertices = (corners.reshape(-1, 3) - self._origin).astype(np.float32)
        triangles = np.arange(len(vertices), dtype=np.int32).reshape(-1, 3)
        more = _scenes(vertices, triangles, np.ones(len(corners), bool))
        return Rays(self._origin, self._scenes + more, self._merged + more)

    def first(self, origins: Floats, directions: Floats, reach: Floats | float = np.inf) -> Hits:
        """The nearest hit within `reach`, in lengths of the direction."""
        shape, origins, directions = self._flatten(origins, directions)
        limit = np.broadcast_to(np.asarray(reach, np.float32), shape).flatten()
        triangle, facing = np.full(len(limit), -1, np.int32), np.zeros((len(limit), 3), np.float32)

        def cast(batch: slice) -> None:
            for index, (scene, numbers) in enumerate(self._scenes):
                found = scene.run(origins[batch], directions[batch], dists=limit[batch], output=1)
                # Whole arrays are much quicker to copy than some rows, and later trees are small.
                hit = np.flatnonzero(found["primID"] >= 0) if index else slice(None)
                limit[batch][hit] = found["tfar"][hit]
                triangle[batch][hit] = numbers.take(found["primID"][hit])
                _items(facing[batch])[hit] = _items(found["Ng"])[hit]

        _in_batches(cast, len(limit))
        missed = np.flatnonzero(triangle < 0)
        limit[missed], _items(facing)[missed] = np.inf, bytes(12)
        distance = limit.astype(float)
        return Hits(distance.reshape(shape), triangle.reshape(shape), facing.reshape(*shape, 3))

    def distance(self, origins: Floats, directions: Floats, reach: float = np.inf) -> Floats:
        """That of the `first` hit alone, which is quicker."""
        shape, origins, directions = self._flatten(origins, directions)
        limit = np.full(len(origins), reach, np.float32)

        def cast(batch: slice) -> None:
            for scene, _ in self._merged:
                limit[batch] = scene.run(
                    origins[batch], directions[batch], dists=limit[batch], query="DISTANCE"
                )

        _in_batches(cast, len(limit))
        limit[limit == np.float32(reach)] = np.inf
        return limit.astype(float).reshape(shape)

    def clear(self, starts: Floats, ends: Floats) -> Bools:
        """Whether nothing lies between each start and its end."""
        return ~self.blocked(starts, ends - starts)

    def blocked(self, origins: Floats, spans: Floats) -> Bools:
        """Whether anything lies along each span from its origin."""
        shape, origins, spans = self._flatten(origins, spans)
        blocked = np.zeros(len(origins), bool)

        def cast(batch: slice) -> None:
            whole = np.ones(batch.stop - batch.start, np.float32)
            for scene, _ in self._merged:
                blocked[batch] |= (
                    scene.run(origins[batch], spans[batch], dists=whole, query="OCCLUDED") >= 0
                )

        _in_batches(cast, len(blocked))
        return blocked.reshape(shape)

    def layers(
        self, origins: Floats, directions: Floats, reach: Floats | float
    ) -> Iterator[tuple[Ints, Hits]]:
        """Every surface from (n, 3) origins, nearest first: rays still hitting, and hits.

        The unit `directions` are (n, 3), or (3,) for all.
        """
        starts, reach = origins, np.broadcast_to(reach, len(origins))
        ray, done = np.arange(len(origins)), np.zeros(len(origins))
        for _ in range(MOST_LAYERS):
            hits = self.first(starts, directions, reach[ray] - done)
            hit = np.flatnonzero(hits.triangle >= 0)
            if not len(hit):
                return
            ray, done = ray[hit], done[hit] + hits.distance[hit]
            yield ray, Hits(done, hits.triangle[hit], hits.facing.take(hit, 0))
            done = done + DOUBLED_M
            directions = directions.take(hit, 0) if directions.ndim > 1 else directions
            starts = origins.take(ray, 0) + directions * done[:, None]

    def _flatten(
        self, origins: Floats, directions: Floats
    ) -> tuple[tuple[int, ...], Floats, Floats]:
        shape = np.broadcast_shapes(origins.shape, directions.shape)
        near, along = np.empty(origins.shape, np.float32), directions.astype(np.float32, copy=False)
        for axis in range(3):  # NumPy is slow over rows as short as three
            np.subtract(origins[..., axis], self._origin[axis], out=near[..., axis], dtype=float)
        return shape[:-1], _rows(near, shape), _rows(along, shape)


def _items(vectors: Floats) -> Floats:
    """Each single-precision vector as one 12-byte item, which is several times quicker to copy."""
    return np.ascontiguousarray(vectors).view("V12")[..., 0]


def _rows(vectors: Floats, shape: tuple[int, ...]) -> Floats:
    """Broadcast to a writable (n, 3) array."""
    items = _items(vectors)
    if vectors.shape != shape:
        items = np.broadcast_to(items, shape[:-1]).copy()
    return items.reshape(-1).view(np.float32).reshape(-1, 3)


def _scenes(vertices: Floats, triangles: Ints, kept: Bools) -> Scenes:
    numbers = np.flatnonzero(kept).astype(np.int32)
    if not len(numbers):
        return []
    scene = EmbreeScene(_DEVICE, robust=True)
    TriangleMesh(scene, vertices, triangles if kept.all() else triangles[numbers])
    # The first ray builds the tree, which threads must not race to do.
    scene.run(*np.ones((2, 1, 3), np.float32))
    return [(scene, np.append(numbers, np.int32(-1)))]  # the last is that of a miss


def _in_batches(cast: Callable[[slice], None], count: int) -> None:
    in_parallel(cast, slices(count, BATCH) if count else (), most_threads=cores())
