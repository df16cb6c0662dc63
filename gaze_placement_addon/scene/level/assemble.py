"""Lay captured meshes out as one list of sound triangles in the world."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gaze_core.arrays import Bools, Floats, Ints
from gaze_core.errors import BadInput
from gaze_core.level.appearance import Appearance, Coat
from gaze_core.level.level import Level
from gaze_core.progress import Progress, Work, slices

from ..data.meshes import in_metres, transformed
from .capture import Batch

STAGE = "Reading the level"
SLICE_TRIANGLES = 100_000
FARTHEST_M = 1e9  # past this a coordinate is damage, like NaN


class _Soup(NamedTuple):
    vertices: Floats
    triangles: Ints
    part: Ints
    material: Ints
    glass: Bools


def assemble(batches: Sequence[Batch], matrices: Floats, scale: float) -> Work[Level]:
    """The level that these batches make.

    Mirrored instances are rewound. Fog, and triangles with no area or no position, are dropped.
    """
    batches = sorted(batches, key=lambda batch: min(batch.names))
    names = sorted({surface.name for batch in batches for surface in batch.surfaces})
    world = in_metres(matrices, scale)
    with np.errstate(invalid="ignore", over="ignore"):
        mirrored = np.linalg.det(world) < 0
    coats = tuple(_coat(batch, mirrored[batch.rows]) for batch in batches)
    soup = yield from _fill(
        batches, coats, {name: index for index, name in enumerate(names)}, world
    )
    damaged = ~(np.abs(soup.vertices) < FARTHEST_M).all(axis=1)
    soup.vertices[damaged] = np.nan
    soup, kept = yield from _sound(soup)
    if not len(soup.triangles):
        raise BadInput(
            "The level has no faces that render: "
            "check that it holds meshes and that they are not hidden."
        )
    warning = f"Left out the faces at {damaged.sum():,} vertices that have no valid position."
    part_names = tuple(name for batch in batches for name in batch.names)
    return Level(
        *soup,
        part_names,
        tuple(names),
        metres_per_unit=scale,
        warnings=(warning,) if damaged.any() else (),
        appearance=Appearance(coats, kept),
    )


def _coat(batch: Batch, mirrored: Bools) -> Coat:
    paints = tuple(surface.paint for surface in batch.surfaces)
    if batch.glass:  # the designer's word, which nothing in the material may overrule
        paints = tuple(replace(paint, alpha=1.0, mask=None, additive=False) for paint in paints)
    return Coat(
        paints,
        batch.shape.slot,
        mirrored,
        batch.shape.corners if batch.uv_maps or batch.vertex_colours else None,
        batch.uv_maps,
        batch.vertex_colours,
    )


def _fill(
    batches: Sequence[Batch], coats: Sequence[Coat], material_index: dict[str, int], world: Floats
) -> Work[_Soup]:
    count = sum(len(batch.names) * len(batch.shape.triangles) for batch in batches)
    points = sum(len(batch.names) * len(batch.shape.vertices) for batch in batches)
    part, material = np.empty((2, count), np.int32)
    soup = _Soup(
        np.empty((points, 3)), np.empty((count, 3), np.int32), part, material, np.empty(count, bool)
    )
    vertex = triangle = first_part = work = 0
    for batch, coat in zip(batches, coats, strict=True):
        for piece in _pieces(batch, coat.mirrored, material_index, world):
            rows = slice(triangle, triangle + len(piece.triangles))
            soup.vertices[vertex : vertex + len(piece.vertices)] = piece.vertices
            soup.triangles[rows], soup.part[rows] = (
                piece.triangles + vertex,
                piece.part + first_part,
            )
            soup.material[rows], soup.glass[rows] = piece.material, piece.glass
            vertex, triangle = vertex + len(piece.vertices), rows.stop
            work += len(piece.triangles) + 500  # a small mesh costs about this much in calls alone
            if work >= SLICE_TRIANGLES:
                work = 0
                yield Progress(STAGE, 0.4 + 0.3 * triangle / count)
        first_part += len(batch.names)
    return soup


def _pieces(
    batch: Batch, mirrored: Bools, material_index: dict[str, int], world: Floats
) -> Iterator[_Soup]:
    """A batch's instances, some at a time. Fog has the material -1."""
    shape = batch.shape
    slot = shape.slot.clip(0, len(batch.surfaces) - 1)
    material = np.array(
        [-1 if surface.fog else material_index[surface.name] for surface in batch.surfaces]
    )[slot]
    glass = np.array([surface.glass or batch.glass for surface in batch.surfaces])[slot]
    for some in slices(len(batch.names), max(SLICE_TRIANGLES // len(slot), 1)):
        matrices = world[batch.rows[some]]
        count = len(matrices)
        triangles = (
            shape.triangles
            + (np.arange(count, dtype=np.int32) * len(shape.vertices))[:, None, None]
        )
        with np.errstate(invalid="ignore", over="ignore"):
            vertices = transformed(shape.vertices, matrices).reshape(-1, 3)
        triangles[mirrored[some]] = triangles[mirrored[some], :, ::-1]
        part = np.repeat(np.arange(some.start, some.stop, dtype=np.int32), len(slot))
        yield _Soup(
            vertices,
            triangles.reshape(-1, 3),
            part,
            np.tile(material, count),
            np.tile(glass, count),
        )


def _sound(soup: _Soup) -> Work[tuple[_Soup, Ints | None]]:
    """The sound triangles and, unless all are, where they were in `soup`."""
    keep = soup.material >= 0
    for rows in slices(len(keep), SLICE_TRIANGLES):
        first, second, third = (
            soup.vertices.take(soup.triangles[rows, corner], axis=0) for corner in range(3)
        )
        area = np.cross(second - first, third - first)
        keep[rows] &= np.einsum("ij,ij->i", area, area) > 1e-24
        yield Progress(STAGE, 0.7 + 0.3 * rows.stop / max(len(keep), 1))
    kept = None if keep.all() else np.flatnonzero(keep)
    if kept is not None:
        soup = _Soup(soup.vertices, *(array[keep] for array in soup[1:]))
    used = np.zeros(len(soup.vertices), bool)
    used[soup.triangles] = True
    if used.all():
        return soup, kept
    renumbered = np.cumsum(used, dtype=np.int32) - 1
    return soup._replace(vertices=soup.vertices[used], triangles=renumbered[soup.triangles]), kept
