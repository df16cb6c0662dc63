"""Levels to try the product on, each built by a script."""

from importlib import import_module

# Each sample, and the venue that it is made for.
SAMPLES = {
    "museum": "museum",
    "station": "transit",
    "town": "street",
    "circuit": "road",
    "stadium": "stadium",
}


def add(name: str, **options: float) -> None:
    """Build this sample in the current scene. The town takes a `size_m`."""
    import bpy

    import_module(f".{name}", __name__).build(**options)
    bpy.context.view_layer.update()


def build(name: str, **options: float) -> None:
    """Replace whatever Blender has open with this sample."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    add(name, **options)
