"""How long one of the scene's units is."""

import bpy


def metres_per_unit(scene: bpy.types.Scene, given: float | None = None) -> float:
    """The given scale, or else the scene's Unit Scale."""
    if given is not None:
        return given
    units = scene.unit_settings
    # Blender stores single precision: 0.001 would come back as 0.0010000000475.
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")


def set_metres_per_unit(scene: bpy.types.Scene, scale: float) -> None:
    """Set the scene's Unit Scale, turning units on if it needs them."""
    if scale != metres_per_unit(scene):
        units = scene.unit_settings
        if units.system == "NONE":
            units.system = "METRIC"
        units.scale_length = scale
