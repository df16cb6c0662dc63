"""What a direction sign says, as plain custom properties: `gaze_to`, `gaze_points`, `gaze_climbs`.

Those of further lines end in their number, as `gaze_to_2`, so no name needs escaping.
"""

import re
from collections.abc import Sequence

import bpy

from gaze_core.errors import BadInput
from gaze_core.signage import ARROWS, MOST_LINES, SignLine

TO, POINTS, CLIMBS = "gaze_to", "gaze_points", "gaze_climbs"
STAIRS = ("up", "down")
LONGEST_NAME = 255  # as of an object in Blender 5
_ENDS = ("", *(f"_{number}" for number in range(2, MOST_LINES + 1)))
_KEYS = [(TO + end, POINTS + end, CLIMBS + end) for end in _ENDS]
_NAME = re.compile(rf"sign[\s_-]++(.+?)[\s_-]++({'|'.join(ARROWS)})(\.\d+)?", re.IGNORECASE)


def has_lines(obj: bpy.types.Object) -> bool:
    """Whether its properties make it a sign."""
    return TO in obj


def line_in_name(name: str) -> SignLine | None:
    """The line that a name such as "Sign Exit left" gives."""
    match = _NAME.fullmatch(name)
    return SignLine(match[1], match[2].lower()) if match else None


def as_written(obj: bpy.types.Object) -> list[object]:
    """The values of a sign's properties, for a checksum; nothing for any other object."""
    return [obj.get(key) for keys in _KEYS for key in keys] if has_lines(obj) else []


def lines_of(obj: bpy.types.Object) -> tuple[SignLine, ...]:
    """From the top. A line without a destination is passed over, and a bad one is refused."""
    lines = []
    for keys in _KEYS:
        to, points, climbs = (str(obj.get(key, "")).strip() for key in keys)
        if len(to) > LONGEST_NAME:
            raise BadInput(f"{obj.name} has a {keys[0]} of over {LONGEST_NAME} letters: cut it.")
        if to:
            points = _chosen(obj, keys[1], points, ARROWS)
            lines.append(SignLine(to, points, climbs and _chosen(obj, keys[2], climbs, STAIRS)))
    return tuple(lines)


def lines_given(obj: bpy.types.Object) -> tuple[SignLine, ...]:
    """Those of its properties, or else the one of its name."""
    named = line_in_name(obj.name)
    return lines_of(obj) or ((named,) if named else ())


def keys_to(obj: bpy.types.Object) -> list[str]:
    """For each of `lines_of`, the property that holds its destination."""
    return [keys[0] for keys in _KEYS if str(obj.get(keys[0], "")).strip()]


def write_lines(obj: bpy.types.Object, lines: Sequence[SignLine]) -> None:
    """Give an object these lines in place of any that it has."""
    for keys in _KEYS:
        for key in keys:
            obj.pop(key, None)
    for keys, line in zip(_KEYS, lines, strict=False):
        for key, value in zip(keys, (line.to, line.points, line.climbs), strict=True):
            obj[key] = value


def _chosen(obj: bpy.types.Object, key: str, value: str, choices: Sequence[str]) -> str:
    if value.lower() not in choices:
        raise BadInput(
            f"{obj.name} has the unknown {key} {value!r:.40}: choose from {', '.join(choices)}."
        )
    return value.lower()
