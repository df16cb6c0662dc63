"""Settings are stored in their declared units, and shown in the scene's."""

import math
import struct
from typing import Any

import bpy

# How Blender is told to show each declared unit.
DISPLAY: dict[str, dict[str, Any]] = {
    "m": {"unit": "LENGTH", "precision": 3},
    "m/s": {"unit": "VELOCITY"},
    "s": {"unit": "TIME_ABSOLUTE", "step": 100},
    "min": {"unit": "TIME_ABSOLUTE", "step": 6000},
    "deg": {"subtype": "ANGLE", "step": 100},
    "share": {"subtype": "PERCENTAGE", "step": 100, "precision": 1},
}
_FACTORS = {"min": 60.0, "deg": math.pi / 180, "share": 100.0}


def shown_per_stored(unit: str, scene: bpy.types.Scene | None = None) -> float:
    """Blender multiplies lengths by the Unit Scale when it shows them, so we divide first."""
    if unit in ("m", "m/s") and scene and scene.unit_settings.system != "NONE":
        return 1 / scene.unit_settings.scale_length
    return _FACTORS.get(unit, 1.0)


def length_text(metres: float, scene: bpy.types.Scene) -> str:
    """A length in the scene's system of units."""
    system = "IMPERIAL" if scene.unit_settings.system == "IMPERIAL" else "METRIC"
    return bpy.utils.units.to_string(system, "LENGTH", metres, precision=3)


def as_typed(value: float, default: object = None) -> float:
    """Undo Blender's single precision, so that 0.35 in the sidebar is the command line's 0.35."""
    guesses = [default, *(float(f"{value:.{digits}g}") for digits in range(1, 10))]
    single = struct.pack("f", value)
    return next(
        (
            guess
            for guess in guesses
            if isinstance(guess, float) and struct.pack("f", guess) == single
        ),
        value,
    )
