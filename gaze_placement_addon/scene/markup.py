"""Read the designer's markup: places, routes, candidates and volumes."""

from dataclasses import dataclass, field

import bpy
import numpy as np

from gaze_core.arrays import Floats, length
from gaze_core.errors import BadInput
from gaze_core.level.level import Place, Rectangle, Role, Volume

from .meshes import in_metres, mesh_of, transformed, vertices_of
from .rectangles import as_point, slab_of
from .roles import PLACES, VOLUMES

MIN_VOLUME_M = 0.01
FLAT_VOLUME_M = 3.0  # a plane drawn on the floor stands for the storey above it


@dataclass
class Markup:
    scale: float
    places: list[Place] = field(default_factory=list)
    routes: list[tuple[str, Floats]] = field(default_factory=list)
    candidates: list[Rectangle] = field(default_factory=list)
    volumes: list[Volume] = field(default_factory=list)

    def add(self, name: str, role: Role, obj: bpy.types.Object, matrix: object) -> None:
        """Take in one evaluated object."""
        world = in_metres(matrix, self.scale)
        if role in PLACES:
            points = transformed(_points(obj), world)
            self.places.append(Place(name, role, as_point(points.min(axis=0)), as_point(points.max(axis=0))))
        elif role in VOLUMES:
            self.volumes.append(Volume(name, role, _to_unit(obj, world)))
        elif role is Role.ROUTE:
            self.routes += [(name, transformed(line, world)) for line in _polylines(name, obj)]
        elif role is Role.CANDIDATE:
            if obj.type != "MESH":
                raise BadInput(f"The candidate {name} is not a mesh: use an upright plane, or take its role away.")
            self.candidates.append(slab_of(name, mesh_of(obj), matrix, self.scale)[0])


def _points(obj: bpy.types.Object) -> Floats:
    points = vertices_of(mesh_of(obj)) if obj.type == "MESH" else np.array(obj.bound_box)
    points = points[np.isfinite(points).all(axis=1)]
    return points if len(points) and obj.type != "EMPTY" else np.zeros((1, 3))


def _to_unit(obj: bpy.types.Object, world: Floats) -> Floats:
    points = np.array([[-1.0] * 3, [1.0] * 3]) * obj.empty_display_size if obj.type == "EMPTY" else _points(obj)
    low, high = points.min(axis=0), points.max(axis=0)
    centre = transformed(((low + high) / 2)[None], world)[0]
    half = world[:3, :3].T * ((high - low) / 2)[:, None]
    flat = np.flatnonzero(~(length(half) >= MIN_VOLUME_M / 2))
    if len(flat) > 1:
        raise BadInput(f"{obj.name} encloses no space: give it a size, or take its role away.")
    for axis in flat:
        across = np.cross(half[axis - 1], half[axis - 2])
        across /= length(across)
        lying = abs(across[2]) > 0.9
        half[axis] = across * (FLAT_VOLUME_M / 2 if lying else 0.25)
        centre[2] += FLAT_VOLUME_M / 2 - 0.01 if lying else 0.0
    return np.linalg.inv(np.vstack([np.column_stack([half.T, centre]), [0, 0, 0, 1]]))


def _polylines(name: str, obj: bpy.types.Object) -> list[Floats]:
    """The centre line of each spline, whatever bevel or fill the curve has."""
    if obj.type != "CURVE":
        raise BadInput(f"The route {name} is not a curve: convert it to one, or take its role away.")
    lines = [_spline_points(spline) for spline in obj.data.splines]
    return [line for line in lines if len(line) > 1 and np.isfinite(line).all()]


def _spline_points(spline: bpy.types.Spline) -> Floats:
    if spline.type == "BEZIER":
        return _bezier_points(spline)
    points = np.array([point.co for point in spline.points]).reshape(-1, 4)
    if spline.type == "NURBS" and len(points) > 2:
        return _nurbs_points(spline, points)
    return np.vstack([points, points[:1]] if spline.use_cyclic_u else [points])[:, :3]


def _bezier_points(spline: bpy.types.Spline) -> Floats:
    from mathutils.geometry import interpolate_bezier

    knots = spline.bezier_points[:]
    ends = knots[1:] + knots[:1] if spline.use_cyclic_u else knots[1:]
    points = [knot.co for knot in knots[:1]]
    for first, second in zip(knots, ends, strict=False):
        points += interpolate_bezier(first.co, first.handle_right, second.handle_left, second.co, 13)[1:]
    return np.array(points).reshape(-1, 3)


def _nurbs_points(spline: bpy.types.Spline, points: Floats) -> Floats:
    from scipy.interpolate import BSpline

    degree = min(spline.order_u, len(points)) - 1
    control = np.column_stack([points[:, :3] * points[:, 3:], points[:, 3]])
    if spline.use_cyclic_u:
        control = np.vstack([control, control[:degree]])
    knots = np.arange(len(control) + degree + 1.0)
    if spline.use_endpoint_u and not spline.use_cyclic_u:
        knots = knots.clip(degree, len(control))
    weighted = BSpline(knots, control, degree)(np.linspace(degree, len(control), 12 * len(control)))
    return weighted[:, :3] / weighted[:, 3:]
