"""The sidebar, its operators and the viewport overlay.

Each module lists its `CLASSES`, and may have `register()` and `unregister()` for anything else.
None imports numpy or the pipeline until it has work to do.
"""

import atexit
import inspect
from importlib import import_module
from types import ModuleType

import bpy

from . import derived

MODULES = (
    "properties",
    "session",
    "command",
    "lists",
    "pictures",
    "placing",
    "steering",
    "staleness",
    "overlay",
    "main_panel",
    "roles",
    "visitors",
    "groups",
    "results",
    "cost_chart",
    "hand_over",
    "previews",
    "train",
    "search_state",
    "search",
    "fovea",
    "advanced",
)


def _modules() -> list[ModuleType]:
    return [import_module(f".{name}", __name__) for name in MODULES]


def _classes() -> list[type]:
    own = [cls for module in _modules() for cls in getattr(module, "CLASSES", ())]
    # Annotations make the derived classes, and from Python 3.14 they run only when they are read.
    for cls in own:
        inspect.get_annotations(cls)
    return [*derived.CLASSES, *own]


def register() -> None:
    for cls in _classes():
        bpy.utils.register_class(cls)
    for module in _modules():
        if hasattr(module, "register"):
            module.register()
    if not bpy.app.binary_path:  # the bpy 4.5 module crashes or hangs at exit while any operator is registered
        atexit.register(unregister)


def unregister() -> None:
    atexit.unregister(unregister)
    if not hasattr(bpy.types.Scene, "gaze_placement"):  # Blender asks again after the call at exit
        return
    for module in reversed(_modules()):
        if hasattr(module, "unregister"):
            module.unregister()
    for cls in reversed(_classes()):
        bpy.utils.unregister_class(cls)
