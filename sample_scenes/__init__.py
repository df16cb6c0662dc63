"""Levels to try the product on, each built by a script."""

from importlib import import_module

SAMPLES = ("museum", "station", "town", "circuit", "stadium")


def build(name: str, **options: float) -> None:
    """Replace whatever Blender has open with this sample. The town takes a `size_m`."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    import_module(f".{name}", __name__).build(**options)
    bpy.context.view_layer.update()
