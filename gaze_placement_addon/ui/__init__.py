"""The sidebar, its operators and the viewport overlay.

Each module lists its `CLASSES` and its `HANDLERS` by event, and may have `register()` and
`unregister()` for anything else.
None imports numpy or the pipeline until it has work to do.
"""

import atexit
import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

import bpy

from .properties import derived

SAVED = (
    "properties.scene",
    "properties.brief_paths",
)  # all that the command line needs; they have no operators
MODULES = (
    *SAVED,
    "properties.versioning",
    "runtime.session",
    "command",
    "operators.lists",
    "layout.images",
    "operators.place",
    "operators.edit_panels",
    "runtime.staleness",
    "viewport.overlay",
    "sidebar.main",
    "sidebar.level",
    "sidebar.visitors",
    "sidebar.groups",
    "sidebar.results",
    "sidebar.cost_chart",
    "sidebar.export",
    "sidebar.previews",
    "sidebar.training",
    "properties.visual_search",
    "sidebar.visual_search",
    "sidebar.fovea",
    "sidebar.advanced",
)


def register() -> None:
    _register(MODULES)
    if (
        not bpy.app.binary_path
    ):  # the bpy 4.5 module crashes or hangs at exit while any operator is registered
        atexit.register(unregister)


def unregister() -> None:
    atexit.unregister(unregister)
    if _is_registered():  # Blender asks again after the call at exit
        _unregister(MODULES)


@contextmanager
def saved_settings() -> Iterator[None]:
    """Within it scenes have their `gaze_placement`, also where the add-on is not enabled."""
    if _is_registered():
        yield
        return
    _register(SAVED)
    try:
        yield
    finally:
        _unregister(SAVED)


def _is_registered() -> bool:
    return hasattr(bpy.types.Scene, "gaze_placement")


def _modules(names: Sequence[str]) -> list[ModuleType]:
    return [import_module(f".{name}", __name__) for name in names]


def _classes(names: Sequence[str] = MODULES) -> list[type]:
    own = [cls for module in _modules(names) for cls in getattr(module, "CLASSES", ())]
    # Annotations make the derived classes, and from Python 3.14 they run only when they are read.
    for cls in own:
        inspect.get_annotations(cls)
    return [*derived.CLASSES, *own]


def _register(names: Sequence[str]) -> None:
    for cls in _classes(names):
        bpy.utils.register_class(cls)
    for module in _modules(names):
        for event, handler in getattr(module, "HANDLERS", {}).items():
            getattr(bpy.app.handlers, event).append(handler)
        if hasattr(module, "register"):
            module.register()


def _unregister(names: Sequence[str]) -> None:
    for module in reversed(_modules(names)):
        for event, handler in getattr(module, "HANDLERS", {}).items():
            getattr(bpy.app.handlers, event).remove(handler)
        if hasattr(module, "unregister"):
            module.unregister()
    for cls in reversed(_classes(names)):
        bpy.utils.unregister_class(cls)
