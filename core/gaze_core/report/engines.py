"""Panels as a CSV of transforms, in a game engine's own axes, units and angles."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, rightward
from ..axes import AXES, Axes
from ..signage import SignLine
from .wording import says

ENGINES = {
    "blender": "blender",
    "unity": "unity",
    "unreal": "unreal",
    "godot": "gltf",
}  # and the axes of each
NAMES = ("group", "title", "image")
DETAILS = ("name", "mount", "two_sided", "prefab", "points", "says", "inventory_number", "artist")
FORECASTS = ("gaze_s", "gaze_low_s", "gaze_high_s", "looked", "impressions", "in_view_s", "reach")


@dataclass(frozen=True, eq=False)
class Pose:
    """A panel as it is exported, in Blender's world axes, in metres."""

    id: str
    center: Floats
    normal: Floats
    width: float
    height: float
    facts: Mapping[str, Any]  # NAMES and FORECASTS, at least

    @property
    def turn(self) -> Floats:
        """(3, 3) from the panel's frame, where it faces -Y with its top to +Z, as in Blender."""
        right = rightward(self.normal)
        return np.column_stack([right, -self.normal, np.cross(self.normal, right)])

    def rotation(self, axes: Axes) -> Any:
        """That turn in an engine's axes, as a scipy `Rotation`."""
        from scipy.spatial.transform import Rotation

        return Rotation.from_matrix(axes.to_blender @ self.turn @ axes.to_blender.T)


def sign_facts(lines: Sequence[SignLine]) -> dict[str, Any]:
    """What a direction sign adds to its pose's facts. Any other panel adds nothing."""
    if not lines:
        return {}
    return {"points": lines[0].points, "says": says(lines), "lines": list(map(asdict, lines))}


def transforms_csv(poses: Sequence[Pose], engine: str, metres_per_unit: float = 1.0) -> bytes:
    """One row for each panel, in the engine's units.

    One of the engine's metres stands for `metres_per_unit` real ones.
    """
    axes = AXES[ENGINES[engine]]
    scale = (100 if axes.unit == "cm" else 1) / metres_per_unit
    angles = ("roll", "pitch", "yaw") if engine == "unreal" else ("rot_x", "rot_y", "rot_z")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["id", *NAMES, "x", "y", "z", *angles, "qx", "qy", "qz", "qw",
                     "normal_x", "normal_y", "normal_z", "width", "height",
                     *FORECASTS, *DETAILS])  # fmt: skip
    for pose in poses:
        names = (pose.id, *(pose.facts.get(key, "") for key in NAMES))
        numbers = (*_transform(pose, axes, scale), *(pose.facts.get(key) for key in FORECASTS))
        details = (as_text(_word(pose.facts.get(key, ""))) for key in DETAILS)
        writer.writerow([*map(as_text, names), *map(_decimal, numbers), *details])
    return text.getvalue().encode()


def as_text(text: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    return (
        f"'{text}"
        if text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
        else text
    )


def _transform(pose: Pose, axes: Axes, scale: float) -> list[float]:
    rotation = pose.rotation(axes)
    angles = dict(
        zip(axes.euler_order, rotation.as_euler(axes.euler_order, degrees=True), strict=True)
    )
    euler = np.array([angles[axis] for axis in "xyz"]) * axes.euler_signs
    position, normal = axes.to_blender @ pose.center * scale, axes.to_blender @ pose.normal
    return [
        *position,
        *euler,
        *rotation.as_quat(canonical=True),
        *normal,
        pose.width * scale,
        pose.height * scale,
    ]


def _word(value: str | bool) -> str:
    return value if isinstance(value, str) else str(value).lower()


def _decimal(value: float | None) -> str:
    return "" if value is None else f"{round(value, 6) + 0.0:.6f}".rstrip("0").rstrip(".")
