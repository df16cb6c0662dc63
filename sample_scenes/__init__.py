"""Levels to try the product on, each built by a script."""

from importlib import import_module

SAMPLES = ("museum", "station")


def build(name: str) -> None:
    """Replace whatever Blender has open with this sample."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    import_module(f".{name}", __name__).build()
    bpy.context.view_layer.update()
