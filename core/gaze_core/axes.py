"""The world axes of game engines, for a level that was taken there through glTF."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Point


@dataclass(frozen=True, eq=False)
class Axes:
    to_blender: Floats  # (3, 3): a vector of the engine, as a row, times this is Blender's. Its transpose goes back.
    unit: str  # of length
    forward: Point  # where a camera with no rotation looks
    euler_order: str  # turns about the fixed axes, first to last
    euler_signs: (
        Point  # about x, y and z; -1 where the engine's angle turns against its own handedness
    )
    degrees: bool  # whether its scripts give angles in degrees

    @property
    def up(self) -> int:
        """The index of the upright axis."""
        return int(np.argmax(self.to_blender[:, 2]))


AXES = {
    "blender": Axes(np.eye(3), "m", (0, 0, -1), "xyz", (1, 1, 1), degrees=False),
    # glTF itself has only quaternions; the angles are Godot's, which shares its axes.
    "gltf": Axes(
        np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
        "m",
        (0, 0, -1),
        "zxy",
        (1, 1, 1),
        degrees=False,
    ),
    "unity": Axes(
        np.array([[-1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
        "m",
        (0, 0, 1),
        "zxy",
        (1, 1, 1),
        degrees=True,
    ),
    "unreal": Axes(np.diag([1.0, -1, 1]), "cm", (1, 0, 0), "xyz", (-1, -1, 1), degrees=True),
}
